package app

import (
	reporter "flakeward/cmd/playwright-reporter"
	"flakeward/handlers"
	"flakeward/handlers/account"
	"flakeward/handlers/admin"
	"flakeward/handlers/agent"
	"flakeward/handlers/api"
	"flakeward/handlers/controls"
	"flakeward/handlers/integrations"
	"flakeward/handlers/project"
	"flakeward/handlers/runs"
	"flakeward/handlers/tests"
	"flakeward/handlers/web"
)

func (a *App) addPages(pages *web.Routes) {
	pages.Unread = a.Outbox.Unread
	account.RegisterInbox(pages, a.Outbox)
	controls.RegisterWatches(pages, a.Watches, a.Outbox)
	admin.Register(pages, a.Scheduler, a.Outbox)
	admin.RegisterPeople(pages, a.Accounts, a.SingleSignOn)
	admin.RegisterSingleSignOn(pages, a.Accounts, a.Config.BaseURL)
	handlers.ServeReporter(pages.Echo, reporter.Tarball)
	project.RegisterDetection(pages, a.Quarantines)
	controls.Register(pages, a.Quarantines, a.Rules, a.Causes, a.Watches)
	runs.Register(pages, runs.Handler{Runs: a.Runs, Causes: a.Causes, Gates: a.Gates, Stats: a.Stats, Tests: a.Tests, BaseURL: a.Config.BaseURL})
	account.RegisterSignIn(pages, account.SignIn{
		Accounts: a.Accounts, Invitations: a.Invitations, Resets: a.Resets, Attempts: a.Attempts, SingleSignOn: a.SingleSignOn,
		Keys: a.Keys, BaseURL: a.Config.BaseURL,
	})
	project.RegisterHome(pages)
	account.RegisterProfile(pages, a.Accounts, a.Config.BaseURL)
	account.RegisterTokens(pages, a.Accounts)
	project.RegisterSettings(pages, a.Rules, a.Config.BaseURL)
	project.RegisterJobs(pages, a.CIJobs)
	project.RegisterMembers(pages, a.Invitations)
	project.RegisterEvents(pages)
	tests.Register(pages, a.Tests, a.Quarantines, a.Stats)
	tests.RegisterErrors(pages, a.Causes)
	tests.RegisterTeams(pages, a.Teams, a.Tests)
	integrations.Register(pages, a.Integrations, a.Tickets)
}

func (a *App) addAPI(routes *api.API) {
	api.RegisterJobs(routes, a.Scheduler)
	api.RegisterMail(routes, a.Outbox)
	api.RegisterPeople(routes, a.SingleSignOn)
	api.RegisterSingleSignOn(routes)
	api.RegisterInbox(routes, a.Outbox)
	api.RegisterWatches(routes, a.Watches)
	api.RegisterProjects(routes, a.Quarantines)
	api.RegisterSample(routes, a.Store)
	api.RegisterTokens(routes)
	api.RegisterAccount(routes)
	api.RegisterPasswordResets(routes, a.Resets)
	api.RegisterMembers(routes)
	api.RegisterInvitations(routes, a.Invitations)
	api.RegisterEvents(routes)
	api.RegisterUploads(routes, a.Ingest, a.Causes, a.Quarantines)
	api.RegisterRuns(routes, a.Runs)
	api.RegisterAttachments(routes, a.Runs)
	api.RegisterGate(routes, a.Gates, a.Causes)
	api.RegisterErrors(routes, a.Causes)
	api.RegisterAutoQuarantine(routes, a.Quarantines)
	api.RegisterReplays(routes, a.Quarantines)
	api.RegisterCIJobs(routes, a.CIJobs)
	api.RegisterReliability(routes, a.Stats)
	api.RegisterOverview(routes, a.Stats)
	api.RegisterRules(routes, a.Rules)
	api.RegisterOutages(routes, a.Rules, a.Causes)
	api.RegisterQuarantines(routes, a.Quarantines)
	api.RegisterTests(routes, a.Tests)
	api.RegisterMerges(routes, a.Tests)
	api.RegisterTeams(routes, a.Teams)
	api.RegisterFixes(routes, a.Quarantines)
	api.RegisterIntegrations(routes, a.Integrations)
	api.RegisterWebhooks(routes, a.Integrations)
	api.RegisterTickets(routes, a.Tickets)
	api.RegisterControls(routes, a.Quarantines, a.Rules)
	agent.Register(a.Echo, agent.Server{
		API: routes, Store: a.Store, Projects: a.Projects, Tests: a.Tests, Quarantines: a.Quarantines, Runs: a.Runs, Gates: a.Gates, Causes: a.Causes,
	})
}
