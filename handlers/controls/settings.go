package controls

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/models"
	"flakeward/models/project"
	"flakeward/views/controlview"
	"flakeward/views/layout"
	"flakeward/views/paths"
	"flakeward/views/ui"
)

// settingsForm returns the settings as the person has typed them, or as they are stored.
func settingsForm(c echo.Context, p *models.Project) (controlview.Settings, error) {
	conflict := web.Merge(c, url.Values{
		"quarantine_limit_percent": {strconv.FormatFloat(p.QuarantineLimitPercent, 'f', -1, 64)},
		"default_duration_days":    {strconv.Itoa(p.QuarantineDays())},
		"max_duration_days":        {strconv.Itoa(p.MaxDurationDays)},
		"release_after_passes":     {strconv.Itoa(p.ReleaseAfterPasses)},
		"release_on_evidence":      web.Box(p.ReleaseOnEvidence),
		"confirm_failures":         web.Box(p.ConfirmFailures),
		"forgive_report_only":      web.Box(p.ForgiveReportOnly),
		"forgive_target_failures":  web.Box(p.ForgiveTargetFailures),
	})
	return controlview.Settings{
		LimitPercent: web.Text(c, "quarantine_limit_percent"),
		DurationDays: web.Text(c, "default_duration_days"), MaxDays: web.Text(c, "max_duration_days"), ReleaseAfter: web.Text(c, "release_after_passes"),
		ReleaseOnEvidence: web.Checked(c, "release_on_evidence"), ConfirmFailures: web.Checked(c, "confirm_failures"),
		ForgiveReportOnly: web.Checked(c, "forgive_report_only"), ForgiveTargetFailures: web.Checked(c, "forgive_target_failures"),
	}, conflict
}

func (h handler) settingsDialog(c echo.Context, access models.Access) error {
	stored, _ := settingsForm(c, access.Project)
	return h.showSettings(c, http.StatusOK, access, nil, stored)
}

func settingsChanges(c echo.Context, typed controlview.Settings) (project.Changes, error) {
	percent, percentErr := web.Decimal(c, "quarantine_limit_percent")
	days, daysErr := web.Integer(c, "default_duration_days")
	maxDays, maxDaysErr := web.Integer(c, "max_duration_days")
	passes, passesErr := web.Integer(c, "release_after_passes")
	return project.Changes{
		QuarantineLimitPercent: &percent, DefaultDurationDays: &days, MaxDurationDays: &maxDays, ReleaseAfterPasses: &passes,
		ReleaseOnEvidence: &typed.ReleaseOnEvidence, ConfirmFailures: &typed.ConfirmFailures, ForgiveReportOnly: &typed.ForgiveReportOnly,
		ForgiveTargetFailures: &typed.ForgiveTargetFailures,
	}, cmp.Or(percentErr, daysErr, maxDaysErr, passesErr)
}

func (h handler) saveSettings(c echo.Context, access models.Access) error {
	typed, conflict := settingsForm(c, access.Project)
	changes, err := settingsChanges(c, typed)
	if err = cmp.Or(conflict, err); err == nil {
		_, err = h.projects.Update(c.Request().Context(), access, changes)
	}
	if problems, status, ok := web.Refusal(err); ok {
		return h.showSettings(c, status, access, problems, typed)
	}
	if err != nil {
		return err
	}
	return web.Saved(c, paths.Controls(access.Project.Slug, ""), "Settings saved.")
}

func (h handler) showSettings(c echo.Context, status int, access models.Access, problems ui.Problems, settings controlview.Settings) error {
	slots, err := h.quarantines.Slots(c.Request().Context(), access)
	if err != nil {
		return err
	}
	dialog := controlview.SettingsDialog(access.Project.Slug, settings, slots, problems)
	return web.RenderDialog(c, status, "Test Controls settings", layout.NavControls, dialog)
}
