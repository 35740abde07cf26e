package run

import (
	"slices"

	"flakeward/internal/core/verdict"
	"flakeward/models"
	"flakeward/models/history"
)

// Result is what one test did in a run, across its variants.
type Result struct {
	Test models.Test
	// Outcome is the worst that was reported. Overrides leave it as it is.
	Outcome    models.Outcome
	DurationMS int64
	Executions []Execution

	// Unmatched is set when the test was quarantined, and failed with an error that its quarantine does not cover.
	Unmatched bool
	// Unconfirmed is set when its quarantine is guarded, and the client could not rerun it.
	Unconfirmed bool
	// Quarantines are those in force now, whatever applied to the run.
	Quarantines []models.Quarantine
	// TreatedAsCritical is also set for a Go subtest or a numbered namesake of a critical test.
	TreatedAsCritical bool

	// Group is set for a failure in a list.
	Group *ErrorGroup
}

// Execution is what one variant of a test did in one upload. Attempts is never empty.
type Execution struct {
	history.Execution
	Upload *Upload
}

// Error returns the first error of the first attempt that failed with one.
func (e Execution) Error() verdict.Error {
	for _, attempt := range e.Attempts {
		if attempt.Failed() && len(attempt.Errors) > 0 {
			return attempt.Errors[0]
		}
	}
	return verdict.Error{}
}

// quoted returns the error that a culprit of the execution's upload quotes, if it is this execution's.
func (e Execution) quoted(culprit Culprit) (verdict.Error, bool) {
	for _, attempt := range e.Attempts {
		if i := slices.IndexFunc(attempt.Errors, culprit.Quotes); i >= 0 && attempt.Failed() && culprit.Variant == e.Variant {
			return attempt.Errors[i], true
		}
	}
	return verdict.Error{}, false
}

// Error returns the error that the test's quarantine did not cover, or else that of the first execution that had its outcome,
// and was not covered unless all were.
func (r Result) Error() verdict.Error {
	for _, execution := range r.Executions {
		for _, culprit := range unmatchedIn([]Upload{*execution.Upload}) {
			if culprit.Test != execution.ReportedAs {
				continue
			}
			if found, ok := execution.quoted(culprit); ok {
				return found
			}
		}
	}
	for _, execution := range r.Executions {
		if execution.Outcome == r.Outcome && (execution.QuarantineID == nil || r.Covered()) {
			return execution.Error()
		}
	}
	return verdict.Error{}
}

// Covered reports whether every failure was covered, and some by a quarantine.
func (r Result) Covered() bool {
	return r.any(func(e Execution) bool { return e.QuarantineID != nil }) &&
		!r.any(func(e Execution) bool { return e.Outcome == models.Failed && !e.Covered() })
}

// InOutage reports whether an outage rule covered a failure.
func (r Result) InOutage() bool { return r.any(func(e Execution) bool { return e.OutageID != nil }) }

// OnTarget reports whether a failure was covered as already failing on the target branch.
func (r Result) OnTarget() bool { return r.any(func(e Execution) bool { return e.OnTarget }) }

// CriticalRetry reports whether the test was critical, and passed only on retry.
func (r Result) CriticalRetry() bool { return r.any(func(e Execution) bool { return e.CriticalRetry }) }

// LookedBroken reports whether the test was guarded, and failed all its confirmation reruns.
func (r Result) LookedBroken() bool { return r.any(func(e Execution) bool { return e.LookedBroken }) }

// Overridden counts the test's variants, and those of them that are overridden as that outcome.
func (r Result) Overridden(as models.Outcome) (overridden, variants int) {
	byVariant := map[string]bool{}
	for _, e := range r.Executions {
		byVariant[e.Variant] = byVariant[e.Variant] || (e.Override != nil && *e.Override == as)
	}
	for _, is := range byVariant {
		if is {
			overridden++
		}
	}
	return overridden, len(byVariant)
}

func (r Result) any(has func(Execution) bool) bool { return slices.ContainsFunc(r.Executions, has) }

func (r *Result) add(execution Execution) {
	r.Executions = append(r.Executions, execution)
	r.Outcome = max(r.Outcome, execution.Outcome)
	r.DurationMS += execution.DurationMS
	judged := execution.Upload.Verdict
	r.Unmatched = r.Unmatched || slices.Contains(judged.Unmatched, execution.ReportedAs)
	r.Unconfirmed = r.Unconfirmed ||
		slices.ContainsFunc(judged.Covered, func(cover verdict.Cover) bool { return cover.Unconfirmed && cover.Test == execution.ReportedAs })
}
