package account

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/views/accountview"
	"flakeward/views/paths"
	"flakeward/views/ui"
)

// afterResetCookie holds the page, such as an invitation, at which someone found that they had forgotten their password.
// The link cannot hold it, since the operator may be the one who makes that.
const (
	afterResetCookie  = "flakeward_after_reset"
	afterResetSeconds = 24 * 60 * 60
)

func (h signInPages) showForgotten(c echo.Context) error {
	ways, err := h.ways(c)
	if err != nil {
		return err
	}
	if !ways.Passwords {
		return web.Render(c, http.StatusOK, accountview.PasswordsOff())
	}
	if address := next(c); address != paths.Home {
		web.SetCookie(c, afterResetCookie, address, afterResetSeconds)
	}
	return web.Render(c, http.StatusOK, accountview.Forgotten(accountview.Form{}, h.Resets.ByMail()))
}

func (h signInPages) requestReset(c echo.Context) error {
	email := web.Text(c, "email")
	err := h.Resets.Request(c.Request().Context(), email)
	if problems, status, ok := web.Refusal(err); ok {
		return web.Render(c, status, accountview.Forgotten(accountview.Form{Email: email, Problems: problems}, h.Resets.ByMail()))
	}
	if err != nil {
		return err
	}
	return web.Render(c, http.StatusOK, accountview.ResetRequested(email))
}

func (h signInPages) showReset(c echo.Context) error { return h.resetForm(c, http.StatusOK, nil) }

func (h signInPages) resetForm(c echo.Context, status int, problems ui.Problems) error {
	user, err := h.Resets.Owner(c.Request().Context(), c.Param("code"))
	if err != nil {
		return err
	}
	ways, err := h.ways(c)
	if err != nil {
		return err
	}
	return web.Render(c, status, accountview.Reset(accountview.Form{Email: user.Email, Problems: problems}, ways, c.Param("code")))
}

func (h signInPages) resetPassword(c echo.Context) error {
	user, endedTokens, err := h.Resets.Redeem(c.Request().Context(), c.Param("code"), c.FormValue("password"))
	if problems, status, ok := web.Refusal(err); ok {
		return h.resetForm(c, status, problems)
	}
	if err != nil {
		return err
	}
	advice := "If someone else may have had it, also check your personal tokens under Account."
	if endedTokens {
		advice = "Your personal tokens have ended, since they were made before this address was proven to be yours."
	}
	web.SetFlash(c, "Your password is changed. "+advice)
	return h.enter(c, &user, localOrHome(web.TakeCookie(c, afterResetCookie)))
}
