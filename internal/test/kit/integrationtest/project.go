// Package integrationtest connects a test server's project to the fakes of outside services.
package integrationtest

import (
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"flakeward/internal/core/wire"
	"flakeward/internal/server/config"
	"flakeward/internal/server/delivery"
	"flakeward/internal/test/kit"
	"flakeward/internal/test/kit/githubtest"
	"flakeward/internal/test/kit/gitlabtest"
	"flakeward/internal/test/kit/jiratest"
	"flakeward/internal/test/kit/lineartest"
	"flakeward/internal/test/kit/servicetest"
	"flakeward/internal/test/kit/slacktest"
	"flakeward/internal/test/kit/webhooktest"
	"flakeward/models"
	"flakeward/models/integration"
)

// Project is the one project of a server that may call loopback.
type Project struct {
	*kit.Project
	Server *kit.Server

	t testing.TB
}

// Start starts the server.
func Start(t testing.TB) *Project {
	t.Helper()
	server := kit.Start(t, func(c *config.Config) { c.AllowPrivateHosts = []string{"127.0.0.1"} })
	return &Project{Project: server.AddProject(), Server: server, t: t}
}

// Set changes an integration through the API.
func (p *Project) Set(kind models.IntegrationKind, settings kit.JSON) {
	p.t.Helper()
	p.Owner.Must(http.MethodPut, p.API+"/integrations/"+string(kind), settings)
}

// Slack connects a bot token.
func (p *Project) Slack() *slacktest.Server {
	p.t.Helper()
	fake := slacktest.Start(p.t)
	p.Set(models.Slack, kit.JSON{"url": fake.Bot().URL, "secret": slacktest.Token, "channel": slacktest.Channel})
	return fake
}

// GitHub connects a personal token.
func (p *Project) GitHub() *githubtest.Server {
	p.t.Helper()
	fake := githubtest.Start(p.t)
	p.Set(models.GitHub, kit.JSON{"url": fake.URL, "secret": githubtest.Token, "repository": githubtest.Repository, "description": true})
	return fake
}

// GitLab connects an access token.
func (p *Project) GitLab() *gitlabtest.Server {
	p.t.Helper()
	fake := gitlabtest.Start(p.t)
	p.Set(models.GitLab, kit.JSON{"url": fake.Site(), "secret": gitlabtest.Token, "repository": gitlabtest.Project})
	return fake
}

// Jira connects Jira Cloud.
func (p *Project) Jira() *jiratest.Server {
	p.t.Helper()
	fake := jiratest.Start(p.t)
	p.Set(models.Jira, kit.JSON{"url": fake.URL, "email": jiratest.Email, "secret": jiratest.Token, "project_key": jiratest.Project})
	return fake
}

// Linear connects Linear.
func (p *Project) Linear() *lineartest.Server {
	p.t.Helper()
	fake := lineartest.Start(p.t)
	p.Set(models.Linear, kit.JSON{"url": fake.Account().URL, "secret": lineartest.APIKey, "team_key": lineartest.Team})
	return fake
}

// Webhook adds a webhook with these settings, and returns its receiver and its path in the API.
func (p *Project) Webhook(settings kit.JSON) (*webhooktest.Receiver, string) {
	p.t.Helper()
	receiver := webhooktest.Start(p.t)
	settings["url"] = receiver.URL + "/hook"
	created := p.Owner.Do(http.MethodPost, p.API+"/webhooks", settings).Want(http.StatusCreated).JSON()
	receiver.Trust(created["secret"].(string))
	return receiver, fmt.Sprint(p.API, "/webhooks/", created["id"])
}

// Quarantine quarantines a test, and returns the quarantine's path in the API.
func (p *Project) Quarantine(test string) string {
	p.t.Helper()
	created := p.Owner.Must(http.MethodPost, p.API+"/quarantines", kit.JSON{"test": test, "reason": "Flaky"}).JSON()
	return fmt.Sprint(p.API, "/quarantines/", created["id"])
}

// Deliver makes one attempt at each pending delivery without waiting for the queue.
// It returns the errors that the queue would retry.
func (p *Project) Deliver() (retried error) {
	p.t.Helper()
	var pending []models.Delivery
	require.NoError(p.t, p.Server.DB().Where("status = ?", models.DeliveryPending).Order("id").Find(&pending).Error)
	for _, d := range pending {
		err := p.Server.Integrations.Deliver(p.t.Context(), integration.DeliveryJob{DeliveryID: d.ID, Round: d.Round})
		if !delivery.IsPermanent(err) {
			retried = errors.Join(retried, err)
		}
	}
	return retried
}

// AwaitDeliveries returns once the running queue has left no delivery pending.
func (p *Project) AwaitDeliveries() {
	p.t.Helper()
	require.Eventually(p.t, func() bool {
		var pending int64
		err := p.Server.DB().Model(&models.Delivery{}).Where("status = ?", models.DeliveryPending).Count(&pending).Error
		return err == nil && pending == 0
	}, 2*time.Minute, 50*time.Millisecond)
}

// Tricky gives a run's first test the name [servicetest.TrickyName], which [kit.Outcomes] would split at its bar.
func Tricky(run *wire.Run) { run.Results[0].Test = servicetest.TrickyName }
