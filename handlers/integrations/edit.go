package integrations

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/internal/server/apperr"
	"flakeward/models"
	"flakeward/models/integration"
	"flakeward/views/integrationview"
	"flakeward/views/layout"
	"flakeward/views/paths"
)

func (h handler) edit(c echo.Context, access models.Access) error {
	form, err := h.formFor(c, access)
	if err != nil {
		return err
	}
	_ = web.Merge(c, fieldsOf(form.Integration))
	return showForm(c, http.StatusOK, form)
}

func (h handler) save(c echo.Context, access models.Access) error {
	form, err := h.formFor(c, access)
	if err != nil {
		return err
	}
	err = web.Merge(c, fieldsOf(form.Integration))
	form.Settings, form.Enabled = settingsFrom(c, form.Kind), web.Checked(c, "enabled")
	var newSecret string
	if err == nil {
		newSecret, err = h.store(c, access, form.Integration)
	}
	if problems, status, refused := web.Refusal(err); refused {
		form.Problems = problems
		return showForm(c, status, form)
	}
	switch {
	case err != nil:
		return err
	case newSecret != "":
		return web.RenderDialog(c, http.StatusOK, "Webhook added", layout.NavSettings, integrationview.SecretDialog(form.Slug, form.Integration, newSecret))
	default:
		return web.Saved(c, paths.Integrations(form.Slug), form.Kind.Label()+" saved. Press Test to try it.")
	}
}

// formFor returns the stored integration, or the defaults of one that is yet to be added.
func (h handler) formFor(c echo.Context, access models.Access) (form integrationview.Form, err error) {
	ref := named(c)
	form.Slug = access.Project.Slug
	form.Integration, err = h.integrations.Get(c.Request().Context(), access, ref)
	if apperr.Is(err, apperr.KindNotFound) && c.Param("name") == string(ref.Kind) {
		form.Integration, err = integration.Unsaved(ref.Kind, access.Project), nil
	}
	return form, err
}

// store returns the signing secret of a webhook that it has added.
func (h handler) store(c echo.Context, access models.Access, edited models.Integration) (newSecret string, err error) {
	ctx := c.Request().Context()
	change := integration.Change{
		Secret: c.FormValue("secret"), Enabled: &edited.Enabled,
		Settings: func(s *models.IntegrationSettings) { *s = edited.Settings },
	}
	switch {
	case edited.Kind != models.Webhook:
		_, err = h.integrations.Connect(ctx, access, edited.Kind, change)
	case edited.ID != 0:
		_, err = h.integrations.EditWebhook(ctx, access, edited.ID, change)
	default:
		_, newSecret, err = h.integrations.AddWebhook(ctx, access, change)
	}
	return newSecret, err
}

// fieldsOf is the reverse of settingsFrom. The fields of other kinds are empty, as they are in the form.
func fieldsOf(i models.Integration) url.Values {
	s := i.Settings
	return url.Values{
		"enabled": web.Box(i.Enabled), "url": {s.URL},
		"channel": {s.Channel}, "branches": {strings.Join(s.Branches, ", ")}, "run_messages": {string(s.RunMessages)},
		"flaky_passes": web.Box(s.FlakyPasses), "quarantine_messages": web.Box(s.QuarantineMessages),
		"repository": {s.Repository}, "app_id": {s.AppID},
		"check": web.Box(s.Check), "comment": web.Box(s.Comment), "description": web.Box(s.Description),
		"email": {s.Email}, "gateway_url": {s.GatewayURL}, "project_key": {s.ProjectKey}, "issue_type": {s.IssueType},
		"team_key": {s.TeamKey}, "events": s.Events, "outcome": {s.Outcome},
	}
}

func settingsFrom(c echo.Context, kind models.IntegrationKind) models.IntegrationSettings {
	s := models.IntegrationSettings{URL: web.Text(c, "url")}
	switch kind {
	case models.Slack:
		s.Channel, s.Branches = web.Text(c, "channel"), []string{web.Text(c, "branches")}
		s.RunMessages = models.RunMessages(web.Text(c, "run_messages"))
		s.FlakyPasses, s.QuarantineMessages = web.Checked(c, "flaky_passes"), web.Checked(c, "quarantine_messages")
	case models.GitHub:
		s.Repository, s.AppID = web.Text(c, "repository"), web.Text(c, "app_id")
		s.Check, s.Comment, s.Description = web.Checked(c, "check"), web.Checked(c, "comment"), web.Checked(c, "description")
	case models.GitLab:
		s.Repository, s.Check, s.Comment = web.Text(c, "repository"), web.Checked(c, "check"), web.Checked(c, "comment")
	case models.Jira:
		s.Email, s.GatewayURL = web.Text(c, "email"), web.Text(c, "gateway_url")
		s.ProjectKey, s.IssueType = web.Text(c, "project_key"), web.Text(c, "issue_type")
	case models.Linear:
		s.TeamKey = web.Text(c, "team_key")
	case models.Webhook:
		s.Events, s.Outcome = c.Request().Form["events"], web.Text(c, "outcome")
	}
	return s
}

func showForm(c echo.Context, status int, form integrationview.Form) error {
	return web.RenderDialog(c, status, form.Title(), layout.NavSettings, integrationview.EditDialog(form))
}
