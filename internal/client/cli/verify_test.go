package cli_test

import (
	"net/http"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/models"
)

// commit makes the workspace a clean checkout of main that tracks the files named.
func (w *workspace) commit(files ...string) {
	const script = `git init -qb main && git add -- "$@" && git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm change --allow-empty`
	cmd := exec.CommandContext(w.t.Context(), "sh", append([]string{"-c", script, "sh"}, files...)...)
	cmd.Dir = w.dir
	output, err := cmd.CombinedOutput()
	require.NoError(w.t, err, "%s", output)
}

// verifiable has recorded a run of the suite, and quarantined the test with the most awkward title until it passes 3 times.
func verifiable(t *testing.T, s *suite) (verify func(flags ...string) outcome, server site) {
	server = newSite(t)
	server.as(server.project.Owner, s.workspace).commit()
	server.project.Owner.Must(http.MethodPatch, server.project.API, kit.JSON{"release_after_passes": 3})
	s.run().expect(0)
	server.Clock.Advance(time.Hour)
	server.quarantine(s.name(quoted))
	s.plan(map[string]string{})
	return func(flags ...string) outcome {
		return s.flakeward(slices.Concat([]string{"verify", s.name(quoted)}, s.flags, flags, []string{"--"}, s.args)...)
	}, server
}

func TestVerifyCollectsThePassesThatRelease(t *testing.T) {
	forEachRunner(t, func(t *testing.T, s *suite) {
		verify, server := verifiable(t, s)
		verify().expect(0, "Passed 2 of 3", "Passes in a row: 3 of 3")
		assert.Equal(t, map[string]int{quoted: 3}, s.executions())

		server.RunJobs()
		released := server.project.Owner.Items(server.project.API + "/quarantines?state=released")
		require.Len(t, released, 1)
		assert.Equal(t, "passed_streak", released[0]["release_reason"])
	})
}

func TestVerifyCountsOnlyRealPasses(t *testing.T) {
	t.Parallel()
	s := newSuite(t, pytestRunner())
	verify, _ := verifiable(t, s)
	verify("--branch", "topic").expect(0, "3 passed", "count once the default branch has this commit")
	verify("--branch", "topic", "--dry-run", "--times", "2").expect(0, "nothing was recorded")
	s.flakeward("verify", s.name(quoted), "--", "true").expect(2, "could not be verified")
	s.flakeward("quarantines", "get", "tests/test_cart.py::TestCart::test_item["+quoted+"]").expect(0, "0 of 3")

	s.plan(map[string]string{quoted: "PPF"})
	verify().expect(1, "service returned 503", "Failed on repetition 3", "Passes in a row: 0 of 3")
}

func TestVerifyCountsOnlyCommittedCode(t *testing.T) {
	t.Parallel()
	s := newSuite(t, pytestRunner())
	verify, _ := verifiable(t, s)
	s.write("fix.py", "before")
	s.commit("fix.py")
	s.write("fix.py", "after")
	verify().expect(4, "uncommitted changes (fix.py)")
	assert.Empty(t, s.executions())
	verify("--dry-run", "--times=1").expect(0, "nothing was recorded")

	s.commit("fix.py")
	s.write("a_helper.py", "")
	s.args = slices.Concat([]string{"sh", "-c", `echo during > fix.py; exec "$@"`, "sh"}, s.args)
	verify().expect(4, "untracked files (a_helper.py", "repetition 1 was not recorded", "fix.py")
	s.flakeward("quarantines", "get", s.name(quoted)).expect(0, "0 of 3")
}

func TestVerifyPicksTheTestThroughAnAdapter(t *testing.T) {
	t.Parallel()
	server, s := newSite(t), newSuite(t, jestRunner())
	server.as(server.project.Owner, s.workspace).commit()
	s.write("other.test.js", `describe('cart', () => test('adds', () => require('./plan.cjs').play('namesake')));`)
	s.write("check", "#!/bin/sh\nnpm test\n")
	s.setenv("FLAKEWARD_PREFIX=web", "TITLES="+toJSON(t, []string{adds, addsTwice}))
	s.flakeward("run", "--", "./check").expect(0)
	server.Clock.Advance(time.Hour)

	var namesakes []models.Test
	require.NoError(t, server.DB().Where("name LIKE '%adds'").Order("path").Find(&namesakes).Error)
	require.Len(t, namesakes, 2)
	verify := func(test models.Test, flags ...string) outcome {
		s.plan(map[string]string{})
		return s.flakeward(slices.Concat([]string{"verify", test.Name, "--times=1"}, flags, []string{"--", "./check"})...)
	}
	for i, logged := range []string{adds, "namesake"} {
		server.quarantine(namesakes[i].Name)
		verify(namesakes[i]).expect(0, "Passes in a row: 1 of")
		assert.Equal(t, map[string]int{logged: 1}, s.executions())
		s.flakeward("quarantines", "remove", namesakes[i].Name).expect(0)
	}

	first := slices.MinFunc(namesakes, func(a, b models.Test) int { return len(a.Name) - len(b.Name) })
	server.quarantine(first.Name)
	verify(first, "--no-adapter", "--report", s.report).expect(0, "Passes in a row: 1 of")
	assert.Equal(t, map[string]int{adds: 1, addsTwice: 1, "namesake": 1}, s.executions())

	s.setenv("FLAKEWARD_PREFIX=")
	verify(first).expect(0, "Passes in a row: 2 of")
	assert.Len(t, s.executions(), 1)
}
