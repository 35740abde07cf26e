package adapter_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

// speaker holds the shell functions of a runner that says only what a test wants it to.
const speaker = `
open() {
  stream=$FLAKEWARD_ADAPTER/$1 asked=0
  : >"$stream.answers"
  say '{"type": "start", "protocol": '"${PROTOCOL:-1}"', "runner": "pytest", "session": "'"$2"'"}'
}
say() { printf '%s\n' "$1" >>"$stream.events"; }
plan() { say '{"type": "test", "key": "'$1'", "id": "'$1'", "class": "shop", "name": "'$1'", "file": "'"$PWD/${2:-shop.py}"'"}'; }
passes() { plan "$@"; say '{"type": "attempt", "key": "'$1'", "status": "passed"}'; }
ask() {
  errors='[{"message": "queue was slow", "phase": "'"$PHASE"'"}]' asked=$((asked + 1))
  say '{"type": "ask", "key": "'$1'", "errors": '"$errors"'}'
  while [ "$(wc -l <"$stream.answers")" -lt $asked ]; do sleep 0.01; done
  if tail -n 1 "$stream.answers" | grep -q true; then excused=true; else excused=false code=1; fi
}
fails() {
  plan "$@"; ask $1
  say '{"type": "attempt", "key": "'$1'", "status": "failed", "errors": '"$errors"', "excused": '$excused'}'
}
end() { say '{"type": "end"}'; exit ${1:-${code:-0}}; }
`

// batch plans two tests in one event, beside an excused failure.
const batch = `
passed() { say '{"type": "passes", "key": "k", "numbers": ['$1'], "microseconds": ['$2']}'; }
say '{"type": "tests", "key": "k", "first": 7, "id": "cart > ", "class": "shop", "name": "cart ", "file": "'"$PWD"'/shop.py",'\
'"titled": ["id", "name"], "titles": ["adds", "pays"]}'
fails wobbly
`

func speak(t *testing.T, script string) *runnertest.Project {
	p := runnertest.New(t)
	p.Write(runnertest.Files{"runner": speaker + "open main\n" + script, "shop.py": "", "other/shop.py": ""})
	p.Quarantine("shop › wobbly")
	return p
}

func TestWhatAnAdapterTellsDecidesTheBuild(t *testing.T) {
	for name, c := range map[string]struct {
		script, says string
		passes       bool
	}{
		"an excused failure":              {"passes steady; fails wobbly; end", runnertest.Forgiven, true},
		"one told by a worker":            {"plan wobbly; main=$stream; open worker main; fails wobbly; stream=$main; end", runnertest.Forgiven, true},
		"no tests and no complaint":       {"end", "Run #1", true},
		"unrun work in a green build":     {`passes steady; plan later; say '{"type": "unrun", "message": "b.py"}'; end`, "Run #1", true},
		"a failure left in the count":     {"plan wobbly; ask wobbly; say '{\"type\": \"attempt\", \"key\": \"wobbly\", \"status\": \"failed\"}'; end 1", runnertest.ReportOnly, true},
		"an adapter that gives up":        {`say '{"type": "fault", "message": "version 99"}'`, "the adapter for pytest gave up: version 99", true},
		"an exit code left over":          {"fails wobbly; end 1", "exited with code 1 for another reason", false},
		"an uncovered failure":            {"fails wobbly; fails total; end", "1 failure not quarantined", false},
		"one that the runner hid":         {"fails total; end 0", "1 failure not quarantined", false},
		"a planned test that did not run": {"fails wobbly; plan later; end", "1 test did not run", false},
		"a file that did not run":         {`fails wobbly; say '{"type": "unrun", "message": "b.py never ran"}'; end`, "b.py never ran", false},
		"no end":                          {"fails wobbly", "pytest stopped before its end", false},
		"only a worker's end":             {"open worker main; fails wobbly; end", "pytest stopped before its end", false},
		"a shared hook":                   {"PHASE=shared; fails wobbly; end 0", "A hook failed around shop › wobbly", false},
		"an excused failure never told":   {"passes wobbly; ask wobbly; end", "did not report how", false},
		"giving up after an excuse":       {`fails wobbly; say '{"type": "fault", "message": "bug"}'`, "gave up: bug", false},
		"a damaged line after an excuse":  {"fails wobbly; say '{'; end", "cannot be read", false},
		"many tests at once":              {batch + `passed 7,8 1,2; end`, runnertest.Forgiven, true},
		"a pass of many that is lost":     {batch + `passed 8 1; end`, "1 test did not run", false},
		"passes with too few durations":   {batch + `passed 7,8 1; end`, "cannot be read", false},
		"a signal":                        {`fails wobbly; say '{"type": "end"}'; kill -KILL $$`, "ended by a signal", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := speak(t, c.script).Run("sh", "runner"); c.passes {
				got.Passes(c.says)
			} else {
				got.Fails(c.says)
			}
		})
	}
}

