package wrap

import (
	"slices"

	"flakeward/internal/client/runner"
	"flakeward/internal/core/verdict"
	"flakeward/internal/report/record"
)

// mostSkipRounds lets a few tests of a file fail in turn before a skip is given up on.
const mostSkipRounds = 4

// skipCheck holds the indexes of the results that skipped themselves, and of those that run again beside them.
type skipCheck struct {
	*Session
	rerunner        runner.Rerunner
	results         []verdict.Result
	skipped, beside []int
}

// CheckSelfSkips runs again the tests that skipped themselves after an excused failure in their file, as the later steps of
// a scenario do. They run first beside the earlier steps and the excused tests, which may pass this time, and then without
// those that failed. A test that runs takes its new result, and one that is not shown to skip on purpose counts as not run.
func (s *Session) CheckSelfSkips(first Execution, rerunner runner.Rerunner) {
	c := &skipCheck{Session: s, rerunner: rerunner, results: first.Conclusion.Results}
	if c.find(first); len(c.skipped) == 0 || (first.Exit.Code != 0 && slices.ContainsFunc(c.results, s.failsBuild)) {
		return
	}
	s.keepingReports(func() {
		for range mostSkipRounds {
			if len(c.skipped) == 0 || s.Interruption() != 0 || !c.round() {
				return
			}
		}
	})
	c.giveUp(func(int) bool { return true })
}

func (s *Session) failsBuild(result verdict.Result) bool {
	return result.Outcome() == verdict.Failed && s.options.Excuse(result) == ""
}

func (c *skipCheck) find(first Execution) {
	skipped, excused := map[[2]string]bool{}, map[[2]string]bool{}
	for _, test := range first.account.Tests {
		key := [2]string{test.Path, test.ID}
		skipped[key], excused[key] = skipped[key] || test.SkippedAfterExcuse, excused[key] || test.Excused
	}
	skipFollows := map[string]bool{}
	for i, result := range slices.Backward(c.results) {
		switch key := [2]string{result.Path, result.ID}; {
		case skipped[key] && result.Outcome() == verdict.Skipped:
			c.skipped, skipFollows[result.Path] = append(c.skipped, i), true
		case excused[key], skipFollows[result.Path] && c.mayBeStep(result):
			c.beside = append(c.beside, i)
		}
	}
	slices.Reverse(c.skipped)
}

// mayBeStep reports whether a test could prepare for later ones in a rerun. In Go and JUnit it would bring along its failed
// subtests or invocations, and the user's own rerun command starts a process for each test.
func (c *skipCheck) mayBeStep(result verdict.Result) bool {
	_, usersOwn := c.rerunner.(runner.Template)
	return ran(result) && result.ID != "" && !usersOwn && result.Framework != record.Go && result.Framework != record.JUnitJVM
}

// round settles what one rerun can, and reports whether anything failed that the next would leave out.
func (c *skipCheck) round() bool {
	c.beside = slices.DeleteFunc(c.beside, func(i int) bool {
		return !slices.ContainsFunc(c.skipped, func(other int) bool { return c.results[other].Path == c.results[i].Path })
	})
	again, err := c.runAgain()
	if err != nil {
		c.options.Warn("the tests that skipped themselves could not be checked: %v", err)
		// One that did not skip again may be the cause.
		c.giveUp(func(i int) bool { return !c.skippedIn(again, i) })
		hadOthers := len(c.beside) > 0
		c.beside = nil
		return hadOthers
	}
	failedIn := map[string]bool{}
	c.beside = slices.DeleteFunc(c.beside, func(i int) bool {
		result, _ := findAgain(c.results[i].AsReported(), again, 1)
		if result.Outcome() == verdict.Failed {
			failedIn[c.results[i].Path] = true
		}
		return result.Outcome() == verdict.Failed
	})
	c.skipped = slices.DeleteFunc(c.skipped, func(i int) bool { return c.takeResult(i, again, failedIn) })
	c.skipped = slices.DeleteFunc(c.skipped, func(i int) bool { return !failedIn[c.results[i].Path] && c.skippedIn(again, i) })
	return len(failedIn) > 0
}

// takeResult reports whether the test ran this time. A pass in one start of a runner says nothing of a skip in another.
func (c *skipCheck) takeResult(i int, again []verdict.Result, failedIn map[string]bool) bool {
	result, err := findAgain(c.results[i].AsReported(), again, 1)
	if err != nil || (result.Outcome() != verdict.Failed && c.skippedIn(again, i)) {
		return false
	}
	c.results[i].Attempts, c.results[i].Blocked = result.Attempts, result.Blocked
	if record.EverFailed(result) {
		failedIn[result.Path] = true
	}
	return true
}

func (c *skipCheck) skippedIn(again []verdict.Result, i int) bool {
	return slices.ContainsFunc(again, func(other verdict.Result) bool {
		return sameTest(c.results[i].AsReported(), other) && other.Outcome() == verdict.Skipped
	})
}

// giveUp counts the chosen skipped tests as not run.
func (c *skipCheck) giveUp(chosen func(i int) bool) {
	for _, i := range c.skipped {
		if chosen(i) {
			c.results[i].Attempts = []verdict.Attempt{{Status: verdict.StatusNotRun}}
		}
	}
	c.skipped = slices.DeleteFunc(c.skipped, chosen)
}

func (c *skipCheck) runAgain() (again []verdict.Result, err error) {
	var tests []verdict.Result
	var names []string
	for _, i := range slices.Sorted(slices.Values(slices.Concat(c.beside, c.skipped))) {
		tests = append(tests, c.results[i])
	}
	for _, i := range c.skipped {
		names = append(names, label(c.results[i]))
	}
	c.options.Say("Flakeward: checking whether an excused failure made these skip: %s", some(names))
	for _, rerun := range c.reruns(c.rerunner, c.request(tests, c.results)) {
		results, err := c.rerun(rerun)
		if again = append(again, results...); err != nil {
			return again, err
		}
	}
	return again, nil
}
