package project

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/models"
	"flakeward/models/project"
	"flakeward/views/paths"
	"flakeward/views/projectview"
)

// withMember loads the member that the address names, if the person may manage them.
func (h memberPages) withMember(page func(echo.Context, models.Access, project.Member) error) func(echo.Context, models.Access) error {
	return func(c echo.Context, access models.Access) error {
		id, err := web.ID(c, "id")
		if err != nil {
			return err
		}
		member, err := h.projects.Member(c.Request().Context(), access, id)
		if err != nil {
			return err
		}
		if err := access.Require(project.ToManage(member.Role)); err != nil {
			return err
		}
		return page(c, access, member)
	}
}

func showRole(c echo.Context, access models.Access, member project.Member) error {
	_ = web.Merge(c, url.Values{"role": {string(member.Role)}})
	return dialog(c, http.StatusOK, projectview.ChangeRole(access, member, string(member.Role), nil))
}

func (h memberPages) changeRole(c echo.Context, access models.Access, member project.Member) error {
	err := web.Merge(c, url.Values{"role": {string(member.Role)}})
	role, changed := web.Text(c, "role"), member
	if err == nil {
		changed, err = h.projects.ChangeRole(c.Request().Context(), access, member.ID, role)
	}
	if problems, status, ok := web.Refusal(err); ok {
		return dialog(c, status, projectview.ChangeRole(access, member, role, problems))
	}
	if err != nil {
		return err
	}
	return web.Saved(c, paths.Members(access.Project.Slug), changed.Name+" now has the "+string(changed.Role)+" role.")
}

func (h memberPages) showRemove(c echo.Context, access models.Access, member project.Member) error {
	tokens, err := h.projects.TokensBy(c.Request().Context(), access, member.ID)
	if err != nil {
		return err
	}
	return dialog(c, http.StatusOK, projectview.RemoveMember(access.Project.Slug, member, tokens))
}

func (h memberPages) remove(c echo.Context, access models.Access, member project.Member) error {
	if err := h.projects.Remove(c.Request().Context(), access, member.ID, web.Checked(c, "revoke_tokens")); err != nil {
		return err
	}
	if member.ID == access.User.ID {
		return left(c, access)
	}
	return web.Saved(c, paths.Members(access.Project.Slug), "Removed "+member.Name+".")
}

func (h memberPages) showLeave(c echo.Context, access models.Access) error {
	member, err := h.projects.Member(c.Request().Context(), access, access.User.ID)
	if err != nil {
		return err
	}
	return dialog(c, http.StatusOK, projectview.Leave(access.Project, member))
}

func (h memberPages) leave(c echo.Context, access models.Access) error {
	if err := h.projects.Leave(c.Request().Context(), access); err != nil {
		return err
	}
	return left(c, access)
}

func left(c echo.Context, access models.Access) error {
	return web.RedirectWith(c, paths.Home, "You have left "+access.Project.Name+".")
}
