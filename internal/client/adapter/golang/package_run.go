package golang

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"flakeward/internal/core/verdict"
	"flakeward/internal/report/gotest"
)

// lingering is just under the least time that go waits for the output of a process which a test left behind.
const lingering = 4 * time.Second

// packageRun is one execution of a package's test binary.
type packageRun struct {
	name  string
	tests []*testRun
	open  map[string]*testRun
	// latest holds each test's last execution.
	latest map[string]*testRun
	// output is what was written outside the tests.
	output gotest.Transcript
	// last is the event that ended it, if any did.
	last gotest.Event
	// summedUp is when the binary said PASS or FAIL, unless it ran more tests after that.
	summedUp time.Time
	lingered bool
	seed     string
}

// testID tells apart the executions that -count, -cpu or a second m.Run give one test.
type testID struct {
	name string
	turn int
}

// testRun is one execution of a test.
type testRun struct {
	testID
	// number counts the package's tests from 0, and is the same in all of a test's executions.
	number                        int
	parent, lastChild             *testRun
	parallel, paused, childFailed bool
	// status is empty until the test ends.
	status  verdict.Status
	seconds float64
	output  gotest.Transcript
	// late is the part of its output that came after its last subtest started. It is nil if there was none.
	late       *gotest.Transcript
	properties map[string]string
}

func newPackageRun(name string) *packageRun {
	return &packageRun{name: name, open: map[string]*testRun{}, latest: map[string]*testRun{}}
}

func (t *testRun) failed() bool { return t.status == verdict.StatusFailed }

// failedAlone reports whether the failure is surely the test's own. Go also fails a test with its subtest.
func (t *testRun) failedAlone() bool { return t.failed() && !t.childFailed }

// take follows an event, and returns the test that it is about, if any.
func (p *packageRun) take(e gotest.Event) *testRun {
	t := p.open[e.Test]
	switch {
	case e.Action == "run":
		return p.begin(e.Test)
	case e.Test == "", t == nil && !ends(e):
		p.takeOwn(e)
		return nil
	case t == nil:
		t = p.begin(e.Test)
	}
	switch e.Action {
	case "output":
		t.output.Add(e)
		if t.late != nil {
			t.late.Add(e)
		}
	case "pause", "cont":
		t.parallel, t.paused = true, e.Action == "pause"
	case "attr":
		if t.properties == nil {
			t.properties = map[string]string{}
		}
		t.properties[e.Key] = e.Value
	case "pass":
		p.end(t, verdict.StatusPassed, e.Elapsed)
	case "skip":
		p.end(t, verdict.StatusSkipped, e.Elapsed)
	case "fail":
		p.end(t, verdict.StatusFailed, e.Elapsed)
	}
	return t
}

func ends(e gotest.Event) bool { return e.Action == "pass" || e.Action == "fail" || e.Action == "skip" }

func (p *packageRun) takeOwn(e gotest.Event) {
	p.output.Add(e)
	line := strings.TrimSpace(e.Output)
	if seed, found := strings.CutPrefix(line, "-test.shuffle "); found && p.seed == "" {
		p.seed = seed
	}
	if line == "PASS" || line == "FAIL" {
		p.summedUp = time.Now()
	}
	if ends(e) {
		p.last, p.lingered = e, !p.summedUp.IsZero() && time.Since(p.summedUp) > lingering
	}
}

func (p *packageRun) begin(name string) *testRun {
	t := &testRun{testID: testID{name: name}, number: len(p.latest)}
	if earlier := p.latest[name]; earlier != nil {
		t.turn, t.number = earlier.turn+1, earlier.number
	}
	for ancestor := range gotest.Ancestors(name) {
		// One that has ended or is waiting can only be a sibling, whose name this one's starts with.
		if parent := p.open[ancestor]; parent != nil && !parent.paused {
			t.parent, parent.lastChild, parent.late = parent, t, &gotest.Transcript{}
			break
		}
	}
	p.latest[name] = t
	p.tests, p.open[name], p.summedUp = append(p.tests, t), t, time.Time{}
	return t
}

func (p *packageRun) end(t *testRun, status verdict.Status, seconds float64) {
	delete(p.open, t.name)
	t.status, t.seconds = status, seconds
	if t.failed() && t.parent != nil {
		t.parent.childFailed = true
	}
}

// closeTests gives the tests that never ended their package's outcome, and returns their names.
func (p *packageRun) closeTests() (names []string) {
	status := verdict.StatusFailed
	if p.passed() {
		status = verdict.StatusPassed
	}
	for _, t := range p.tests {
		if t.status == "" {
			p.end(t, status, 0)
			names = append(names, t.name)
		}
	}
	return names
}

func (p *packageRun) passed() bool { return p.last.Action == "pass" || p.last.Action == "skip" }

func (p *packageRun) hasFailedTest() bool { return slices.ContainsFunc(p.tests, (*testRun).failed) }

// oddExit is how go says that the binary ended otherwise than failed tests make it.
var oddExit = regexp.MustCompile(`(?m)^(?:exit status (?:[02-9]|\d\d+)\s*$|signal: )`)

// trouble ends the run, and returns why the package failed if its failed tests cannot be the whole reason.
func (p *packageRun) trouble() (verdict.Error, bool) {
	unfinished, output := p.closeTests(), p.output.String()
	if p.passed() {
		return verdict.Error{}, false
	}
	for _, t := range slices.Backward(p.tests) {
		if cause, crashed := gotest.Crash(t.output.String()); crashed && t.failed() && p.summedUp.IsZero() {
			return gotest.Stopped(gotest.NewResult(p.name, t.name).Test, cause), true
		}
	}
	_, crashed := gotest.Crash(output)
	switch {
	case p.last.Action == "":
		return verdict.Error{Message: "The output ends before package " + p.name + " finished", Stack: output}, true
	case len(unfinished) > 0:
		return verdict.Error{Message: "Package " + p.name + " exited during " + strings.Join(unfinished, ", "), Stack: output}, true
	case p.summedUp.IsZero(), !p.hasFailedTest(), crashed, oddExit.MatchString(output):
		return verdict.Error{Message: "Package " + p.name + " failed outside its tests\n" + output}, true
	}
	return verdict.Error{}, false
}
