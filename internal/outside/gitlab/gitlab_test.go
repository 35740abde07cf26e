package gitlab_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/outside/gitlab"
	"flakeward/internal/server/delivery"
	"flakeward/internal/test/kit/gitlabtest"
	"flakeward/internal/test/kit/servicetest"
)

// hostile would run commands, notify and link if it were not escaped.
const hostile = "/approve\n/merge\n```\n/close\n``\r`\n/lock\n@all #1 !1 ~bug %v1 &1 $1 QA-1 :tada: https://x.example **b**"

var (
	client = gitlab.New(servicetest.Client())
	commit = strings.Repeat("a", 40)
)

func TestPublishSortsFailuresRepeatsNothingAndKeepsTextAsText(t *testing.T) {
	fake := gitlabtest.Start(t)
	fake.SetMergeRequest(gitlabtest.MergeRequest{Number: 7, Commits: []string{commit}})
	pipeline := fake.AddPipeline(gitlabtest.Pipeline{SHA: commit, Ref: "feature", Tests: "success"})
	lines := []delivery.Line{{Text: hostile, Detail: hostile, URL: "https://app.example/t/1"}}
	report := delivery.CommitReport{
		Project: "shop", Commit: commit, Status: delivery.GateFailed, URL: "https://app.example/" + strings.Repeat("x", 255),
		MissingJobs: []string{hostile}, SkippedJobs: []string{hostile}, Verified: lines,
		Runs: []delivery.RunReport{{
			Number: 42, Job: hostile, Verdict: hostile, Failures: lines, CriticalRetries: lines,
			Counts: delivery.Counts{Passed: 48, Failed: 1, Flaky: 1, Critical: 1},
		}},
	}
	publish := func(a delivery.Account) error {
		return client.Publish(t.Context(), a, report, delivery.Surfaces{Check: true, Comment: true})
	}

	servicetest.SortsFailures(t, fake.Server, fake.Account(), publish)
	fake.OmitRetryAfter()
	servicetest.SortsFailures(t, fake.Server, fake.Account(), publish)

	require.Len(t, fake.Statuses(pipeline), 1)
	assert.Equal(t, "48 passed · 1 failed · 1 flaky ❗ 1 critical passed on retry", fake.Statuses(pipeline)[0].Description)
	require.Len(t, fake.Notes(gitlabtest.Bot), 1)
	assert.Empty(t, fake.QuickActions())
	assert.NotRegexp(t, `@all|[#!]1|~bug|%v1|x\.example`, servicetest.LiveMarkdown(fake.Notes(gitlabtest.Bot)[0].Body))
}

func TestNewIssueKeepsTextAsText(t *testing.T) {
	fake := gitlabtest.Start(t)
	for _, title := range []string{hostile, strings.Repeat("@é", 300)} {
		_, err := client.CreateTicket(t.Context(), fake.Account(), delivery.TicketDraft{Title: title, Intro: "Intro", Evidence: "x\n``\r`\n@all\n" + title})
		require.NoError(t, err)
	}

	assert.Empty(t, fake.QuickActions())
	for _, issue := range fake.Issues() {
		assert.NotRegexp(t, `@[aé]|[#!&$]1|~bug|%v1|QA-1|:tada|://x`, issue.Title+servicetest.LiveMarkdown(issue.Description))
	}
	ticket, err := client.Ticket(t.Context(), fake.Account(), gitlabtest.Project+"#1")
	require.NoError(t, err)
	assert.Equal(t, delivery.OneLine(hostile), ticket.Title)
}

func TestTicketIDReadsWhatPeoplePaste(t *testing.T) {
	account := delivery.Account{URL: "https://git.example:8443/gitlab", Target: "acme/web/shop"}
	project := account.URL + "/acme/web/shop"
	panel := base64.StdEncoding.EncodeToString([]byte(`{"iid":"12","full_path":"acme/web/shop","id":9012}`))
	for _, reference := range []string{
		"12", "#12", "acme/web/shop#12", project + "/-/issues/12", project + "/-/issues/12/", project + "/-/issues/12#note_5",
		project + "/-/work_items/12?x=1", project + "/-/issues/12/designs/a.png", project + "/-/issues/incident/12", project + "/issues/12",
		account.URL + "/groups/acme/-/boards/3?show=" + panel,
	} {
		id, _ := client.TicketID(account, reference)
		assert.Equal(t, "acme/web/shop#12", id, reference)
	}
	for _, reference := range []string{"", "!12", "QA-12", "acme/../x#1", project, project + "/-/merge_requests/12", "https://github.example/acme/shop/issues/12"} {
		_, ok := client.TicketID(account, reference)
		assert.False(t, ok, reference)
	}
}

func TestClosedIssueIsDoneUnlessItSaysOtherwise(t *testing.T) {
	fake := gitlabtest.Start(t)
	stateOf := func(issue gitlabtest.Issue) delivery.TicketState {
		fake.SetIssues(issue)
		ticket, err := client.Ticket(t.Context(), fake.Account(), gitlabtest.Project+"#1")
		require.NoError(t, err)
		return ticket.State
	}
	for want, issues := range map[delivery.TicketState][]gitlabtest.Issue{
		delivery.TicketOpen: {{}, {Labels: []string{"wontfix"}}},
		delivery.TicketDone: {{Closed: true}, {Closed: true, Category: "done", Labels: []string{"cache invalid"}}},
		delivery.TicketDropped: {
			{Duplicate: true}, {Closed: true, Category: "CANCELED"}, {Closed: true, Category: "canceled"},
			{Closed: true, Labels: []string{"bug", "Won't Fix"}}, {Closed: true, Labels: []string{"closed::wont-do"}},
		},
	} {
		for _, issue := range issues {
			assert.Equal(t, want, stateOf(issue), "%+v", issue)
		}
	}
	fake.BeOld()
	assert.Equal(t, delivery.TicketDone, stateOf(gitlabtest.Issue{Closed: true}))
}
