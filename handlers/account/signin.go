package account

import (
	"net/http"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/models"
	"flakeward/models/account"
	"flakeward/views/accountview"
	"flakeward/views/paths"
)

func (h signInPages) showSignIn(c echo.Context) error {
	if web.Actor(c).User != nil {
		return web.Redirect(c, next(c))
	}
	exists, err := h.Accounts.Any(c.Request().Context())
	if err != nil {
		return err
	}
	if !exists {
		return web.Render(c, http.StatusOK, accountview.NotSetUp())
	}
	return h.signInForm(c, http.StatusOK, accountview.Form{})
}

func (h signInPages) signInForm(c echo.Context, status int, form accountview.Form) error {
	ways, err := h.ways(c)
	if err != nil {
		return err
	}
	return web.Render(c, status, accountview.SignIn(form, ways, next(c)))
}

func (h signInPages) ways(c echo.Context) (accountview.Ways, error) {
	ways, err := h.Accounts.Ways(c.Request().Context())
	return accountview.Ways{Ways: ways, BaseURL: h.BaseURL}, err
}

func (h signInPages) signIn(c echo.Context) error {
	email := web.Text(c, "email")
	user, err := h.Accounts.Authenticate(c.Request().Context(), account.Credentials{Email: email, Password: c.FormValue("password"), Client: c.RealIP()})
	if problems, status, ok := h.PasswordRefusal(c, err); ok {
		return h.signInForm(c, status, accountview.Form{Email: email, Problems: problems})
	}
	if err != nil {
		return err
	}
	return h.enter(c, user, next(c))
}

// enter signs the browser in, in place of whoever was, and sends it on.
func (h signInPages) enter(c echo.Context, user *models.User, address string) error {
	if err := h.Accounts.EndSession(c.Request().Context(), h.Sessions.Secret(c)); err != nil {
		return err
	}
	if err := h.Sessions.SignIn(c, user); err != nil {
		return err
	}
	return web.Redirect(c, address)
}

func (h signInPages) signOut(c echo.Context) error {
	if err := h.Sessions.SignOut(c); err != nil {
		return err
	}
	return web.RedirectWith(c, paths.Login, "You are signed out.")
}

// next returns the page that the request asks to go on to.
func next(c echo.Context) string { return localOrHome(c.FormValue("next")) }

// localOrHome returns an address only if it is one of this server's.
// Browsers read a backslash as a slash, and skip tabs and line breaks.
func localOrHome(address string) string {
	if !strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//") ||
		strings.Contains(address, `\`) || strings.ContainsFunc(address, unicode.IsControl) {
		return paths.Home
	}
	return address
}
