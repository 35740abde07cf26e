package account

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/internal/server/apperr"
	"flakeward/models"
	"flakeward/models/account"
	"flakeward/models/project"
	"flakeward/views/accountview"
	"flakeward/views/paths"
)

// browserCookie ties a sign-in to the browser that began it. All its tabs share the one secret, so none undoes another's
// attempt. It is SameSite=Lax, which browsers send when the provider leads them back.
const browserCookie = "flakeward_sign_in"

func browserSecret(c echo.Context) string {
	if cookie, err := c.Cookie(browserCookie); err == nil {
		return cookie.Value
	}
	return ""
}

func (h signInPages) goToProvider(c echo.Context) error {
	browser := cmp.Or(browserSecret(c), account.NewSecret(""))
	purpose := account.Purpose{Next: next(c), Invitation: web.Text(c, "invitation")}
	address, err := h.Attempts.Begin(c.Request().Context(), browser, purpose)
	if err != nil {
		return h.failed(c, purpose, err)
	}
	// It outlives the attempt, so that someone who is late hears that, and can try again for the same page.
	c.SetCookie(&http.Cookie{
		Name: browserCookie, Value: browser, Path: paths.SingleSignOn, HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(h.BaseURL, "https://"),
	})
	return web.Redirect(c, address)
}

func (h signInPages) returnFromProvider(c echo.Context) error {
	ctx, before := c.Request().Context(), web.Actor(c).User
	claims, purpose, err := h.Attempts.Finish(ctx, account.Callback{
		Browser: browserSecret(c), State: c.QueryParam("state"), Code: c.QueryParam("code"),
		Error: c.QueryParam("error"), ErrorDescription: c.QueryParam("error_description"),
	})
	if err != nil {
		return h.failed(c, purpose, err)
	}
	entry, err := h.SingleSignOn.Enter(ctx, claims, purpose.Invitation, before)
	if err != nil {
		return h.failed(c, purpose, err)
	}
	web.SetFlash(c, news(entry, before))
	return h.enter(c, entry.User, purpose.Next)
}

func (h signInPages) failed(c echo.Context, purpose account.Purpose, err error) error {
	if apperr.From(err) == nil || apperr.Is(err, apperr.KindNotFound) {
		return err
	}
	problem := web.Problem(c, h.Store.Log, err)
	h.Store.Log.Info("single sign-on refused", "reason", problem.Detail)
	again, back := paths.StartSingleSignOn(h.BaseURL, purpose.Next), paths.With(paths.Login, "next", purpose.Next)
	if purpose.Invitation != "" {
		again, back = paths.With(again, "invitation", purpose.Invitation), paths.Invitation(purpose.Invitation)
	}
	return web.Render(c, problem.Status, accountview.SignInFailed(problem.Detail, again, back))
}

// news tells someone what their sign-in changed, if anything. before is who the browser was signed in as.
func news(entry project.Entry, before *models.User) string {
	var lines []string
	if before != nil && before.ID != entry.User.ID {
		lines = append(lines, "You are now signed in as "+entry.User.Email+".")
	}
	switch {
	case entry.Reclaimed:
		lines = append(lines, "Your account now uses single sign-on. Its password and personal tokens have ended, since they were made before this address was proven to be yours.")
	case entry.Joined:
		lines = append(lines, "Your account is connected to single sign-on.")
	case entry.Moved:
		lines = append(lines, "Your address is now "+entry.User.Email+", as it is at the provider.")
	case entry.Taken != "":
		lines = append(lines, "Your address here stays "+entry.User.Email+", since another account has "+entry.Taken+".")
	}
	for _, offer := range entry.Accepted {
		lines = append(lines, "You have joined "+offer.ProjectName+".")
	}
	return strings.Join(lines, " ")
}
