package integration_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/wire"
	"flakeward/internal/test/kit"
	"flakeward/internal/test/kit/gitlabtest"
	"flakeward/internal/test/kit/integrationtest"
	"flakeward/models"
)

type pipeline = gitlabtest.Pipeline

var (
	newer  = strings.Repeat("b", 40)
	target = strings.Repeat("c", 40)
)

// onGitLab is a project with merge request 7, whose head is commit.
type onGitLab struct {
	*integrationtest.Project
	fake *gitlabtest.Server
	t    *testing.T
}

func startGitLab(t *testing.T) onGitLab {
	t.Parallel()
	p := integrationtest.Start(t)
	g := onGitLab{p, p.GitLab(), t}
	g.push(commit)
	return g
}

func (g onGitLab) push(commits ...string) {
	g.fake.SetMergeRequest(gitlabtest.MergeRequest{Number: 7, Branch: "feature", Into: "main", Commits: commits})
}

// report uploads one test's attempts, and returns the pipelines' results after that.
func (g onGitLab) report(attempts string, changes ...func(*wire.Run)) []string {
	g.t.Helper()
	g.Upload(outcomes{"a": attempts}, changes...)
	require.NoError(g.t, g.Deliver())
	return g.fake.Results()
}

func (g onGitLab) announce(changes ...func(*wire.Run)) []string {
	g.t.Helper()
	g.CI.Must(http.MethodPost, g.API+"/runs/start", kit.NewRun(nil, changes...).Details)
	require.NoError(g.t, g.Deliver())
	return g.fake.Results()
}

func (g onGitLab) lastError() any { return g.Owner.Items(g.API + "/integrations")[0]["last_error"] }

func branchPipeline(tests string) pipeline {
	return pipeline{SHA: commit, Ref: "feature", Tests: tests}
}

func requestPipeline(kind, sha string, parents ...string) pipeline {
	return pipeline{SHA: sha, Ref: "refs/merge-requests/7/" + kind, Source: "merge_request_event", Request: 7, Parents: parents, Tests: "success"}
}

func TestGitLabStatusFollowsTheGateThroughShardsAndRetries(t *testing.T) {
	g := startGitLab(t)
	id := g.fake.AddPipeline(requestPipeline("head", commit))
	first, retry := kit.InBuild("1", 1), kit.InBuild("1", 2)

	assert.Equal(t, []string{"running"}, g.report("P", onPull, first, kit.AsShard(1, 3)))
	assert.Equal(t, []string{"running"}, g.report("P", onPull, first, kit.AsShard(2, 3)))
	assert.Equal(t, []string{"failed"}, g.report("F", onPull, first, kit.AsShard(3, 3)))
	assert.Equal(t, []string{"failed"}, g.report("P", onPull, first, kit.InJob("unit")))
	assert.Equal(t, []string{"success"}, g.report("P", onPull, retry, kit.AsShard(3, 3)))
	assert.Equal(t, []string{"running"}, g.announce(onPull, first, kit.InJob("e2e")))
	g.Server.Clock.Advance(3 * time.Hour)
	g.Server.RunJobs()
	require.NoError(t, g.Deliver())
	assert.Equal(t, []string{"failed"}, g.fake.Results(), "the run timed out")

	status := last(g.fake.Statuses(id))
	assert.Equal(t, "flakeward/"+g.Slug, status.Name)
	assert.Contains(t, status.TargetURL, commit)
	assert.Empty(t, g.lastError())
}

func TestGitLabStatusReachesEveryPipelineThatAMergeCouldGoBy(t *testing.T) {
	g := startGitLab(t)
	g.fake.BeOld()
	ofEarlierPush := requestPipeline("merge", strings.Repeat("1", 40), target, newer)
	g.fake.AddPipeline(ofEarlierPush)
	g.fake.AddPipeline(branchPipeline("success"))
	g.fake.AddPipeline(requestPipeline("head", commit))
	g.fake.AddPipeline(requestPipeline("merge", strings.Repeat("2", 40), target, commit))
	g.fake.AddPipeline(pipeline{SHA: commit, Ref: "feature", Source: "parent_pipeline", Tests: "success"})
	g.fake.AddPipeline(pipeline{SHA: commit, Ref: "feature", Source: "security_orchestration_policy", Tests: "success"})

	results := g.report("F", kit.OnCommit(commit), kit.OnBranch("feature"))

	assert.Equal(t, []string{"success", "failed", "failed", "failed", "success", "success"}, results)
}

func TestGitLabStatusNeverMakesAPipelinePass(t *testing.T) {
	for name, p := range map[string]pipeline{
		"another job failed": requestPipeline("merge", strings.Repeat("1", 40), target, commit),
		"no job was made":    {SHA: commit, Ref: "feature", Empty: "failed"},
		"it was skipped":     {SHA: commit, Ref: "feature", Empty: "skipped"},
		"it is a fork's":     {SHA: commit, Ref: "feature", InFork: true, Tests: "failed"},
	} {
		t.Run(name, func(t *testing.T) {
			g := startGitLab(t)
			g.fake.BeOld()
			if p.Tests != "" {
				p.Tests = "failed"
			}
			g.fake.AddPipeline(pipeline{SHA: commit, Ref: "other", Tests: "failed"})
			g.fake.AddPipeline(p)
			before := g.fake.Results()

			assert.Equal(t, before, g.report("P", onPull))
			assert.Len(t, g.fake.Notes(gitlabtest.Bot), 1)
		})
	}
}

