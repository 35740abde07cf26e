package recipe_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

// nodeAgent has a project whose test "wobbles" fails and is quarantined. Its npm ci needs no network.
func nodeAgent(t *testing.T) *agent {
	a := newAgent(t, "node-test")
	a.Write(sampleOf(t, "node-test"))
	a.Write(runnertest.Files{
		"package.json":      `{"name": "shop", "scripts": {"test": "node --test"}}`,
		"package-lock.json": `{"name": "shop", "lockfileVersion": 3, "packages": {"": {"name": "shop"}}}`,
	})
	require.NoError(t, os.RemoveAll(filepath.Join(a.Root, "node_modules")))
	a.Setenv("WOBBLE=1", "npm_config_audit=false")
	a.Quarantine(wobbling(t, a.Run("node", "--test").Fails()))
	a.forget()
	return a
}

func TestPipelinesGoFromInstallToVerdict(t *testing.T) {
	t.Parallel()
	secrets := contexts{"secrets.FLAKEWARD_TOKEN": "token"}
	for system, run := range map[string]func(*agent, string) runnertest.Outcome{
		"github":  func(a *agent, text string) runnertest.Outcome { return a.gitHub(text, secrets) },
		"gitlab":  (*agent).gitLab,
		"jenkins": (*agent).jenkins,
		"shell":   func(a *agent, text string) runnertest.Outcome { return a.Bare("sh", "-ec", text) },
	} {
		t.Run(system, func(t *testing.T) {
			a := nodeAgent(t)
			text := pipeline(t, a.url, system, "node-test")
			assert.Len(t, run(a, text).Passes(runnertest.Forgiven).Run.Results, 2)
			a.Quarantine()
			assert.Len(t, run(a, text).Fails("0 rules").Run.Results, 2)
		})
	}
}

func TestActionNamesTheMatrixEntryAndRidesOutAnOutage(t *testing.T) {
	t.Parallel()
	a := nodeAgent(t)
	workflow := a.here(docsBlock(t, "./.github/actions/setup"))
	workflow = strings.Replace(workflow, "npx jest --shard=${{ matrix.shard }}/2", "node --test", 1)
	values := contexts{"secrets.FLAKEWARD_TOKEN": "token", "toJSON(matrix)": "{\n  \"node\": 20,\n  \"shard\": 2\n}"}
	a.Setenv("FLAKEWARD_SHARD=2/2")

	a.away.Store(true)
	a.gitHub(workflow, values).Fails("::error::Flakeward could not be installed")
	a.away.Store(false)
	assert.Equal(t, "node=20, shard=*", a.gitHub(workflow, values).IsForgiven().Run.Leg)
	a.away.Store(true)
	a.gitHub(workflow, values).Passes("Judging by the rules cached", runnertest.Forgiven)
}

func TestGitLabRidesOutAnOutage(t *testing.T) {
	t.Parallel()
	a := nodeAgent(t)
	text := strings.Replace(a.here(docsBlock(t, "FLAKEWARD_RULES_CACHE")), "go test ./...", "node --test", 1)
	a.gitLab(text).Passes(runnertest.Forgiven)
	a.away.Store(true)
	a.gitLab(text).Passes("Using the cached client", "Judging by the rules cached", runnertest.Forgiven)
}

func TestGitLabGateJobAsksAboutTheHeadAndNotTheTemporaryMerge(t *testing.T) {
	t.Parallel()
	a := nodeAgent(t)
	red, green := strings.Repeat("a", 40), strings.Repeat("b", 40)
	a.routes.GET("/api/v1/projects/:project/gate", func(c echo.Context) error {
		status := map[string]string{red: "failed", green: "passed"}[c.QueryParam("commit")]
		return c.JSON(http.StatusOK, map[string]string{"status": status})
	})
	job := strings.Replace(a.here(docsBlock(t, "stage: .post")), "gate:", "test:", 1)

	a.Setenv("CI_COMMIT_SHA="+green, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA="+red)
	assert.Equal(t, 1, a.gitLab(job).Code)
	a.Setenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=")
	a.gitLab(job).Passes()
}

func TestForksRunReachesTheServerThroughTheTrustedWorkflow(t *testing.T) {
	t.Parallel()
	a := nodeAgent(t)
	a.routes.GET("/rules/YOUR_LINK", func(c echo.Context) error { return c.Redirect(http.StatusFound, "/api/v1/projects/-/rules") })
	a.routes.GET("/repos/acme/shop/pulls", func(c echo.Context) error {
		assert.Equal(t, "stranger:$(main)", c.QueryParam("head"))
		return c.String(http.StatusOK, `[{"number": 6, "head": {"sha": "other"}}, {"number": 7, "head": {"sha": "f00d"}, "base": {"ref": "main"}}]`)
	})

	fork := a.gitHub(a.here(docsBlock(t, "upload-artifact")), contexts{"secrets.FLAKEWARD_TOKEN": ""})
	assert.Empty(t, fork.Passes(runnertest.Forgiven, "saved for a trusted job").Run.Results)
	require.NoError(t, os.CopyFS(filepath.Join(a.temp, ".flakeward"), os.DirFS(filepath.Join(a.Root, ".flakeward"))))

	a.Write(runnertest.Files{"event.json": `{"workflow_run": {"id": 812, "event": "pull_request", "name": "CI", "head_sha": "f00d"}}`})
	a.Setenv("GITHUB_EVENT_NAME=workflow_run", "GITHUB_EVENT_PATH=event.json", "GITHUB_API_URL="+a.url, "GITHUB_REPOSITORY=acme/shop")
	uploaded := a.gitHub(a.here(docsBlock(t, "download-artifact")), contexts{
		"secrets.FLAKEWARD_TOKEN": "token", "github.token": "github",
		"github.event.workflow_run.head_repository.owner.login": "stranger",
		"github.event.workflow_run.head_branch":                 "$(main)",
		"github.event.workflow_run.head_sha":                    "f00d",
	}).Says("Run #1").Run

	assert.Equal(t, verdict.Place{TargetBranch: "main", Pipeline: "CI", Job: "test"}, uploaded.Place)
	assert.Equal(t, []any{true, "f00d", "812", 7}, []any{uploaded.Untrusted, uploaded.Commit, uploaded.Build, uploaded.PullRequest})
	assert.Len(t, uploaded.Results, 2)
	assert.Nil(t, uploaded.Verdict)
}
