package knownerror

import (
	"cmp"
	"slices"

	"flakeward/internal/core/verdict"
	"flakeward/models/history"
)

// RecurringError is the failures of a test that have the same error.
type RecurringError struct {
	// Example is the error as it last occurred, in Latest, and Known what [Of] makes of it. Both are empty where there is no text.
	Example  verdict.Error
	Known    verdict.KnownError
	Latest   history.Failure
	Failures int
}

// Recurring groups failures, given newest first, by their errors. The commonest comes first.
func Recurring(failures []history.Failure) (groups []RecurringError) {
	keys, places := NewKeys(), map[int64]int{}
	for _, failure := range failures {
		errors, counted := errorsOf(failure.Attempts), map[int64]bool{}
		if len(errors) == 0 {
			errors = []verdict.ErrorGroup{{{}}}
		}
		for _, group := range errors {
			key := keys.Of(group)
			if _, seen := places[key]; !seen {
				known, _ := Of(group)
				places[key], groups = len(groups), append(groups, RecurringError{Example: group[0], Known: known, Latest: failure})
			}
			if !counted[key] {
				counted[key] = true
				groups[places[key]].Failures++
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b RecurringError) int { return cmp.Compare(b.Failures, a.Failures) })
	return groups
}
