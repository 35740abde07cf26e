package adapter_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

// skipper adds to speaker. round is 0 in the first run, and counts the reruns.
const skipper = `
skips() { plan "$@"; say '{"type": "attempt", "key": "'$1'", "status": "skipped", "self_skipped": true}'; }
due() { [ $round = 0 ] || grep -q '"id":"'$1'"' "$FLAKEWARD_ADAPTER/select.json"; }
round=$(cat round 2>/dev/null || echo 0); echo $((round + 1)) >round
`

func TestWhatBecomesOfASelfSkip(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		want   verdict.Outcome
	}{
		"it ends the rerun in which the flaky test passes": {`case $round in
			0) fails wobbly; skips steady;; 1) passes wobbly; plan steady; exit 3;; *) skips steady;; esac`, verdict.NotRun},
		"another test ends the rerun": {`due wobbly && fails wobbly; skips steady; [ $round = 1 ] && exit 3`, verdict.Skipped},
		"two flaky tests fail in turn": {`due wobbly && fails wobbly
			if [ $round = 1 ]; then passes shaky; elif due shaky; then fails shaky; fi; skips steady`, verdict.Skipped},
		"it passes in another start of the runner": {`if due wobbly; then fails wobbly; skips steady; else fails steady; fi
			say '{"type": "end"}'; open second; passes steady`, verdict.Failed},
		"it is on purpose in one start of two": {`due wobbly && fails wobbly; skips steady
			say '{"type": "end"}'; open second; passes steady`, verdict.Skipped},
		"it needs an earlier step": {`due login && passes login && ready=1
			if [ $round = 0 ]; then fails wobbly; skips steady; elif [ "$ready" ]; then passes wobbly; passes steady
			else due wobbly && fails wobbly; fails steady; fi`, verdict.Passed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := speak(t, skipper+c.script+"\nend")
			p.Quarantine("shop › wobbly", "shop › shaky")
			got := p.Run("sh", "runner")
			assert.Equal(t, c.want, got.Result("shop › steady").Outcome(), got.Output)
			assert.Equal(t, c.want == verdict.Failed || c.want == verdict.NotRun, got.Code != 0, got.Output)
		})
	}
}

func TestASelfSkipIsCheckedBesideAFailureThatAReportExplains(t *testing.T) {
	p := speak(t, skipper+`if due wobbly; then fails wobbly; skips steady; else fails steady; fi
		echo '<testsuite><testcase classname="php" name="total"><failure/></testcase></testsuite>' >report.xml; end 1`)
	p.Quarantine("shop › wobbly", "php › total")
	p.Flakeward("run", "--report=report.xml", "--", "sh", "runner").Fails("1 failure not quarantined", "shop › steady")
}

func TestNoSelfSkipIsCheckedInABuildThatFailsAnyway(t *testing.T) {
	speak(t, skipper+"fails wobbly; skips steady; fails total; end").Run("sh", "runner").Fails().Omits("checking", runnertest.Forgiven)
}
