package quarantine

import (
	"maps"
	"slices"
	"time"

	"flakeward/internal/core/verdict"
	"flakeward/models"
	"flakeward/models/history"
	"flakeward/models/knownerror"
)

// branchInLane names a [history.Branch].
type branchInLane struct {
	laneID int64
	name   string
}

// branchFailure is a test's latest failure on a branch, with its run.
type branchFailure struct {
	history.Latest
	runID int64
}

// noteFailing keeps what [history.Branch.Failing] would find, if a side has a use for it. It leaves out an incident's
// failures, and cannot tell that a run is of an older commit.
func (p *period) noteFailing(u storedUpload) {
	if u.run.IsPullRequest || u.run.Branch == "" || !slices.ContainsFunc(p.sides, func(s *side) bool { return s.project.ForgiveTargetFailures }) {
		return
	}
	branch := branchInLane{u.run.LaneID, u.run.Branch}
	if p.failing[branch] == nil {
		p.failing[branch] = map[history.TestVariant]branchFailure{}
	}
	failing := p.failing[branch]
	for _, group := range u.outcomes {
		for _, testID := range group.TestIDs {
			delete(failing, history.TestVariant{TestID: int64(testID), VariantID: group.VariantID})
		}
	}
	if u.endsRun && u.run.IsFull && !u.run.Inherits {
		maps.DeleteFunc(failing, func(_ history.TestVariant, f branchFailure) bool { return f.runID != u.run.ID })
	}
	for _, d := range u.details {
		if key := (history.TestVariant{TestID: d.TestID, VariantID: d.VariantID}); d.Outcome == models.Failed && !d.Incident {
			named := p.named(d)
			latest := history.Latest{TestVariant: key, Test: named.Test, Variant: named.Variant, FinishedAt: u.FinishedAt, Attempts: d.Attempts}
			failing[key] = branchFailure{latest, u.run.ID}
		}
	}
	p.lastPushed[branch] = u.FinishedAt
	maps.DeleteFunc(p.lastPushed, func(other branchInLane, at time.Time) bool {
		stale := u.FinishedAt.Sub(at) > knownerror.TargetFailureAge
		if stale {
			delete(p.failing, other)
		}
		return stale
	})
}

// targetRule returns the rule that the side's settings give a result by its target branch's failure.
func (s *side) targetRule(u storedUpload, d models.ResultDetail) (verdict.Rule, bool) {
	failure, fails := s.failing[branchInLane{u.run.LaneID, u.run.TargetBranch}][history.TestVariant{TestID: d.TestID, VariantID: d.VariantID}]
	if !fails || !s.project.ForgiveTargetFailures {
		return verdict.Rule{}, false
	}
	return knownerror.TargetRule(s.project, failure.Latest, verdict.Place{Branch: u.run.TargetBranch})
}
