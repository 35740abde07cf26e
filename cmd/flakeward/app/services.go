package app

import (
	"errors"
	"path/filepath"

	"flakeward/internal/outside/blob"
	"flakeward/internal/outside/github"
	"flakeward/internal/outside/gitlab"
	"flakeward/internal/outside/guard"
	"flakeward/internal/outside/jira"
	"flakeward/internal/outside/linear"
	"flakeward/internal/outside/mail"
	"flakeward/internal/outside/openid"
	"flakeward/internal/outside/slack"
	"flakeward/internal/outside/webhook"
	"flakeward/models"
	"flakeward/models/account"
	"flakeward/models/cause"
	"flakeward/models/cijob"
	"flakeward/models/gate"
	"flakeward/models/ingest"
	"flakeward/models/integration"
	"flakeward/models/notify"
	"flakeward/models/project"
	"flakeward/models/quarantine"
	"flakeward/models/rules"
	"flakeward/models/run"
	"flakeward/models/stats"
	"flakeward/models/tests"
	"flakeward/models/watch"
	"flakeward/views/mailview"
	"flakeward/views/paths"
)

// Services holds each feature's entry to the database.
type Services struct {
	Outbox  *notify.Service
	Watches *watch.Service

	Accounts    *account.Service
	Projects    *project.Service
	Invitations *project.Invitations
	Resets      *account.Resets

	Attempts     *account.Attempts
	SingleSignOn *project.SingleSignOn

	Ingest *ingest.Service
	Runs   *run.Service
	Gates  *gate.Service
	Causes *cause.Service

	Quarantines *quarantine.Service
	Rules       *rules.Service
	Tests       *tests.Service
	Teams       *tests.Teams

	Integrations *integration.Service
	Tickets      *integration.Tickets

	CIJobs *cijob.Service
	Stats  *stats.Service
}

func (a *App) buildServices() error {
	if err := errors.Join(a.buildMessaging(), a.chooseFileStore()); err != nil {
		return err
	}

	a.Accounts = account.New(a.Store, a.Config.OIDC.Issuer)
	a.Projects = project.New(a.Store)
	a.Invitations = project.NewInvitations(a.Store, a.Accounts, a.Outbox, func(code string) string { return a.Config.BaseURL + paths.Invitation(code) })
	a.Resets = account.NewResets(a.Accounts, a.Outbox, func(code string) string { return a.Config.BaseURL + paths.PasswordReset(code) })
	a.Attempts = account.NewAttempts(a.Store, a.Keys, a.provider())
	a.SingleSignOn = project.NewSingleSignOn(a.Projects, a.Invitations)

	a.Ingest = ingest.New(a.Store, rules.Current)
	a.Runs = run.New(a.Store)
	a.Gates = gate.New(a.Store)
	a.Causes = cause.New(a.Store)
	a.Stats = stats.New(a.Store)

	a.Quarantines = quarantine.New(a.Store)
	a.Rules = rules.New(a.Store)
	a.Tests = tests.New(a.Store)

	a.CIJobs = cijob.New(a.Store)

	a.Integrations = integration.New(a.Store, a.Keys, paths.Site(a.Config.BaseURL), a.outsideClients())
	a.Outbox.Direct = a.Integrations
	a.Teams = tests.NewTeams(a.Store, a.Outbox, a.Integrations, paths.Site(a.Config.BaseURL))
	a.Tickets = integration.NewTickets(a.Store, a.Integrations, a.Quarantines, paths.Site(a.Config.BaseURL))
	return nil
}

// provider returns nil on a server without single sign-on.
func (a *App) provider() account.Provider {
	if a.Config.OIDC.Issuer == "" {
		return nil
	}
	return openid.New(a.Config.OIDC, a.Config.BaseURL+paths.SingleSignOnCallback, a.Store.Now)
}

// buildMessaging comes before the services that send mail.
func (a *App) buildMessaging() error {
	a.Outbox = notify.New(a.Store, a.Keys, mailview.New(a.Config.BaseURL))
	a.Watches = watch.New(a.Store, a.Outbox)
	if a.Config.SMTPURL == "" {
		return nil
	}
	sender, err := mail.New(mail.Config{URL: a.Config.SMTPURL, From: a.Config.MailFrom})
	a.Outbox.Mailer = sender
	return err
}

// chooseFileStore leaves a server with neither a bucket nor a data folder without attachments.
func (a *App) chooseFileStore() (err error) {
	a.Store.FileQuota = a.Config.AttachmentQuota
	switch {
	case a.Config.Bucket != nil:
		a.Store.Files, err = blob.NewBucket(*a.Config.Bucket)
	case a.Config.DataDir != "":
		a.Store.Files = blob.Folder(filepath.Join(a.Config.DataDir, "attachments"))
	}
	return err
}

// outsideClients gives every service the same guarded HTTP client.
func (a *App) outsideClients() integration.Clients {
	guarded := guard.Allowing(a.Config.AllowPrivateHosts...).Client()
	gitHub, gitLab := github.New(guarded), gitlab.New(guarded)
	return integration.Clients{
		Slack: slack.New(guarded), Webhooks: webhook.New(guarded),
		Hosts: map[models.IntegrationKind]integration.CodeHost{models.GitHub: gitHub, models.GitLab: gitLab},
		Trackers: map[models.IntegrationKind]integration.Tracker{
			models.GitHub: gitHub, models.GitLab: gitLab, models.Jira: jira.New(guarded), models.Linear: linear.New(guarded),
		},
	}
}
