package wrap

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"flakeward/internal/client/runner"
	"flakeward/internal/core/verdict"
	"flakeward/internal/report/record"
)

// ErrCannotRerun is returned for a test that the runner's command line cannot select.
var ErrCannotRerun = errors.New("there is no known way to run it alone; see --rerun-command")

// ErrCrashed is returned for a rerun in which a test failed and took the runner down, as a panic does.
var ErrCrashed = errors.New("it crashed")

var errNotSelected = errors.New("the command did not run it")

var errUnknownPrefix = errors.New("its name has a prefix that neither --prefix nor the reporter's option gives")

// Repeat runs one test by itself. It fails unless the command's report shows that the test ran.
func (s *Session) Repeat(rerunner runner.Rerunner, test verdict.Result) (verdict.Result, error) {
	request := s.request([]verdict.Result{test}, nil)
	request.KeepReporters = s.hasUnknownPrefix(test)
	reruns := s.reruns(rerunner, request)
	if len(reruns) == 0 {
		return verdict.Result{}, ErrCannotRerun
	}
	results, err := s.rerun(reruns[0])
	if request.KeepReporters && errors.Is(err, errNoReport) {
		return verdict.Result{}, errUnknownPrefix
	}
	if err != nil {
		return verdict.Result{}, err
	}
	for i, result := range results {
		if result.Path != "" && verdict.LongName(result) == test.Test {
			results[i].Test = test.Test
		}
	}
	found, err := findAgain(test, results, 1)
	prefix := s.likelyPrefix(test)
	switch {
	case err == nil || prefix == "":
		return found, err
	case slices.ContainsFunc(results, ran):
		// It may have been among those, and a second try would hide how it did.
		return found, fmt.Errorf("%w; if %q is a prefix, give it with --prefix", err, prefix)
	}
	s.options.Prefix = prefix
	return s.Repeat(rerunner, test)
}

func (s *Session) request(tests, suite []verdict.Result) runner.Request {
	for i, test := range tests {
		tests[i] = test.AsReported()
	}
	return runner.Request{Tests: tests, Suite: suite, Scratch: s.scratch, NeedsReport: len(s.options.Reports) == 0}
}

// rerun returns results only from a command that got to its end. Beside an error, they only show which tests may be its cause.
func (s *Session) rerun(command rerunCommand) ([]verdict.Result, error) {
	execution := s.execute(command, false)
	discard(execution.files)
	c := execution.Conclusion
	if c != nil && command.selection != nil && execution.Exit.Signal == "" {
		// The command's other steps and checks were made for a whole run, so only the adapters' word counts.
		c.Errors, c.RunnerFailed = slices.Concat(execution.account.Errors, execution.account.Unfinished), false
	}
	switch {
	case s.Interruption() != 0:
		return nil, errors.New("it was interrupted")
	case execution.Problem != nil:
		return nil, execution.Problem
	case c.Status != verdict.Completed:
		return nil, errors.New("it did not get to its end")
	case len(c.Errors) > 0 && slices.ContainsFunc(c.Results, record.EverFailed):
		return c.Results, fmt.Errorf("%w: %s", ErrCrashed, verdict.FirstLine(c.Errors[0].Message))
	case len(c.Errors) > 0:
		return c.Results, fmt.Errorf("it had an error outside a test: %s", verdict.FirstLine(c.Errors[0].Message))
	case c.RunnerFailed && !slices.ContainsFunc(c.Results, record.EverFailed):
		return nil, fmt.Errorf("it exited with code %d, which no failure explains", execution.Exit.Code)
	}
	if s.options.AfterRerun != nil {
		s.options.AfterRerun(c.Results)
	}
	return c.Results, nil
}

// findAgain returns what a test did in a rerun. Several tests can share a name, and a report cannot tell
// them apart, so all of those namesakes must have run, and the worst result counts.
func findAgain(test verdict.Result, results []verdict.Result, namesakes int) (verdict.Result, error) {
	var worst verdict.Result
	for _, result := range results {
		switch {
		case result.Outcome() == verdict.Failed && inGoFamily(test, result):
			return result, nil
		case sameTest(test, result) && ran(result):
			namesakes--
			if worst.Attempts == nil || verdict.Worse(worst.Outcome(), result.Outcome()) != worst.Outcome() {
				worst = result
			}
		}
	}
	if namesakes > 0 {
		return verdict.Result{}, errNotSelected
	}
	return worst, nil
}

// sameTest goes by the id, the variant and the file only where both results give one.
func sameTest(a, b verdict.Result) bool {
	agree := func(x, y string) bool { return x == y || x == "" || y == "" }
	if a.ID != "" && b.ID != "" {
		return a.ID == b.ID && a.Path == b.Path && agree(a.Variant, b.Variant)
	}
	return a.Test == b.Test && agree(a.Variant, b.Variant) && agree(a.Path, b.Path) && (a.ID != b.ID || agree(a.File, b.File))
}

// inGoFamily reports whether one Go test is a subtest of the other. A test that gets further on
// a rerun can reach subtests, or checks after them, that the first run never did.
func inGoFamily(a, b verdict.Result) bool {
	return b.Framework == record.Go && (strings.HasPrefix(a.Test, b.Test+"/") || strings.HasPrefix(b.Test, a.Test+"/"))
}

func ran(result verdict.Result) bool {
	outcome := result.Outcome()
	return outcome != verdict.Skipped && outcome != verdict.NotRun
}
