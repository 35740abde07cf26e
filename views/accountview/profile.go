package accountview

import (
	"cmp"

	"github.com/mileusna/useragent"

	"flakeward/models"
	"flakeward/models/account"
	"flakeward/views/ui"
)

// Profile is what the account page shows.
type Profile struct {
	Email string
	// Name is the one typed, if the form was refused.
	Name        string
	Ways        Ways
	HasPassword bool
	// Identity is nil until they have signed in through the provider.
	Identity *account.Identity
	Tokens   []models.Token
	Sessions []models.Session
	// Current is the hash of this browser's session secret.
	Current  []byte
	Problems ui.Problems
}

// browser names a session as "Firefox on Linux".
func browser(session models.Session) string {
	agent := useragent.Parse(session.UserAgent)
	name := cmp.Or(agent.Name, "Unknown browser")
	if agent.OS == "" {
		return name
	}
	return name + " on " + agent.OS
}