func TestGitLabStatusWaitsForAnOutsideCIToMakeAPipeline(t *testing.T) {
	g := startGitLab(t)
	g.Upload(outcomes{"a": "F"}, onPull)

	require.ErrorContains(t, g.Deliver(), "no pipeline for this commit")
	assert.Empty(t, g.fake.Results())
	assert.Len(t, g.fake.Notes(gitlabtest.Bot), 1)

	g.fake.AddPipeline(pipeline{SHA: commit, Ref: "feature", Source: "external", Tests: "success"})
	require.NoError(t, g.Deliver())
	assert.Equal(t, []string{"failed"}, g.fake.Results())
}

func TestGitLabForkGetsOnlyTheComment(t *testing.T) {
	g := startGitLab(t)
	inFork := requestPipeline("head", commit)
	inFork.InFork = true
	g.fake.AddPipeline(inFork)

	assert.Equal(t, []string{"success"}, g.report("F", onPull))
	assert.Contains(t, last(g.fake.Notes(gitlabtest.Bot)).Body, "gate failed")
	assert.Empty(t, g.lastError())
}

func TestGitLabMergeTrainHasAGateOfItsOwn(t *testing.T) {
	g := startGitLab(t)
	train := strings.Repeat("2", 40)
	g.fake.AddPipeline(requestPipeline("merge", strings.Repeat("1", 40), target, commit))
	g.report("P", onPull)
	g.fake.AddPipeline(requestPipeline("train", train, target, commit))

	assert.Equal(t, []string{"success", "failed"}, g.report("F", onPull, kit.OnCommit(train)))
	assert.Contains(t, last(g.fake.Notes(gitlabtest.Bot)).Body, "gate passed")
	assert.Equal(t, []string{"success", "failed"}, g.report("P", onPull, kit.InJob("unit")))
}

func TestGitLabOlderCommitEndsItsOwnPipelineAndLeavesTheNewerAlone(t *testing.T) {
	g := startGitLab(t)
	g.fake.AddPipeline(requestPipeline("merge", strings.Repeat("1", 40), target, commit))
	g.report("P", onPull, kit.InBuild("1", 1), kit.AsShard(1, 2))
	g.push(newer) // A forced push.
	g.fake.AddPipeline(requestPipeline("merge", strings.Repeat("2", 40), target, newer))
	assert.Equal(t, []string{"running", "failed"}, g.report("F", onPull, kit.OnCommit(newer)))

	assert.Equal(t, []string{"success", "failed"}, g.report("P", onPull, kit.InBuild("1", 1), kit.AsShard(2, 2)))
	require.Len(t, g.fake.Notes(gitlabtest.Bot), 1)
	assert.Contains(t, g.fake.Notes(gitlabtest.Bot)[0].Body, "gate failed for "+newer[:7])
}

func TestGitLabPipelinesThatAreOverAreNotReopened(t *testing.T) {
	g := startGitLab(t)
	g.fake.AddPipeline(branchPipeline("success"))
	g.report("P", onPull, kit.InBuild("1", 1))
	g.fake.AddPipeline(branchPipeline("success"))
	assert.Equal(t, []string{"success", "running"}, g.report("P", onPull, kit.InBuild("2", 1), kit.AsShard(1, 2)))

	g.fake.Cancel(g.fake.AddPipeline(branchPipeline("running")))
	third := g.fake.AddPipeline(branchPipeline("running"))
	g.announce(onPull, kit.InBuild("4", 1), kit.InJob("e2e"))
	g.fake.Cancel(third)

	assert.Equal(t, []string{"success", "failed", "canceled", "canceled"}, g.report("F", onPull, kit.InBuild("2", 1), kit.AsShard(2, 2)))
	assert.Len(t, g.fake.Statuses(third), 1)
}

func TestGitLabRefusalOfOnePipelineHoldsUpNothingElse(t *testing.T) {
	g := startGitLab(t)
	g.fake.AddPipeline(requestPipeline("head", commit))
	g.fake.AddPipeline(pipeline{SHA: commit, Ref: "main", Tests: "success"})
	g.fake.AddPipeline(branchPipeline("success"))
	g.fake.Protect("main")
	g.fake.ConflictOnce()
	g.Upload(outcomes{"a": "F"}, onPull)

	require.ErrorContains(t, g.Deliver(), "409", "the conflict is retried, although another refusal is final")
	assert.Equal(t, []string{"failed", "success", "success"}, g.fake.Results())
	require.NoError(t, g.Deliver())
	assert.Equal(t, []string{"failed", "success", "failed"}, g.fake.Results())
	assert.Contains(t, g.lastError(), "to set a status on main the token needs")

	g.fake.Protect("")
	g.Set(models.GitLab, object{})
	require.NoError(t, g.Deliver())
	assert.Equal(t, []string{"failed", "failed", "failed"}, g.fake.Results())
}

func TestGitLabShardsTogetherGiveOneComment(t *testing.T) {
	g := startGitLab(t)
	g.fake.AddPipeline(requestPipeline("head", commit))
	g.Server.StartDelivery()

	var shards sync.WaitGroup
	for i := range 4 {
		shards.Go(func() {
			g.Upload(outcomes{string(rune('a' + i)): "P"}, onPull, kit.InBuild("1", 1), kit.AsShard(i+1, 4))
		})
	}
	shards.Wait()
	g.AwaitDeliveries()

	assert.Equal(t, []string{"success"}, g.fake.Results())
	require.Len(t, g.fake.Notes(gitlabtest.Bot), 1)
	assert.Contains(t, g.fake.Notes(gitlabtest.Bot)[0].Body, "4 passed")
}
