// Package admin serves the instance administrators' pages: people, single sign-on, scheduled jobs and mail.
package admin

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/models"
	"flakeward/models/notify"
	"flakeward/models/schedule"
	"flakeward/views/adminview"
	"flakeward/views/paths"
)

type handler struct {
	jobs     schedule.Board
	messages *notify.Service
	store    *models.Store
}

// Register adds the routes.
func Register(pages *web.Routes, jobs schedule.Board, messages *notify.Service) {
	h := handler{jobs: jobs, messages: messages, store: pages.Store}
	pages.Admin(http.MethodGet, paths.AdminJobs, h.showJobs)
	pages.Admin(http.MethodPost, paths.AdminJobsRun, h.runJobs)
	pages.Admin(http.MethodGet, paths.AdminMail, h.showMail)
	pages.Admin(http.MethodPost, paths.AdminMailTest, h.sendTestMail)
	pages.Admin(http.MethodPost, paths.AdminMail+"/:id/retry", h.retryMail)
}

func (h handler) showJobs(c echo.Context) error {
	statuses, err := h.jobs.Statuses(c.Request().Context(), web.Actor(c))
	if err != nil {
		return err
	}
	return web.Render(c, http.StatusOK, adminview.Jobs(statuses, h.store.DiskFull()))
}

func (h handler) runJobs(c echo.Context) error {
	statuses, err := h.jobs.RunNow(c.Request().Context(), web.Actor(c))
	if err != nil {
		return err
	}
	if slices.ContainsFunc(statuses, schedule.Status.Failed) {
		return web.Saved(c, paths.AdminJobs, "The jobs ran, but not all of them succeeded.")
	}
	return web.Saved(c, paths.AdminJobs, "All jobs ran.")
}
