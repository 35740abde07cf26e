package integrations_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/internal/test/kit/gitlabtest"
	"flakeward/internal/test/kit/integrationtest"
	"flakeward/internal/test/kit/jiratest"
	"flakeward/internal/test/kit/servicetest"
	"flakeward/internal/test/kit/slacktest"
	"flakeward/internal/test/kit/webhooktest"
	"flakeward/models"
)

func TestConnectTestAndRemoveSlack(t *testing.T) {
	t.Parallel()
	p := integrationtest.Start(t)
	slack, browser, page := slacktest.Start(t), p.Owner.Browser(), p.Page+"/settings/integrations"
	form := url.Values{"url": {slack.Bot().URL}, "secret": {slacktest.Token}, "branches": {"main, next"}, "run_messages": {"all"}, "enabled": {"true"}}

	refused := browser.Post(page+"/slack", form).Want(http.StatusUnprocessableEntity)
	assert.Equal(t, "channel", refused.Find("[aria-invalid]").AttrOr("name", ""))
	assert.Equal(t, "main, next", refused.Find("[name=branches]").AttrOr("value", ""))
	assert.NotContains(t, refused.Body, slacktest.Token)

	form.Set("channel", "elsewhere")
	browser.Post(page+"/slack", form).Want(http.StatusSeeOther)
	browser.Post(page+"/slack/test", nil).Want(http.StatusSeeOther)
	assert.Regexp(t, "Failing.*channel_not_found", browser.Get(page).Text("#integration-slack"))

	form.Set("channel", "builds")
	form.Del("secret")
	browser.Post(page+"/slack", form).Want(http.StatusSeeOther)
	browser.Post(page+"/slack/test", nil).Want(http.StatusSeeOther)
	assert.Contains(t, browser.Get(page).Text("#integration-slack"), "Working")
	assert.Len(t, slack.Messages(), 1)

	member := p.AddMember(models.Member).Browser()
	states := member.Get(page).Want(http.StatusOK)
	assert.Regexp(t, "Slack.*Working", states.Text(".integration"))
	assert.NotContains(t, states.Body, "builds")
	assert.Zero(t, states.Find(".integration .button").Length())
	member.Get(page + "/slack").Want(http.StatusForbidden)

	browser.Get(page + "/slack/remove").Want(http.StatusOK)
	browser.Post(page+"/slack/remove", nil).Want(http.StatusSeeOther)
	assert.Contains(t, browser.Get(page).Text("#integration-slack"), "Connect")
	browser.Get(page + "/teams").Want(http.StatusNotFound)
}

func TestAddWebhookAndReplayFromItsLog(t *testing.T) {
	t.Parallel()
	p := integrationtest.Start(t)
	receiver, browser, page := webhooktest.Start(t), p.Owner.Browser(), p.Page+"/settings/integrations"

	added := browser.Post(page+"/webhook", url.Values{"url": {receiver.URL}, "events": {"run.finished"}, "enabled": {"true"}})
	receiver.Trust(added.Want(http.StatusOK).Text(".copy-box pre"))
	p.Upload(kit.Outcomes{"a": "P"})
	require.NoError(t, p.Deliver())

	log := browser.Get(browser.Get(page).Find(`a[href$="/deliveries"]`).AttrOr("href", ""))
	assert.Regexp(t, "Run #1.*Delivered", log.Text("tbody"))
	browser.Post(log.Find(`form[action$="/replay"]`).AttrOr("action", ""), nil).Want(http.StatusSeeOther)
	require.NoError(t, p.Deliver())
	assert.Len(t, receiver.Events(), 2)
}

func TestTicketDialog(t *testing.T) {
	t.Parallel()
	p := integrationtest.Start(t)
	p.Upload(kit.Outcomes{"a": "F"})
	dialog := p.Page + strings.TrimPrefix(p.Quarantine("a"), p.API) + "/ticket"
	browser := p.AddMember(models.Member).Browser()
	assert.Contains(t, browser.Get(dialog).Text("main"), "No tracker is connected")
	p.Jira().SetIssues(jiratest.Issue{Key: "QA-1", Category: "new", Summary: servicetest.TrickyName})

	refused := browser.Post(dialog, url.Values{"choice": {"link"}, "reference": {"QA-7"}}).Want(http.StatusUnprocessableEntity)
	assert.Equal(t, "QA-7", refused.Find("[aria-invalid]").AttrOr("value", ""))

	browser.Post(dialog, url.Values{"choice": {"link"}, "reference": {"QA-1"}}).Want(http.StatusSeeOther)
	assert.Contains(t, browser.Get(dialog).Text(".facts"), "QA-1 "+servicetest.TrickyName)
	assert.Contains(t, browser.Get(p.Page+"/controls").Text("table"), "QA-1")

	browser.Post(dialog, url.Values{"choice": {"jira"}}).Want(http.StatusSeeOther)
	assert.Contains(t, browser.Get(dialog).Text(".facts"), "QA-2")

	browser.Post(dialog, url.Values{"choice": {"unlink"}}).Want(http.StatusSeeOther)
	assert.Empty(t, browser.Get(dialog).Text(".facts"))
}

func TestConnectGitLabAndReplayFromItsLog(t *testing.T) {
	t.Parallel()
	p := integrationtest.Start(t)
	fake, browser, page, commit := gitlabtest.Start(t), p.Owner.Browser(), p.Page+"/settings/integrations", strings.Repeat("a", 40)
	form := url.Values{"url": {fake.Site()}, "repository": {"shop"}, "secret": {gitlabtest.Token}, "check": {"true"}, "enabled": {"true"}}

	refused := browser.Post(page+"/gitlab", form).Want(http.StatusUnprocessableEntity)
	assert.Equal(t, "repository", refused.Find("[aria-invalid]").AttrOr("name", ""))
	form.Set("repository", fake.Site()+"/"+gitlabtest.Project+"/-/pipelines")
	browser.Post(page+"/gitlab", form).Want(http.StatusSeeOther)
	browser.Post(page+"/gitlab/test", nil).Want(http.StatusSeeOther)
	assert.Regexp(t, "Working.* · acme/web/shop · commit status", browser.Get(page).Text("#integration-gitlab"))

	fake.AddPipeline(gitlabtest.Pipeline{SHA: commit, Ref: "main", Tests: "success"})
	p.Upload(kit.Outcomes{"a": "F"}, kit.OnCommit(commit))
	require.NoError(t, p.Deliver())
	fake.AddPipeline(gitlabtest.Pipeline{SHA: commit, Ref: "main", Tests: "success"})
	log := browser.Get(page + "/gitlab/deliveries")
	assert.Regexp(t, "Commit aaaaaaa.*Delivered", log.Text("tbody"))
	browser.Post(log.Find(`form[action$="/replay"]`).AttrOr("action", ""), nil).Want(http.StatusSeeOther)
	require.NoError(t, p.Deliver())
	assert.Equal(t, []string{"failed", "failed"}, fake.Results())
}
