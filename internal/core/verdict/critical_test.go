package verdict_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
)

func TestCriticalMarkReachesGoSubtestsAndNumberedNamesakes(t *testing.T) {
	for _, c := range []struct {
		marked, test, framework string
		critical                bool
	}{
		{"ex.com/m › TestB", "ex.com/m › TestB/c", "go", true},
		{"ex.com/m › TestB", "ex.com/m › TestB/c/d", "go", true},
		{"api › ex.com/m › TestB/c", "api › ex.com/m › TestB/c/d", "go", true},
		{"ex.com/m › TestB", "ex.com/m › TestBig/c", "go", false},
		{"ex.com/m › TestB/c", "ex.com/m › TestB/d", "go", false},
		{"ex.com/m › TestB/c", "ex.com/m › TestB", "go", false},
		{"ex.com", "ex.com/m › TestB", "go", false},
		{"api › GET", "api › GET/users", "jest", false},
		{"cart › row", "cart › row #12", "jest", true},
		{"cart › row", "cart › row #", "jest", false},
		{"cart › row", "cart › row #2 again", "jest", false},
		{"cart › row #2", "cart › row", "jest", false},
		{"cart › row", "cart › row #2", "playwright", false},
	} {
		set := verdict.RuleSet{Rules: []verdict.Rule{
			{Kind: verdict.Critical, Test: c.marked}, {Kind: verdict.Quarantine, Test: c.test, EndsAt: &tomorrow},
		}}
		judge := func(attempts ...verdict.Attempt) verdict.Verdict {
			result := verdict.Result{Test: c.test, Framework: c.framework, Attempts: attempts}
			return set.At(verdict.Place{}, today).Judge(verdict.Run{RunnerFailed: true, Results: []verdict.Result{result}})
		}
		failure := verdict.Attempt{Status: verdict.StatusFailed}
		failed, retried := judge(failure), judge(failure, verdict.Attempt{Status: verdict.StatusPassed, Purpose: verdict.Retry})
		assert.Equal(t, c.critical, failed.Build == verdict.BuildFailed, c)
		assert.Equal(t, c.critical, retried.Build == verdict.BuildFailed, c)
		if c.critical {
			assert.Equal(t, []string{c.test}, retried.CriticalRetries, "the server tags the flaky result by this name")
		}
	}
}
