package account

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/models/project"
	"flakeward/views/accountview"
	"flakeward/views/paths"
)

func (h signInPages) showInvitation(c echo.Context) error {
	offer, err := h.Invitations.Offer(c.Request().Context(), c.Param("code"))
	if err != nil {
		return err
	}
	return h.invitationForm(c, http.StatusOK, accountview.Form{}, offer)
}

func (h signInPages) invitationForm(c echo.Context, status int, form accountview.Form, offer project.InvitationOffer) error {
	ways, err := h.ways(c)
	if err != nil {
		return err
	}
	return web.Render(c, status, accountview.Invitation(form, ways, offer, c.Param("code"), web.Actor(c).User))
}

func (h signInPages) acceptInvitation(c echo.Context) error {
	ctx, code := c.Request().Context(), c.Param("code")
	offer, err := h.Invitations.Offer(ctx, code)
	if err != nil {
		return err
	}
	reply := project.InvitationReply{SignedIn: web.Actor(c).User, Name: web.Text(c, "name"), Password: c.FormValue("password"), Client: c.RealIP()}
	accepted, err := h.Invitations.Accept(ctx, offer, reply)
	if problems, status, ok := h.PasswordRefusal(c, err); ok {
		return h.invitationForm(c, status, accountview.Form{Name: reply.Name, Problems: problems}, offer)
	}
	if err != nil {
		return err
	}
	web.SetFlash(c, "You have joined "+offer.ProjectName+".")
	return h.enter(c, accepted.User, paths.Project(offer.ProjectSlug))
}