func TestEachTestOfABatchHasItsOwnFacts(t *testing.T) {
	got := speak(t, batch+"passed 8,7 1500,20; end").Run("sh", "runner").IsForgiven().Result("shop › cart pays")
	assert.Equal(t, []string{"cart > pays", "shop.py"}, []string{got.ID, got.Path})
	assert.Equal(t, []verdict.Attempt{{Status: verdict.StatusPassed, DurationMS: 1.5}}, got.Attempts)
}

func TestAWrappersOwnExitCodeIsNoErrorBesideARealFailure(t *testing.T) {
	got := speak(t, "fails total; end 2").Run("sh", "runner").Fails()
	assert.Equal(t, 2, got.Code)
	assert.Empty(t, got.Run.Errors)
}

func TestAnotherProtocolExcusesNothing(t *testing.T) {
	p := speak(t, "fails wobbly; end")
	p.Setenv("PROTOCOL=2")
	p.Run("sh", "runner").Fails("does not speak protocol 1")
}

func TestAnExcusedFailureFailsTheBuildWhenItsRetriesDo(t *testing.T) {
	p := speak(t, "fails total; end")
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 2})
	got := p.Run("sh", "runner").Fails("retry 2 of shop › total", "Build fails: 1 failure not quarantined")
	assert.Len(t, got.Result("shop › total").Attempts, 3)
}

func TestARerunThatRunsNothingIsNoPass(t *testing.T) {
	p := speak(t, `[ -f "$FLAKEWARD_ADAPTER/select.json" ] || fails total; end`)
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Run("sh", "runner").Fails("the command did not run it")
}

func TestANamesakeIsRetriedUnderItsLongerName(t *testing.T) {
	p := speak(t, `if grep -qs other/shop.py "$FLAKEWARD_ADAPTER/select.json"; then passes wobbly other/shop.py; else fails wobbly other/shop.py; fi; end`)
	rules := verdict.RuleSet{Rules: []verdict.Rule{runnertest.QuarantineOf("shop › wobbly")}, Identities: []verdict.Identity{{Test: "shop › wobbly", Path: "shop.py"}}}
	p.JudgeBy(rules)
	p.Run("sh", "runner").Fails()

	rules.DefaultRetries = 1
	p.JudgeBy(rules)
	assert.Equal(t, verdict.Flaky, p.Run("sh", "runner").Passes().Result("other/shop.py › shop › wobbly").Outcome())
}

func TestNamesakesInOneFileAreNumberedByTheirIDs(t *testing.T) {
	got := speak(t, `named() { say '{"type": "test", "key": "'$1'", "id": "'$2'", "class": "shop", "name": "'"$3"'", "file": "'"$PWD"'/shop.py"}'
		say '{"type": "attempt", "key": "'$1'", "status": "passed"}'; }
		named 1 a pays; named 2 b "pays #2"; named 3 c pays; named 4 a pays; named 5 c pays; named 6 d pays; end`).Run("sh", "runner").Passes()
	var names []string
	for _, result := range got.Run.Results {
		names = append(names, verdict.Title(result.Test))
	}
	assert.Equal(t, []string{"pays", "pays #2", "pays #3", "pays", "pays #3", "pays #4"}, names)
}

func TestATestKeepsItsNameWhenAnotherProcessRetriesIt(t *testing.T) {
	got := speak(t, `fails total; open retry main
		say '{"type": "test", "key": "total", "id": "total", "class": "shop", "name": "total", "namesake": 7, "file": "'"$PWD"'/shop.py"}'
		say '{"type": "attempt", "key": "total", "status": "passed"}'; stream=$FLAKEWARD_ADAPTER/main; end 0`).Run("sh", "runner").Passes()
	assert.Equal(t, map[string]verdict.Outcome{"shop › total": verdict.Flaky}, got.Outcomes())
}

func TestASelfSkipThatCannotBeCheckedDidNotRun(t *testing.T) {
	const skips = `plan steady; say '{"type": "attempt", "key": "steady", "status": "skipped", "self_skipped": true}'; `
	const inRerun = `[ -f "$FLAKEWARD_ADAPTER/select.json" ] && `
	speak(t, inRerun+"exit 3; fails wobbly; "+skips+"end").Run("sh", "runner").Fails("could not be checked", "1 test did not run")
	speak(t, inRerun+"end; fails wobbly; "+skips+"end").Run("sh", "runner").Fails("1 test did not run")
	speak(t, inRerun+"exit 3; "+skips+"fails wobbly; end").Run("sh", "runner").IsForgiven()
}

func TestPathsStartAtTheRepositorysRoot(t *testing.T) {
	p := speak(t, "passes steady; end")
	p.Dir = filepath.Join(p.Root, "other")
	result := p.Flakeward("run", "--prefix=api", "--", "sh", "../runner").Passes().Result("api › shop › steady")
	assert.Equal(t, []string{"other/shop.py", "shop.py", "api › steady"}, []string{result.Path, result.File, result.ID})
}

