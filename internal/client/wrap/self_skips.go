package wrap

import (
	"slices"

	"flakeward/internal/client/runner"
	"flakeward/internal/core/verdict"
	"flakeward/internal/report/record"
)

// skipCheck holds the indexes of the results that are run again to learn why some skipped themselves.
type skipCheck struct {
	*Session
	rerunner         runner.Rerunner
	results          []verdict.Result
	skipped, excused []int
}

// CheckSelfSkips runs again the tests that skipped themselves after an excused failure in their file, as the later steps of
// a scenario do. They run first beside the excused tests, which may pass this time, and then without those that failed.
// A test that runs takes its new result, and one that is not shown to skip on purpose counts as not run.
func (s *Session) CheckSelfSkips(first Execution, rerunner runner.Rerunner) {
	c := &skipCheck{Session: s, rerunner: rerunner, results: first.Conclusion.Results}
	if c.find(first); first.Exit.Code != 0 || len(c.skipped) == 0 {
		return
	}
	s.keepingReports(func() {
		for range 2 {
			if len(c.skipped) > 0 && s.Interruption() == 0 {
				c.round()
			}
		}
	})
	for _, i := range c.skipped {
		c.results[i].Attempts = []verdict.Attempt{{Status: verdict.StatusNotRun}}
	}
}

func (c *skipCheck) find(first Execution) {
	skipped, excused := map[[2]string]bool{}, map[[2]string]bool{}
	for _, test := range first.account.Tests {
		key := [2]string{test.Path, test.ID}
		skipped[key], excused[key] = skipped[key] || test.SkippedAfterExcuse, excused[key] || test.Excused
	}
	for i, result := range c.results {
		switch key := [2]string{result.Path, result.ID}; {
		case skipped[key] && result.Outcome() == verdict.Skipped:
			c.skipped = append(c.skipped, i)
		case excused[key]:
			c.excused = append(c.excused, i)
		}
	}
}

// round keeps only the tests that skip again in a file where another fails again.
func (c *skipCheck) round() {
	c.excused = slices.DeleteFunc(c.excused, func(i int) bool {
		return !slices.ContainsFunc(c.skipped, func(other int) bool { return c.results[other].Path == c.results[i].Path })
	})
	again, err := c.runAgain()
	if err != nil {
		c.options.Warn("the tests that skipped themselves could not be checked: %v", err)
		c.excused = nil
		return
	}
	failedIn := map[string]bool{}
	failedAgain := func(i int) bool {
		result, _ := findAgain(c.results[i].AsReported(), again, 1)
		failed := result.Outcome() == verdict.Failed
		failedIn[c.results[i].Path] = failedIn[c.results[i].Path] || failed
		return failed
	}
	c.excused = slices.DeleteFunc(c.excused, failedAgain)
	c.skipped = slices.DeleteFunc(c.skipped, func(i int) bool { return c.takeResult(i, again, failedIn) })
	c.skipped = slices.DeleteFunc(c.skipped, func(i int) bool {
		skippedAgain := func(other verdict.Result) bool {
			return sameTest(c.results[i].AsReported(), other) && other.Outcome() == verdict.Skipped
		}
		return !failedIn[c.results[i].Path] && slices.ContainsFunc(again, skippedAgain)
	})
}

// takeResult reports whether the test ran this time.
func (c *skipCheck) takeResult(i int, again []verdict.Result, failedIn map[string]bool) bool {
	result, err := findAgain(c.results[i].AsReported(), again, 1)
	if err == nil {
		c.results[i].Attempts, c.results[i].Blocked = result.Attempts, result.Blocked
		failedIn[result.Path] = failedIn[result.Path] || record.EverFailed(result)
	}
	return err == nil
}

func (c *skipCheck) runAgain() (again []verdict.Result, err error) {
	var tests []verdict.Result
	var names []string
	for _, i := range slices.Sorted(slices.Values(slices.Concat(c.excused, c.skipped))) {
		tests = append(tests, c.results[i])
	}
	for _, i := range c.skipped {
		names = append(names, label(c.results[i]))
	}
	c.options.Say("Flakeward: checking whether an excused failure made these skip: %s", some(names))
	for _, rerun := range c.reruns(c.rerunner, c.request(tests, c.results)) {
		results, err := c.rerun(rerun)
		if err != nil {
			return nil, err
		}
		again = append(again, results...)
	}
	return again, nil
}
