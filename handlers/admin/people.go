package admin

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/models/account"
	"flakeward/models/project"
	"flakeward/views/adminview"
	"flakeward/views/layout"
	"flakeward/views/paths"
)

type peoplePages struct {
	accounts     *account.Service
	singleSignOn *project.SingleSignOn
}

// RegisterPeople adds the list of accounts and its dialogs.
func RegisterPeople(pages *web.Routes, accounts *account.Service, singleSignOn *project.SingleSignOn) {
	h := peoplePages{accounts: accounts, singleSignOn: singleSignOn}
	pages.Admin(http.MethodGet, paths.AdminPeople, h.list)
	pages.Admin(http.MethodGet, paths.AdminPeople+"/:id/administrator", withID(h.ask(adminview.ChangeAdministrator)))
	pages.Admin(http.MethodPost, paths.AdminPeople+"/:id/administrator", withID(h.setAdmin))
	pages.Admin(http.MethodGet, paths.AdminPeople+"/:id/disconnect", withID(h.ask(adminview.Disconnect)))
	pages.Admin(http.MethodPost, paths.AdminPeople+"/:id/disconnect", withID(h.disconnect))
}

func withID(handler func(echo.Context, int64) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := web.ID(c, "id")
		if err != nil {
			return err
		}
		return handler(c, id)
	}
}

func (h peoplePages) list(c echo.Context) error {
	ctx, actor := c.Request().Context(), web.Actor(c)
	people, err := h.accounts.People(ctx, actor, c.QueryParam("q"), web.Page(c))
	if err != nil {
		return err
	}
	ways, err := h.accounts.Ways(ctx)
	if err != nil {
		return err
	}
	return web.Render(c, http.StatusOK, adminview.People(people, ways, actor.User.ID))
}

func (h peoplePages) ask(dialog func(account.Person) templ.Component) func(echo.Context, int64) error {
	return func(c echo.Context, id int64) error {
		person, err := h.accounts.Person(c.Request().Context(), web.Actor(c), id)
		if err != nil {
			return err
		}
		return web.RenderDialog(c, http.StatusOK, "People", layout.NavPeople, dialog(person))
	}
}

func (h peoplePages) setAdmin(c echo.Context, id int64) error {
	actor, admin := web.Actor(c), web.Checked(c, "admin")
	person, err := h.accounts.SetAdmin(c.Request().Context(), actor, id, admin)
	switch {
	case err != nil:
		return err
	case admin:
		return web.Saved(c, paths.AdminPeople, person.Name+" is now an administrator.")
	case id == actor.User.ID:
		return web.RedirectWith(c, paths.Home, "You are no longer an administrator.")
	}
	return web.Saved(c, paths.AdminPeople, person.Name+" is no longer an administrator.")
}

func (h peoplePages) disconnect(c echo.Context, id int64) error {
	if err := h.singleSignOn.Disconnect(c.Request().Context(), web.Actor(c), id); err != nil {
		return err
	}
	return web.Saved(c, paths.AdminPeople, "The account is disconnected and signed out.")
}
