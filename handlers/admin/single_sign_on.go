package admin

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/models"
	"flakeward/models/account"
	"flakeward/models/project"
	"flakeward/views/adminview"
	"flakeward/views/layout"
	"flakeward/views/paths"
	"flakeward/views/ui"
)

type signOnPages struct {
	accounts *account.Service
	projects *project.Service
	baseURL  string
}

// RegisterSingleSignOn adds the page with role mappings and the switch for passwords.
func RegisterSingleSignOn(pages *web.Routes, accounts *account.Service, baseURL string) {
	h := signOnPages{accounts: accounts, projects: pages.Projects, baseURL: baseURL}
	pages.Admin(http.MethodGet, paths.AdminSingleSignOn, h.show)
	pages.Admin(http.MethodGet, paths.AdminPasswords, h.askPasswordsOff)
	pages.Admin(http.MethodPost, paths.AdminPasswords, h.setPasswords)
	pages.Admin(http.MethodGet, paths.NewIn(paths.AdminMappings), func(c echo.Context) error {
		return h.mappingForm(c, http.StatusOK, project.MappingDraft{Kind: string(project.ByGroup), Role: string(models.Member)}, nil)
	})
	pages.Admin(http.MethodPost, paths.AdminMappings, h.addMapping)
	pages.Admin(http.MethodGet, paths.AdminMappings+"/:id/delete", withID(h.askDeleteMapping))
	pages.Admin(http.MethodPost, paths.AdminMappings+"/:id/delete", withID(h.deleteMapping))
}

func signOnDialog(c echo.Context, status int, content templ.Component) error {
	return web.RenderDialog(c, status, "Single sign-on", layout.NavSignOn, content)
}

func (h signOnPages) show(c echo.Context) (err error) {
	ctx, actor := c.Request().Context(), web.Actor(c)
	page := adminview.SingleSignOnPage{BaseURL: h.baseURL, Email: actor.User.Email}
	if page.Ways, err = h.accounts.Ways(ctx); err != nil {
		return err
	}
	if page.Own, err = h.accounts.Identity(ctx, actor.User); err != nil {
		return err
	}
	if page.Mappings, err = h.projects.Mappings(ctx, actor); err != nil {
		return err
	}
	return web.Render(c, http.StatusOK, adminview.SingleSignOn(page))
}

func (h signOnPages) askPasswordsOff(c echo.Context) error {
	unconnected, err := h.accounts.Unconnected(c.Request().Context(), web.Actor(c))
	if err != nil {
		return err
	}
	return signOnDialog(c, http.StatusOK, adminview.TurnPasswordsOff(unconnected))
}

func (h signOnPages) setPasswords(c echo.Context) error {
	on := web.Checked(c, "on")
	if err := h.accounts.SetPasswords(c.Request().Context(), web.Actor(c), on); err != nil {
		return err
	}
	if on {
		return web.Saved(c, paths.AdminSingleSignOn, "Passwords are on.")
	}
	return web.Saved(c, paths.AdminSingleSignOn, "Passwords are off.")
}

func (h signOnPages) mappingForm(c echo.Context, status int, draft project.MappingDraft, problems ui.Problems) error {
	projects, err := h.projects.Mappable(c.Request().Context(), web.Actor(c))
	if err != nil {
		return err
	}
	return signOnDialog(c, status, adminview.NewMapping(draft, projects, problems))
}

func (h signOnPages) addMapping(c echo.Context) error {
	draft := project.MappingDraft{Kind: web.Text(c, "kind"), Name: web.Text(c, "name"), Role: web.Text(c, "role"), Project: web.Text(c, "project")}
	_, err := h.projects.AddMapping(c.Request().Context(), web.Actor(c), draft)
	if problems, status, ok := web.Refusal(err); ok {
		return h.mappingForm(c, status, draft, problems)
	}
	if err != nil {
		return err
	}
	return web.Saved(c, paths.AdminSingleSignOn, "Mapping added. It applies from each person's next sign-in.")
}

func (h signOnPages) askDeleteMapping(c echo.Context, id int64) error {
	mapping, err := h.projects.Mapping(c.Request().Context(), web.Actor(c), id)
	if err != nil {
		return err
	}
	return signOnDialog(c, http.StatusOK, adminview.DeleteMapping(mapping))
}

func (h signOnPages) deleteMapping(c echo.Context, id int64) error {
	if err := h.projects.DeleteMapping(c.Request().Context(), web.Actor(c), id); err != nil {
		return err
	}
	return web.Saved(c, paths.AdminSingleSignOn, "Mapping deleted.")
}
