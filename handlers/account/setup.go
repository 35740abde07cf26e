package account

import (
	"crypto/subtle"
	"encoding/hex"
	"net/http"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/internal/server/apperr"
	"flakeward/internal/server/secrets"
	"flakeward/models/account"
	"flakeward/views/accountview"
	"flakeward/views/paths"
)

// SetupPath is where the first account is created. It works until one exists.
func SetupPath(keys *secrets.Keyring) string { return paths.With(paths.Setup, "code", setupCode(keys)) }

// setupCode comes from the secret key, so every replica prints and accepts the same link.
func setupCode(keys *secrets.Keyring) string { return hex.EncodeToString(keys.Key("setup link")[:16]) }

func (h signInPages) requireSetupCode(page echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		exists, err := h.Accounts.Any(c.Request().Context())
		switch {
		case err != nil:
			return err
		case exists:
			return apperr.NotFound("This server is set up, so its setup link no longer works. Sign in instead.")
		case subtle.ConstantTimeCompare([]byte(web.Text(c, "code")), []byte(setupCode(h.Keys))) == 0:
			return web.Render(c, http.StatusForbidden, accountview.NotSetUp())
		}
		return page(c)
	}
}

func (h signInPages) showSetup(c echo.Context) error {
	return web.Render(c, http.StatusOK, accountview.Setup(accountview.Form{}, SetupPath(h.Keys)))
}

func (h signInPages) setUp(c echo.Context) error {
	draft := account.Draft{Email: web.Text(c, "email"), Name: web.Text(c, "name"), Password: c.FormValue("password")}
	user, err := h.Accounts.CreateFirst(c.Request().Context(), draft, "")
	if problems, status, ok := web.Refusal(err); ok {
		return web.Render(c, status, accountview.Setup(accountview.Form{Name: draft.Name, Email: draft.Email, Problems: problems}, SetupPath(h.Keys)))
	}
	if err != nil {
		return err
	}
	return h.enter(c, user, paths.Home)
}
