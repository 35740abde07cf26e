// Package accountview draws a person's own pages: setup, sign-in, invitations, password resets, profile, tokens and inbox.
package accountview

import (
	"github.com/a-h/templ"

	"flakeward/views/ui"
)

// Form is what someone typed, and what was wrong with it. A password is never sent back.
type Form struct {
	Name     string
	Email    string
	Problems ui.Problems
}

func (f Form) name(autofocus bool) ui.Field {
	return ui.Field{Name: "name", Label: "Your name", Value: f.Name, Error: f.Problems["name"], Autocomplete: "name", Required: true, Autofocus: autofocus && f.Problems == nil}
}

func (f Form) email(autofocus bool) ui.Field {
	return ui.Field{
		Name: "email", Label: "Email", Type: "email", Value: f.Email, Error: f.Problems["email"],
		Autocomplete: "username", Required: true, Autofocus: autofocus,
	}
}

func (f Form) password(autofocus bool) ui.Field {
	return ui.Field{
		Name: "password", Label: "Password", Type: "password", Error: f.Problems["password"],
		Autocomplete: "current-password", Required: true, Autofocus: autofocus,
	}
}

// fixedEmail shows whose password is asked for, which password managers need to know too.
func fixedEmail(email string) ui.Field {
	return ui.Field{Name: "email", Label: "Email", Type: "email", Value: email, Autocomplete: "username", Attrs: templ.Attributes{"readonly": true}}
}
