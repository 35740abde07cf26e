package integration_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/internal/test/kit/gitlabtest"
	"flakeward/models"
)

type gitLabJob = gitlabtest.Job

// later lets five minutes pass with no upload, and returns the pipelines' results.
func (g onGitLab) later() []string {
	g.t.Helper()
	g.Server.Clock.Advance(5 * time.Minute)
	require.NoError(g.t, g.Server.Integrations.RefreshPendingGates(g.t.Context()))
	require.NoError(g.t, g.Deliver())
	return g.fake.Results()
}

func (g onGitLab) require(jobs ...string) {
	g.Owner.Must(http.MethodPatch, g.API, object{"required_jobs": jobs})
}

func TestGitLabPipelineEndsWhenAFailureSkipsARequiredJob(t *testing.T) {
	g := startGitLab(t)
	g.require("unit", "e2e")
	id := g.fake.AddPipeline(requestPipeline("head", commit))
	set := func(name, state string) { g.fake.SetJob(gitLabJob{Pipeline: id, Name: name, State: state}) }
	set("lint", "failed")
	set("build", "running")
	g.report("P", onPull, kit.InJob("unit"))
	assert.Equal(t, "running", last(g.fake.Statuses(id)).State, "a job that runs may yet report")

	set("build", "success")
	set("e2e", "skipped")
	set("flakeward/other", "running")
	g.later()
	assert.Equal(t, "canceled", last(g.fake.Statuses(id)).State, "another project's gate is not waited for")
	set("flakeward/other", "success")
	assert.Equal(t, []string{"failed"}, g.later())
	assert.Len(t, g.fake.Statuses(id), 1)

	set("lint", "success")
	assert.Equal(t, []string{"canceled"}, g.later(), "a retry does not pass without the required job")
	set("e2e", "running")
	g.announce(onPull, kit.InBuild("1", 1), kit.InJob("e2e"))
	assert.Equal(t, "running", last(g.fake.Statuses(id)).State)
	set("e2e", "success")
	assert.Equal(t, []string{"success"}, g.report("P", onPull, kit.InBuild("1", 1), kit.InJob("e2e")))
}

func TestGitLabPipelineThatCouldPassWaitsAndIsAskedLessAndLess(t *testing.T) {
	g := startGitLab(t)
	g.require("unit", "e2e")
	id := g.fake.AddPipeline(branchPipeline("success"))
	g.fake.SetJob(gitLabJob{Pipeline: id, Name: "audit", State: "failed", AllowFailure: true})
	g.report("P", onPull, kit.InJob("unit"))

	for range 24 {
		require.Equal(t, []string{"running"}, g.later())
	}

	var sent models.Delivery
	require.NoError(t, g.Server.DB().Take(&sent).Error)
	assert.Equal(t, 11, sent.Attempts, "at once, and after 5, 10, 15, 20, 30, 40, 55, 70, 90 and 115 minutes")
	assert.Equal(t, 2*time.Hour, g.Server.Clock.Advance(0).Sub(sent.QueuedAt).Round(time.Minute), "the watch does not prolong itself")
}

func TestGitLabRetryInAnOlderPipelineOfTheRefMendsIt(t *testing.T) {
	g := startGitLab(t)
	older := g.fake.AddPipeline(branchPipeline("failed"))
	g.report("F", onPull, kit.InBuild("1", 1))
	nightly := branchPipeline("success")
	nightly.Source = "schedule"
	g.fake.AddPipeline(nightly)

	g.fake.SetJob(gitLabJob{Pipeline: older, Name: "test", State: "running"})
	g.announce(onPull, kit.InBuild("1", 2))
	g.fake.SetJob(gitLabJob{Pipeline: older, Name: "test", State: "success"})

	assert.Equal(t, []string{"success", "success"}, g.report("P", onPull, kit.InBuild("1", 2)))
}

func TestGitLabOlderPipelineThatStillRunsCannotPassAFailedGate(t *testing.T) {
	g := startGitLab(t)
	older := g.fake.AddPipeline(branchPipeline("running"))
	g.report("P", onPull, kit.InJob("unit"))
	g.fake.AddPipeline(branchPipeline("success"))

	g.report("F", onPull, kit.InJob("e2e"))
	g.fake.SetJob(gitLabJob{Pipeline: older, Name: "test", State: "success"})

	assert.Equal(t, []string{"failed", "failed"}, g.fake.Results())
}

func TestGitLabMergedResultsOfLongAgoStillEnd(t *testing.T) {
	g := startGitLab(t)
	g.fake.AddPipeline(requestPipeline("merge", fmt.Sprintf("%040d", 0), target, commit))
	g.report("P", onPull, kit.InBuild("1", 1), kit.AsShard(1, 2))
	g.push(commit, newer)
	for i := range 12 {
		g.fake.AddPipeline(requestPipeline("merge", fmt.Sprintf("%040d", i+1), target, newer))
	}

	assert.Equal(t, "success", g.report("P", onPull, kit.InBuild("1", 1), kit.AsShard(2, 2))[0])
}

func TestGitLabStatusIsRetriedAfterABadRequestThatIsGitLabsOwnFailure(t *testing.T) {
	g := startGitLab(t)
	g.fake.AddPipeline(branchPipeline("success"))
	g.report("P", onPull, kit.InJob("unit"))
	g.fake.TimeOutOnce()
	g.Upload(outcomes{"a": "F"}, onPull, kit.InJob("e2e"))

	require.ErrorContains(t, g.Deliver(), "statement timeout")
	require.NoError(t, g.Deliver())

	assert.Equal(t, []string{"failed"}, g.fake.Results())
}

func TestGateIsRetriedSoonAfterALongOutage(t *testing.T) {
	g := startGitLab(t)
	g.Upload(outcomes{"a": "F"}, onPull)
	pauseAfter := func(elapsed time.Duration) time.Duration {
		g.Server.Clock.Advance(elapsed)
		var snooze *river.JobSnoozeError
		require.ErrorAs(t, g.Deliver(), &snooze)
		return snooze.Duration.Round(time.Minute)
	}

	assert.NotErrorIs(t, g.Deliver(), &river.JobSnoozeError{}, "the queue's first pauses are shorter")
	assert.Equal(t, 5*time.Minute, pauseAfter(time.Hour))
	assert.Equal(t, 15*time.Minute, pauseAfter(2*time.Hour))
	g.Server.Clock.Advance(72 * time.Hour)
	assert.NoError(t, g.Deliver(), "it is given up")
}
