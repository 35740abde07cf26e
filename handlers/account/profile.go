package account

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/models/account"
	"flakeward/views/accountview"
	"flakeward/views/paths"
	"flakeward/views/ui"
)

type profilePages struct {
	*web.Routes
	accounts *account.Service
	baseURL  string
}

// RegisterProfile adds the page and its forms.
func RegisterProfile(pages *web.Routes, accounts *account.Service, baseURL string) {
	h := profilePages{Routes: pages, accounts: accounts, baseURL: baseURL}
	pages.SignedIn(http.MethodGet, paths.Account, func(c echo.Context) error { return h.show(c, http.StatusOK, nil) })
	pages.SignedIn(http.MethodPost, paths.Account, h.rename)
	pages.SignedIn(http.MethodPost, paths.AccountPassword, h.changePassword)
	pages.SignedIn(http.MethodPost, paths.AccountSessions+"/:id/revoke", h.revokeSession)
}

func (h profilePages) show(c echo.Context, status int, problems ui.Problems) (err error) {
	ctx, user := c.Request().Context(), web.Actor(c).User
	profile := accountview.Profile{Email: user.Email, Name: user.Name, Current: account.HashSecret(h.Sessions.Secret(c)), Problems: problems}
	if problems["name"] != "" {
		profile.Name = web.Text(c, "name")
	}
	profile.HasPassword, profile.Ways.BaseURL = user.PasswordHash != "", h.baseURL
	if profile.Ways.Ways, err = h.accounts.Ways(ctx); err != nil {
		return err
	}
	if profile.Identity, err = h.accounts.Identity(ctx, user); err != nil {
		return err
	}
	if profile.Tokens, err = h.accounts.Tokens(ctx, user); err != nil {
		return err
	}
	if profile.Sessions, err = h.accounts.Sessions(ctx, user); err != nil {
		return err
	}
	return web.Render(c, status, accountview.ProfilePage(profile))
}

// answer ends a form's request, whose change returned err.
func (h profilePages) answer(c echo.Context, err error, message string) error {
	if problems, status, ok := h.PasswordRefusal(c, err); ok {
		return h.show(c, status, problems)
	}
	if err != nil {
		return err
	}
	return web.Saved(c, paths.Account, message)
}

func (h profilePages) rename(c echo.Context) error {
	return h.answer(c, h.accounts.Rename(c.Request().Context(), web.Actor(c).User, web.Text(c, "name")), "Name saved.")
}

func (h profilePages) changePassword(c echo.Context) error {
	err := h.accounts.ChangePassword(c.Request().Context(), web.Actor(c).User, account.PasswordChange{
		Current: c.FormValue("current_password"), New: c.FormValue("password"), Client: c.RealIP(), Session: h.Sessions.Secret(c),
	})
	return h.answer(c, err, "Password changed. Your other browsers are signed out.")
}

func (h profilePages) revokeSession(c echo.Context) error {
	id, err := web.ID(c, "id")
	if err != nil {
		return err
	}
	return h.answer(c, h.accounts.RevokeSession(c.Request().Context(), web.Actor(c).User, id), "That browser is signed out.")
}
