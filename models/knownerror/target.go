package knownerror

import (
	"regexp"
	"slices"
	"time"

	"flakeward/internal/core/verdict"
	"flakeward/models"
	"flakeward/models/history"
)

// TargetFailureAge is the age at which a branch's failure no longer covers a pull request's.
const TargetFailureAge = 24 * time.Hour

// comparesLongNumber matches an assertion about a value that known errors take for an id, and so cannot tell from another.
var comparesLongNumber = regexp.MustCompile(`(?is)(?:assert|expect|received|actual|\bwant\b|\bgot\b|[!=]=).*\b\d{5,}\b`)

// TargetRule returns the rule by which a failure at a place covers the same one in pull requests into its branch.
// It reports false for a failure with no error to compare, or with values that would not be compared.
func TargetRule(project *models.Project, failure history.Latest, at verdict.Place) (verdict.Rule, bool) {
	known := OfFailure(failure.Attempts)
	rule := verdict.Rule{
		ID: failure.TestID, Kind: verdict.TargetFailure, Test: failure.Test, Variant: failure.Variant,
		EndsAt: new(failure.FinishedAt.Add(TargetFailureAge).UTC()), Branch: at.Branch, Pipeline: at.Pipeline, Job: at.Job, Leg: at.Leg,
		// A run that names a target and no branch is a pull request's.
		ExceptBranches: slices.DeleteFunc(project.DefaultBranches(), func(name string) bool { return name == "" }),
	}.WithErrors(known)
	rule.Requires = rule.Features()
	return rule, len(known) > 0 && !slices.ContainsFunc(known, func(k verdict.KnownError) bool {
		return comparesLongNumber.MatchString(k.Text() + "\n" + k.Detail)
	})
}
