package integration_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/internal/test/kit/githubtest"
	"flakeward/internal/test/kit/gitlabtest"
	"flakeward/internal/test/kit/integrationtest"
	"flakeward/internal/test/kit/jiratest"
	"flakeward/internal/test/kit/lineartest"
	"flakeward/internal/test/kit/slacktest"
	"flakeward/internal/test/kit/webhooktest"
	"flakeward/models"
)

// Saving calls no service, so the addresses in the first two tests are never contacted.

func TestSettingsAreReadAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	p := integrationtest.Start(t)
	for _, c := range []struct {
		kind        string
		typed, want object
	}{
		{"slack", object{"secret": " xoxb-1\n", "channel": " Builds "}, object{"channel": "#builds"}},
		{"slack", object{"channel": "C012AB3CD"}, object{"channel": "C012AB3CD"}},
		{"github", object{"url": "GitHub.com/", "repository": "https://github.com/acme/shop.js.git"}, object{"url": "https://api.github.com", "repository": "acme/shop.js"}},
		{"github", object{"url": "https://git.example/", "repository": "git@git.example:acme/shop"}, object{"url": "https://git.example/api/v3", "repository": "acme/shop"}},
		{"github", object{"url": "https://acme.ghe.com"}, object{"url": "https://api.acme.ghe.com"}},
		{"jira", object{"url": "acme.atlassian.net/browse/QA-1", "email": "bot@example.com", "project_key": "qa"}, object{"url": "https://acme.atlassian.net", "project_key": "QA"}},
	} {
		if c.kind != "slack" {
			c.typed["secret"] = "token"
		}
		saved := p.Owner.Must(http.MethodPut, p.API+"/integrations/"+c.kind, c.typed).JSON()
		assert.Subset(t, saved["settings"], c.want)
	}
}

func TestWrongSettingsNameTheirField(t *testing.T) {
	t.Parallel()
	p := integrationtest.Start(t)
	for _, c := range []struct {
		path, field string
		body        object
	}{
		{"/integrations/slack", "secret", object{"channel": "#a"}},
		{"/integrations/slack", "secret", object{"secret": "Bearer xoxb-1", "channel": "#a"}},
		{"/integrations/slack", "channel", object{"secret": "xoxb-1"}},
		{"/integrations/github", "repository", object{"secret": "t", "repository": "shop"}},
		{"/integrations/github", "secret", object{"secret": "t", "repository": "a/b", "app_id": "12"}},
		{"/integrations/jira", "url", object{"secret": "t"}},
		{"/integrations/jira", "email", object{"secret": "t", "url": "acme.atlassian.net"}},
		{"/integrations/linear", "team_key", object{"secret": "t", "team_key": "ENG-1"}},
		{"/webhooks", "url", object{}},
		{"/webhooks", "url", object{"url": "ftp://hooks.example"}},
		{"/webhooks", "url", object{"url": "https://user:password@hooks.example"}},
		{"/webhooks", "events", object{"url": "https://hooks.example", "events": []string{"run.started"}}},
		{"/webhooks", "events", object{"url": "https://hooks.example", "events": []string{}}},
	} {
		method := map[bool]string{true: http.MethodPost, false: http.MethodPut}[c.path == "/webhooks"]
		assert.Equal(t, c.field, p.Owner.Do(method, p.API+c.path, c.body).Want(http.StatusUnprocessableEntity).JSON()["field"], c.body)
	}
	assert.Empty(t, p.Owner.Items(p.API+"/integrations"))
	assert.Empty(t, p.Owner.Items(p.API+"/webhooks"))
}

func TestSecretsAreEncryptedAndNeverShownAgain(t *testing.T) {
	t.Parallel()
	p := integrationtest.Start(t)
	_, _, _, _, _ = p.Slack(), p.GitHub(), p.GitLab(), p.Jira(), p.Linear()
	_, webhook := p.Webhook(object{})

	var visible []string
	for _, path := range []string{p.API + "/integrations/slack", p.API + "/integrations/github", p.API + "/integrations/gitlab", p.API + "/integrations/jira", p.API + "/integrations/linear", webhook} {
		assert.Equal(t, true, p.Owner.Must(http.MethodPost, path+"/test", nil).JSON()["ok"], path)
	}
	require.NoError(t, p.Server.DB().Raw("SELECT settings::text || encode(secret, 'escape') FROM integrations UNION ALL SELECT summary FROM events").Scan(&visible).Error)
	for _, path := range []string{"/integrations", "/webhooks"} {
		visible = append(visible, p.Owner.Must(http.MethodGet, p.API+path, nil).Body)
	}
	for _, name := range []string{"", "/slack", "/github", "/gitlab", "/jira", "/linear"} {
		visible = append(visible, p.Owner.Browser().Get(p.Page+"/settings/integrations"+name).Want(http.StatusOK).Body)
	}
	for _, secret := range []string{slacktest.Token, githubtest.Token, gitlabtest.Token, jiratest.Token, lineartest.APIKey, "whsec_"} {
		assert.NotContains(t, fmt.Sprint(visible), secret)
	}
}

func TestStoredSecretDoesNotFollowAChangeOfAddress(t *testing.T) {
	t.Parallel()
	p := integrationtest.Start(t)
	p.Jira()

	for _, field := range []string{"url", "gateway_url"} {
		refused := p.Owner.Do(http.MethodPut, p.API+"/integrations/jira", object{field: jiratest.Start(t).URL})
		assert.Equal(t, "secret", refused.Want(http.StatusUnprocessableEntity).JSON()["field"])
	}
}

func TestPrivateAddressIsRefusedUnlessAllowed(t *testing.T) {
	t.Parallel()
	p := kit.Start(t).AddProject()
	receiver := webhooktest.Start(t)
	created := p.Owner.Must(http.MethodPost, p.API+"/webhooks", object{"url": receiver.URL}).JSON()
	receiver.Trust(created["secret"].(string))

	trial := p.Owner.Must(http.MethodPost, fmt.Sprint(p.API, "/webhooks/", created["id"], "/test"), nil).JSON()

	assert.Contains(t, trial["message"], "FLAKEWARD_ALLOW_PRIVATE_HOSTS")
	assert.Empty(t, receiver.Events())
}

func TestOnlyAProjectsAdminsReachItsWebhooks(t *testing.T) {
	t.Parallel()
	p := integrationtest.Start(t)
	_, api := p.Webhook(object{})
	p.Upload(outcomes{"a": "P"})
	replay := fmt.Sprint("/deliveries/", p.Owner.Items(api + "/deliveries")[0]["id"], "/replay")
	other := p.Server.AddProject()
	own := other.Owner.Must(http.MethodPost, other.API+"/webhooks", object{"url": webhooktest.Start(t).URL}).JSON()

	p.AddMember(models.Member).Do(http.MethodGet, p.API+"/webhooks", nil).Want(http.StatusForbidden)
	p.CI.Do(http.MethodPost, api+replay, nil).Want(http.StatusForbidden)
	other.Owner.Do(http.MethodDelete, other.API+api[len(p.API):], nil).Want(http.StatusNotFound)
	other.Owner.Do(http.MethodPost, fmt.Sprint(other.API, "/webhooks/", own["id"], replay), nil).Want(http.StatusNotFound)
	p.Owner.Do(http.MethodDelete, api, nil).Want(http.StatusNoContent)
}
