package adapter

import (
	"cmp"
	"fmt"
	"slices"

	"flakeward/internal/core/verdict"
)

// Account is what the adapters of one execution told.
type Account struct {
	// Runners names the runners whose adapters worked, once for each start.
	Runners []string
	Tests   []Test
	// Errors are outside any test.
	Errors []verdict.Error
	// Unfinished tells of planned work that never ran. It matters only to a build in which something failed.
	Unfinished []verdict.Error
	// Described holds the last description from each session that gave one.
	Described []Description
	// Faults says which adapters gave up, and why. What they told is left out.
	Faults []string
	// Excused is set once any adapter was told yes, whatever became of it.
	Excused bool
}

// Test is a result with what only an adapter knows of it.
type Test struct {
	verdict.Result
	// Excused is set for a failure that the runner was told to leave out of its count, and Counted for any other.
	Excused, Counted bool
	// SkippedAfterExcuse is set for a test that skipped itself after a failure in its file was excused.
	SkippedAfterExcuse bool
	// Selected picks it for a rerun.
	Selected Selected
	// NameInReports is set for a namesake within a file, which a report cannot tell from the first.
	NameInReports string
	// start is the place of its session in [Account.Runners].
	start    int
	namesake int
}

// NameAfter gives the test the name that a report has for it. A namesake keeps its number.
func (t *Test) NameAfter(reported verdict.Result) {
	t.Test, t.Title = verdict.CleanName(numbered(reported.Test, t.namesake)), numbered(reported.Title, t.namesake)
	t.Function = reported.Function
}

func accountOf(sessions []*session) *Account {
	a := &Account{}
	for _, s := range sessions {
		a.Excused = a.Excused || s.excused()
		if s.fault == "" {
			a.add(s)
		} else {
			a.giveUp(s)
		}
	}
	return a
}

func (a *Account) add(s *session) {
	a.Runners = append(a.Runners, s.runner)
	a.Errors, a.Unfinished = append(a.Errors, s.errors...), append(a.Unfinished, s.unrun...)
	if s.description != nil {
		a.Described = append(a.Described, *s.description)
	}
	if !s.ended {
		a.Unfinished = append(a.Unfinished, verdict.Error{Message: s.runner + " stopped before its end"})
	}
	for _, t := range s.order {
		result := s.result(t)
		switch {
		case t.facts.Name == "" && t.everFailed():
			a.fail("A test failed that %s had not planned", s.runner)
		case t.facts.Name == "":
		case t.wasExcused && !t.everFailed():
			a.fail("%s failed, but %s did not report how", result.Test, s.runner)
		default:
			last, _ := t.deciding()
			counts := s.counts(t, result)
			a.Errors = append(a.Errors, t.sharedErrors(result.Test)...)
			a.Tests = append(a.Tests, Test{
				Result: result, Excused: counts && last.Excused, Counted: counts && !last.Excused, SkippedAfterExcuse: t.skippedAfterExcuse,
				Selected:      Selected{Runner: s.runner, File: t.facts.File, ID: t.facts.ID, Key: t.facts.Key},
				NameInReports: s.nameInReports(t), start: len(a.Runners), namesake: t.facts.Namesake,
			})
		}
	}
}

// JoinOwnRetries takes a counted failure and the pass that a later start of the runner gave it for one flaky test,
// as in pytest || pytest --lf. That holds only for a command that succeeded.
func (a *Account) JoinOwnRetries() {
	failures, joined := map[[3]string][]int{}, map[int]bool{}
	for i, test := range a.Tests {
		same := [3]string{test.Selected.Runner, test.Selected.File, test.Selected.ID}
		if waiting := failures[same]; len(waiting) > 0 && a.Tests[waiting[0]].start < test.start && (test.Counted || test.Outcome() == verdict.Passed) {
			a.Tests[i].Attempts = slices.Concat(a.Tests[waiting[0]].Attempts, test.Attempts)
			joined[waiting[0]], failures[same] = true, waiting[1:]
		}
		if test.Counted {
			failures[same] = append(failures[same], i)
		}
	}
	var kept []Test
	for i, test := range a.Tests {
		if !joined[i] {
			kept = append(kept, test)
		}
	}
	a.Tests = kept
}

// giveUp keeps the build red if the adapter had already hidden a failure from the runner and its report.
func (a *Account) giveUp(s *session) {
	runner := cmp.Or(s.runner, "a runner")
	if fault := fmt.Sprintf("the adapter for %s gave up: %s", runner, s.fault); !slices.Contains(a.Faults, fault) {
		a.Faults = append(a.Faults, fault)
	}
	if s.excused() {
		a.fail("The adapter for %s gave up after it had taken a failure out of the count\n%s", runner, s.fault)
	}
}

func (a *Account) fail(format string, args ...any) {
	a.Errors = append(a.Errors, verdict.Error{Message: fmt.Sprintf(format, args...)})
}