func TestReportsBesideAnAdapter(t *testing.T) {
	const (
		steady  = `<testcase classname="shop" name="steady"/>`
		skipped = `<testcase classname="shop" name="wobbly"><skipped/></testcase>`
	)
	for name, c := range map[string]struct {
		cases  string
		want   map[string]verdict.Outcome
		passes bool
	}{
		"the same tests count once": {steady + skipped, map[string]verdict.Outcome{"shop › steady": "passed", "shop › wobbly": "failed"}, true},
		"another runner's are added": {`<testcase classname="php" name="total"><failure/></testcase>`,
			map[string]verdict.Outcome{"shop › steady": "passed", "shop › wobbly": "failed", "php › total": "failed"}, false},
		"the report's own names win": {`<testcase classname="cart" name="is steady"/>` + skipped,
			map[string]verdict.Outcome{"cart › is steady": "passed", "shop › wobbly": "failed"}, true},
		"a failure never stands for a pass": {`<testcase classname="php" name="steady"><failure/></testcase>`,
			map[string]verdict.Outcome{"shop › steady": "passed", "shop › wobbly": "failed", "php › steady": "failed"}, false},
		"a pass never stands for a failure": {`<testcase classname="php" name="wobbly"/>`,
			map[string]verdict.Outcome{"shop › steady": "passed", "shop › wobbly": "failed", "php › wobbly": "passed"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := speak(t, "passes steady; fails wobbly; cp given.xml out.xml; end")
			p.Write(runnertest.Files{"given.xml": "<testsuite>" + c.cases + "</testsuite>"})
			got := p.Flakeward("run", "--report=out.xml", "--", "sh", "runner")
			assert.Equal(t, c.want, got.Outcomes())
			assert.Len(t, got.Run.Results, len(c.want))
			assert.Equal(t, c.passes, got.Code == 0, got.Output)
		})
	}
}

func TestANamesakeKeepsItsNumberUnderAReportsName(t *testing.T) {
	p := speak(t, `passes wobbly; say '{"type": "test", "key": "2", "id": "2", "class": "shop", "name": "wobbly", "file": "'"$PWD"'/shop.py"}'
		say '{"type": "attempt", "key": "2", "status": "failed"}'; cp given.xml out.xml; end 1`)
	p.Write(runnertest.Files{"given.xml": `<testsuite><testcase classname="cart" name="is wobbly"/>
		<testcase classname="cart" name="is wobbly"><failure/></testcase></testsuite>`})
	p.Quarantine("cart › is wobbly")
	got := p.Flakeward("run", "--report=out.xml", "--", "sh", "runner").Fails("1 failure not quarantined")
	assert.Equal(t, map[string]verdict.Outcome{"cart › is wobbly": verdict.Passed, "cart › is wobbly #2": verdict.Failed}, got.Outcomes())
}

func TestAReportedFailureOutlivesANamesakesPass(t *testing.T) {
	p := speak(t, "passes steady; cp given.xml out.xml; end 1")
	p.Write(runnertest.Files{"given.xml": `<testsuite><testcase classname="shop" name="steady"><failure/></testcase>
		<testcase classname="shop" name="wobbly"><failure/></testcase></testsuite>`})
	p.Flakeward("run", "--report=out.xml", "--", "sh", "runner").Fails("1 failure not quarantined")
}

func TestACommandsOwnSecondTryIsARetry(t *testing.T) {
	for second, want := range map[string]verdict.Outcome{"passes": verdict.Flaky, "fails": verdict.Failed} {
		p := speak(t, `fails total; say '{"type": "end"}'; open second; `+second+` total; end 0`)
		got := p.Run("sh", "runner")
		assert.Equal(t, want, got.Result("shop › total").Outcome())
		assert.Equal(t, want == verdict.Flaky, got.Code == 0, got.Output)
	}
}

func TestARerunLeavesTheFirstRunsCoverage(t *testing.T) {
	p := speak(t, `if [ -f "$FLAKEWARD_ADAPTER/select.json" ]; then passes total; echo part; else fails total; echo whole; fi >.coverage; end`)
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Run("sh", "runner").Passes("retry 1")
	assert.Equal(t, "whole\n", p.Read(".coverage"))
}

func TestWithoutGitAVariableNamesTheRoot(t *testing.T) {
	p := speak(t, "passes steady; end")
	require.NoError(t, os.RemoveAll(filepath.Join(p.Root, ".git")))
	p.Dir = filepath.Join(p.Root, "other")
	p.Setenv("FLAKEWARD_ROOT=..")
	assert.Equal(t, "other/shop.py", p.Run("sh", "../runner").Passes().Result("shop › steady").Path)
}

func TestAMissingReportKeepsAnExcusedFailureRed(t *testing.T) {
	speak(t, "fails wobbly; end").Flakeward("run", "--report=out.xml", "--", "sh", "runner").Fails("the report is missing")
}

func TestNoAdapterLeavesTheCommandAlone(t *testing.T) {
	p := runnertest.New(t)
	p.Setenv("FLAKEWARD_ADAPTER=outer", "NODE_OPTIONS=--no-warnings")
	p.Flakeward("run", "--no-adapter", "--", "sh", "-c", `echo "[$FLAKEWARD_ADAPTER] [$NODE_OPTIONS]"`).Says("[] [--no-warnings]")
}
