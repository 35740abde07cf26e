package wrap

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"flakeward/internal/client/adapter"
	"flakeward/internal/core/verdict"
	"flakeward/internal/report"
	"flakeward/internal/report/record"
)

// withoutRepeats takes out of the reports the tests that an adapter has told of. Where a report names such
// a test differently, as a CTRF reporter does, its name wins: the test's history and rules are under it.
func withoutRepeats(account *adapter.Account, reports []*report.Report, commandFailed bool) (rest []*report.Report) {
	p := newPairing(account.Tests, reports)
	p.anyMayFail = len(account.Errors) > 0
	for _, r := range reports {
		repeated := p.repeatsIn(r)
		if len(repeated) > 0 {
			// Its errors are guesses from text. They may still say why a command failed.
			if r.Warnings = nil; !commandFailed || len(account.Errors) > 0 {
				r.Errors = nil
			}
			leaveOut(r, repeated)
		}
		rest = append(rest, r)
	}
	return rest
}

// pairing finds the adapters' tests in reports.
type pairing struct {
	// told holds the adapters' names, and failed those for which a report may show a failure.
	told, failed map[string]bool
	// anyMayFail is set after an error outside a test, which reports blame on tests as they like.
	anyMayFail bool
	// unlisted holds the tests whose names are in no report, by the last word of their titles.
	unlisted map[string][]*adapter.Test
}

func newPairing(tests []adapter.Test, reports []*report.Report) pairing {
	p, listed := pairing{told: map[string]bool{}, failed: map[string]bool{}, unlisted: map[string][]*adapter.Test{}}, map[string]bool{}
	for _, r := range reports {
		for _, result := range r.Results {
			listed[verdict.CleanName(result.Test)] = true
		}
	}
	for i, test := range tests {
		test.Test = cmp.Or(test.NameInReports, test.Test)
		p.noteFailure(test.Result)
		if p.told[test.Test] = true; !listed[test.Test] && len(reports) > 0 {
			last := lastWord(test.Function)
			p.unlisted[last] = append(p.unlisted[last], &tests[i])
		}
	}
	return p
}

// noteFailure includes a Go subtest's parents, which fail with it.
func (p pairing) noteFailure(test verdict.Result) {
	for name := test.Test; record.EverFailed(test); name = name[:strings.LastIndex(name, "/")] {
		if p.failed[name] = true; test.Framework != record.Go || !strings.Contains(name, "/") {
			return
		}
	}
}

// repeatsIn returns the indexes of the report's results that an adapter has told of.
func (p pairing) repeatsIn(r *report.Report) map[int]bool {
	repeated, renamed := map[int]bool{}, map[*adapter.Test]int{}
	for i, result := range r.Results {
		if name := verdict.CleanName(result.Test); p.told[name] {
			// A failure that no adapter saw is a namesake's, from a runner that had none.
			if p.failed[name] || p.anyMayFail || !record.EverFailed(result) {
				repeated[i] = true
			}
		} else if test := p.closest(result, renamed); test != nil {
			renamed[test] = i
		}
	}
	// A few like titles in another runner's report are chance.
	if (len(repeated)+len(renamed))*2 <= len(r.Results) {
		return repeated
	}
	for test, i := range renamed {
		p.rename(test, r.Results[i], renamed)
		repeated[i] = true
	}
	return repeated
}

// rename includes the test's namesakes that have no result of their own, as a report may read them all as one.
func (p pairing) rename(test *adapter.Test, reported verdict.Result, paired map[*adapter.Test]int) {
	last, name := lastWord(test.Function), cmp.Or(test.NameInReports, test.Test)
	p.unlisted[last] = slices.DeleteFunc(p.unlisted[last], func(other *adapter.Test) bool {
		_, isPaired := paired[other]
		follows := other == test || !isPaired && other.Path == test.Path && cmp.Or(other.NameInReports, other.Test) == name
		if follows {
			other.NameAfter(reported)
		}
		return follows
	})
}

// closest returns the free test that ends in the result's title, or the other way round, and shares most words with it.
func (p pairing) closest(result verdict.Result, taken map[*adapter.Test]int) (best *adapter.Test) {
	title, most := " "+strings.Join(words(result.Function), " "), -1
	all := words(result.Test + " " + result.File)
	for _, test := range p.unlisted[lastWord(result.Function)] {
		if _, isTaken := taken[test]; isTaken || !mayBeSame(result, test.Result) {
			continue
		}
		if own := " " + strings.Join(words(test.Function), " "); !strings.HasSuffix(own, title) && !strings.HasSuffix(title, own) {
			continue
		}
		theirs := words(test.Test + " " + test.Path)
		shared := len(slices.DeleteFunc(slices.Clone(all), func(word string) bool { return !slices.Contains(theirs, word) }))
		if shared > most {
			best, most = test, shared
		}
	}
	return best
}

// mayBeSame never pairs a failure with a pass, in either direction.
func mayBeSame(reported, told verdict.Result) bool {
	if reported.Framework != "" && reported.Framework != told.Framework {
		return false
	}
	if told.Outcome() == verdict.Failed {
		return reported.Outcome() == verdict.Failed || reported.Outcome() == verdict.Skipped
	}
	return record.EverFailed(told) || !record.EverFailed(reported)
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func lastWord(text string) string {
	if all := words(text); len(all) > 0 {
		return all[len(all)-1]
	}
	return ""
}

func leaveOut(r *report.Report, indexes map[int]bool) {
	var kept []verdict.Result
	moved := map[int]int{}
	for i, result := range r.Results {
		if !indexes[i] {
			moved[i], kept = len(kept), append(kept, result)
		}
	}
	follow := func(old []int) (now []int) {
		for _, i := range old {
			if to, isKept := moved[i]; isKept {
				now = append(now, to)
			}
		}
		return now
	}
	r.Results, r.Repeated, r.Inherited = kept, follow(r.Repeated), follow(r.Inherited)
}
