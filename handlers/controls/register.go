// Package controls serves the Test Controls page and the dialogs that change quarantines, outage rules and critical marks.
package controls

import (
	"net/http"

	"flakeward/handlers/web"
	"flakeward/models"
	"flakeward/models/cause"
	"flakeward/models/project"
	"flakeward/models/quarantine"
	"flakeward/models/rules"
	"flakeward/models/watch"
)

type handler struct {
	quarantines *quarantine.Service
	rules       *rules.Service
	causes      *cause.Service
	watches     *watch.Service
	projects    *project.Service
}

// Register adds the pages.
func Register(pages *web.Routes, quarantines *quarantine.Service, rules *rules.Service, causes *cause.Service, watches *watch.Service) {
	h := handler{quarantines, rules, causes, watches, pages.Projects}
	pages.Project(http.MethodGet, "/controls", models.View, pages.WithOwners(h.page))
	pages.CSV("quarantines", h.downloadQuarantines)
	pages.CSV("candidates", h.downloadCandidates)
	pages.Project(http.MethodGet, "/controls/settings", models.Administer, h.settingsDialog)
	pages.Project(http.MethodPost, "/controls/settings", models.Administer, h.saveSettings)
	pages.Project(http.MethodPost, "/controls/settings/replay", models.Administer, h.replaySettings)
	pages.Project(http.MethodGet, "/replays/:id", models.Administer, web.WithID(h.showReplay))

	pages.Project(http.MethodGet, "/quarantines/new", models.Edit, h.newDialog)
	pages.Project(http.MethodPost, "/quarantines/new", models.Edit, h.create)
	pages.Project(http.MethodPost, "/quarantines/errors", models.Edit, h.knownErrors)
	pages.Project(http.MethodGet, "/quarantines/bulk", models.Edit, h.bulkDialog)
	pages.Project(http.MethodPost, "/quarantines/bulk", models.Edit, h.createAll)
	pages.Project(http.MethodGet, "/quarantines/import", models.Edit, h.importDialog)
	pages.Project(http.MethodPost, "/quarantines/import", models.Edit, h.importList)
	pages.Project(http.MethodGet, "/quarantines/:id", models.View, h.quarantinePage)
	pages.Project(http.MethodGet, "/quarantines/:id/details", models.View, h.details)
	pages.Project(http.MethodGet, "/quarantines/:id/edit", models.Edit, h.inForce(h.editDialog))
	pages.Project(http.MethodPost, "/quarantines/:id/edit", models.Edit, h.inForce(h.edit))
	pages.Project(http.MethodGet, "/quarantines/:id/release", models.Edit, h.inForce(h.releaseDialog))
	pages.Project(http.MethodPost, "/quarantines/:id/release", models.Edit, h.inForce(h.release))

	pages.Project(http.MethodGet, "/outages/new", models.Edit, h.outageDialog)
	pages.Project(http.MethodPost, "/outages/new", models.Edit, h.declareOutage)
	pages.Project(http.MethodGet, "/outages/:id", models.View, h.outagePage)
	pages.Project(http.MethodPost, "/outages/:id/end", models.Edit, h.endOutage)

	pages.Project(http.MethodPost, "/tests/:id/critical", models.Administer, h.markCritical)
}
