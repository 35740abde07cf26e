package project

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/models"
	"flakeward/models/project"
	"flakeward/views/layout"
	"flakeward/views/projectview"
)

type memberPages struct {
	projects    *project.Service
	invitations *project.Invitations
}

// RegisterMembers adds the page and its dialogs.
func RegisterMembers(pages *web.Routes, invitations *project.Invitations) {
	h := memberPages{projects: pages.Projects, invitations: invitations}
	pages.Project(http.MethodGet, "/settings/members", models.View, h.list)
	pages.Project(http.MethodGet, "/settings/members/:id", models.Administer, h.withMember(showRole))
	pages.Project(http.MethodPost, "/settings/members/:id", models.Administer, h.withMember(h.changeRole))
	pages.Project(http.MethodGet, "/settings/members/:id/remove", models.Administer, h.withMember(h.showRemove))
	pages.Project(http.MethodPost, "/settings/members/:id/remove", models.Administer, h.withMember(h.remove))
	pages.Project(http.MethodGet, "/settings/leave", models.View, h.showLeave)
	pages.Project(http.MethodPost, "/settings/leave", models.View, h.leave)

	pages.Project(http.MethodGet, "/settings/invitations/new", models.Administer, showInvite)
	pages.Project(http.MethodPost, "/settings/invitations", models.Administer, h.invite)
	pages.Project(http.MethodPost, "/settings/invitations/:id/revoke", models.Administer, h.revoke)
}

func (h memberPages) list(c echo.Context, access models.Access) error {
	members, err := h.projects.Members(c.Request().Context(), access)
	if err != nil {
		return err
	}
	pending, err := h.invitations.Pending(c.Request().Context(), access)
	if err != nil {
		return err
	}
	mappings, err := h.projects.MappingsOf(c.Request().Context(), access)
	if err != nil {
		return err
	}
	return web.Render(c, http.StatusOK, projectview.Members(access, members, pending, mappings))
}

func dialog(c echo.Context, status int, content templ.Component) error {
	return web.RenderDialog(c, status, "Members", layout.NavSettings, content)
}
