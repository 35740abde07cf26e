package github_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/outside/github"
	"flakeward/internal/server/delivery"
	"flakeward/internal/test/kit/githubtest"
	"flakeward/internal/test/kit/servicetest"
)

var (
	client     = github.New(servicetest.Client())
	commit     = strings.Repeat("a", 40)
	everywhere = delivery.Surfaces{Check: true, Comment: true, Description: true}
)

func report(status delivery.GateStatus) delivery.CommitReport {
	tricky := []delivery.Line{{Text: servicetest.TrickyName, URL: "https://app.example/t/1"}}
	return delivery.CommitReport{
		Project: "shop", Commit: commit, Status: status, URL: "https://app.example/runs", PullRequests: []int{7},
		MissingJobs: []string{servicetest.TrickyName},
		Runs: []delivery.RunReport{{
			Number: 42, URL: "https://app.example/runs/42", Job: servicetest.TrickyName, Verdict: servicetest.TrickyName,
			Counts:          delivery.Counts{Passed: 48, Failed: 2, Flaky: 1, Quarantined: 2, Critical: 1},
			CoveredFailures: tricky, CriticalRetries: tricky,
		}},
	}
}

func withPull(t *testing.T, description string) *githubtest.Server {
	fake := githubtest.Start(t)
	fake.SetPull(7, commit, description)
	return fake
}

func publish(t *testing.T, account delivery.Account, report delivery.CommitReport) {
	t.Helper()
	require.NoError(t, client.Publish(t.Context(), account, report, everywhere))
}

func TestPublishSortsFailuresAndRepeatsNothing(t *testing.T) {
	fake := withPull(t, "")
	call := func(a delivery.Account) error {
		return client.Publish(t.Context(), a, report(delivery.GateFailed), everywhere)
	}

	servicetest.SortsFailures(t, fake.Server, fake.Personal(), call)
	fake.UseSecondaryLimit()
	servicetest.SortsFailures(t, fake.Server, fake.Personal(), call)

	require.Len(t, fake.Statuses(), 1)
	assert.Equal(t, "failure", fake.Statuses()[0].State)
	assert.Equal(t, "48 passed · 1 flaky · 2 quarantined ❗ 1 critical passed on retry", fake.Statuses()[0].Description)
	assert.Len(t, fake.Comments(), 1)
}

func TestAnUnknownPullRequestLeavesAnothersFailureWorthRetrying(t *testing.T) {
	fake := withPull(t, "")
	ctx, giveUp := context.WithCancel(t.Context())
	stalled := fake.StallNext(githubtest.RepoPath + "/pulls/7")
	go func() { <-stalled; giveUp() }()
	both := report(delivery.GateFailed)
	both.PullRequests = []int{8, 7}

	err := client.Publish(ctx, fake.Personal(), both, everywhere)
	require.Error(t, err)
	assert.False(t, delivery.IsPermanent(err), err)
	assert.True(t, delivery.IsPermanent(client.Publish(t.Context(), fake.Personal(), both, everywhere)))
	assert.Len(t, fake.Comments(), 1)
}

func TestUsersTextStaysPlain(t *testing.T) {
	fake := withPull(t, "")

	publish(t, fake.App(), report(delivery.GateFailed))

	comment := fake.Comments()[0].Body
	assert.True(t, strings.HasPrefix(comment, "<!-- flakeward:summary:shop -->\n> [!CAUTION]\n> Critical test passed only on retry"))
	assert.Contains(t, comment, servicetest.TrickyName)
	assert.Contains(t, fake.Description(7), "Critical test passed only on retry")
	for _, text := range []string{comment, fake.Description(7), fake.CheckRuns()[0].Output.Summary} {
		assert.Contains(t, text, "2 failed · 1 flaky · 2 quarantined failures covered")
		assert.NotRegexp(t, `@|#\d|<!channel|\[x]`, servicetest.LiveMarkdown(text))
	}
}

func TestGreenCheckIsReplacedWhenTheGateReopens(t *testing.T) {
	fake := withPull(t, "")

	for _, status := range []delivery.GateStatus{delivery.GatePending, delivery.GatePassed, delivery.GatePassed, delivery.GatePending} {
		publish(t, fake.App(), report(status))
		fake.ExpireAppTokens()
	}

	runs := fake.CheckRuns()
	require.Len(t, runs, 2)
	assert.Equal(t, "success", runs[0].Conclusion)
	assert.Equal(t, "in_progress", runs[1].Status)
	assert.Len(t, fake.Comments(), 1)
}

func TestAppWithWrongCredentialsIsRefusedForGood(t *testing.T) {
	fake := githubtest.Start(t)
	wrongID, wrongKey, wrongRepository := fake.App(), fake.App(), fake.App()
	wrongID.User, wrongKey.Secret, wrongRepository.Target = "1", "not a key", "acme/other"

	for _, account := range []delivery.Account{wrongID, wrongKey, wrongRepository} {
		assert.True(t, delivery.IsPermanent(client.Check(t.Context(), account)))
	}
	assert.NoError(t, client.Check(t.Context(), fake.App()))
}

func TestOwnCommentIsFoundOnALaterPage(t *testing.T) {
	fake := withPull(t, "")
	const pasted = "<!-- flakeward:summary:shop -->\nnot yours"
	for range 150 {
		fake.AddComment(7, pasted)
	}
	unnumbered := report(delivery.GateFailed)
	unnumbered.PullRequests = nil

	publish(t, fake.Personal(), report(delivery.GatePassed))
	publish(t, fake.Personal(), unnumbered)

	require.Len(t, fake.Comments(), 151)
	assert.Equal(t, pasted, fake.Comments()[0].Body)
	assert.Contains(t, fake.Comments()[150].Body, "gate failed")
}

func TestOlderCommitLeavesThePullRequestAlone(t *testing.T) {
	fake := githubtest.Start(t)
	fake.SetPull(7, strings.Repeat("b", 40), "Mine")

	publish(t, fake.Personal(), report(delivery.GatePassed))

	assert.Len(t, fake.Statuses(), 1)
	assert.Empty(t, fake.Comments())
	assert.Equal(t, "Mine", fake.Description(7))
}

func TestDescriptionKeepsTheAuthorsText(t *testing.T) {
	const start, end = "<!-- flakeward:start:shop -->", "<!-- flakeward:end:shop -->"
	after := func(description string) string {
		fake := withPull(t, description)
		publish(t, fake.Personal(), report(delivery.GatePassed))
		return fake.Description(7)
	}
	section := after("")

	assert.Equal(t, "Mine\n\n"+section, after("Mine"))
	assert.Equal(t, "Above\r\n"+section+"\r\nBelow", after("Above\r\n"+start+"\r\nold\r\n"+end+"\r\nBelow"))
	for _, untouched := range []string{start + " mine", end + " mine " + start, section + section, strings.Repeat("x", 65_500)} {
		assert.Equal(t, untouched, after(untouched))
	}
}

func TestHugeReportFitsEveryLimit(t *testing.T) {
	fake := withPull(t, "")
	huge := report(delivery.GateFailed)
	huge.Runs[0].Failures = slices.Repeat([]delivery.Line{{Text: strings.Repeat("😀", 2000), URL: huge.URL}}, 500)
	huge.Runs = slices.Repeat(huge.Runs, 200)

	publish(t, fake.App(), huge)
	publish(t, fake.Personal(), huge)

	assert.Contains(t, fake.CheckRuns()[0].Output.Summary, "See the rest in Flakeward")
}
