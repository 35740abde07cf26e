package quarantine

import (
	"fmt"
	"math/bits"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flakeward/internal/core/flakiness"
	"flakeward/internal/core/verdict"
	"flakeward/models"
	"flakeward/models/history"
)

// earlierResults is how many results from before a quarantine are weighed.
const earlierResults = 1000

// historiesAtOnce bounds the memory that measuring takes.
const historiesAtOnce = 100

// MeasureProgress works out quarantines' progress from their tests' whole history, without saving it. Test must be loaded.
func MeasureProgress(db *gorm.DB, project *models.Project, quarantines ...*models.Quarantine) error {
	// Those that began together in one scope, as from an import or a bulk action, share their queries.
	type alike struct {
		branch, pipeline, job string
		createdAt             int64
	}
	groups := map[alike][]*models.Quarantine{}
	for _, q := range quarantines {
		key := alike{q.Branch, q.Pipeline, q.Job, q.CreatedAt.UnixNano()}
		groups[key] = append(groups[key], q)
	}
	for _, group := range groups {
		for batch := range slices.Chunk(group, historiesAtOnce) {
			if err := measureFromStart(db, project, batch); err != nil {
				return fmt.Errorf("read quarantined tests' history: %w", err)
			}
		}
	}
	return nil
}

// measureFromStart measures quarantines of one scope and one beginning.
func measureFromStart(db *gorm.DB, project *models.Project, group []*models.Quarantine) error {
	s := scopeOf(project, group[0])
	atHome, err := history.RanAmong(db, testsOf(group), homeSince(group[0]), s.homeRuns())
	if err != nil {
		return err
	}
	byHome := map[bool][]*models.Quarantine{}
	for _, q := range group {
		q.RunsAtHome = slices.Contains(atHome, q.TestID)
		byHome[q.RunsAtHome] = append(byHome[q.RunsAtHome], q)
	}
	repeated, err := repetitions(db, s, time.Time{}, group...)
	if err != nil {
		return err
	}
	for runsAtHome, quarantines := range byHome {
		results, err := evidence(db, testsOf(quarantines), s.runs(runsAtHome), group[0].CreatedAt)
		if err != nil {
			return err
		}
		for _, q := range quarantines {
			observations, past := slices.Concat(results[q.TestID], repeated[q.ID]), flakiness.Past{}
			if len(observations) > 0 {
				past.Until = slices.MinFunc(observations, flakiness.Compare).At
			}
			goOn(project, q, past, observations)
		}
	}
	return nil
}

func testsOf(quarantines []*models.Quarantine) []int64 {
	ids := make([]int64, len(quarantines))
	for i, q := range quarantines {
		ids[i] = q.TestID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// measureOn is [MeasureProgress] for quarantines that may have a past, and then reads only what came after it.
func measureOn(tx *models.Tx, project *models.Project, quarantines []*models.Quarantine) error {
	// Those of one scope share a query, unless that would read much more than twice what one of them needs.
	type alike struct {
		branch, pipeline, job string
		runsAtHome            bool
		age                   int
	}
	groups := map[alike][]*models.Quarantine{}
	for _, q := range quarantines {
		if q.Past != nil {
			key := alike{q.Branch, q.Pipeline, q.Job, q.RunsAtHome, bits.Len64(uint64(tx.Now.Sub(q.Past.Until) / time.Second))}
			groups[key] = append(groups[key], q)
		} else if err := MeasureProgress(tx.DB, project, q); err != nil {
			return err
		}
	}
	for _, group := range groups {
		if err := measureAlike(tx.DB, project, group); err != nil {
			return fmt.Errorf("read quarantined tests' latest results: %w", err)
		}
	}
	return nil
}

func measureAlike(db *gorm.DB, project *models.Project, group []*models.Quarantine) error {
	s, tests := scopeOf(project, group[0]), testsOf(group)
	from := slices.MinFunc(group, func(a, b *models.Quarantine) int { return a.Past.Until.Compare(b.Past.Until) }).Past.Until
	results, err := history.Observations(db, history.Selection{
		TestIDs: tests, Where: clause.And(s.runs(group[0].RunsAtHome), clause.Gte{Column: "finished_at", Value: from}),
	})
	if err != nil {
		return err
	}
	repeated, err := repetitions(db, s, from, group...)
	for _, q := range group {
		later := slices.DeleteFunc(slices.Concat(results[q.TestID], repeated[q.ID]), func(o flakiness.Observation) bool { return o.At.Before(q.Past.Until) })
		goOn(project, q, *q.Past, later)
	}
	return err
}

func goOn(project *models.Project, q *models.Quarantine, past flakiness.Past, later []flakiness.Observation) {
	whole, stored := past.Add(later, q.CreatedAt)
	q.Past, q.Stale, q.Due = &stored, false, false
	q.PassesInARow, q.Odds, q.LastCountedAt, q.LastBadAt = whole.Streak, whole.Builds.Odds, whole.LastAt, whole.LastBadAt
	q.PassesNeeded = passesNeeded(project, q.Progress)
	q.WasUnhealthy = q.WasUnhealthy || q.Test.Health != flakiness.Healthy
	planGuard(q, whole.Bursts)
}

func note(s *models.Progress, at time.Time, clean bool) {
	if at.After(s.LastCountedAt) {
		s.LastCountedAt = at
	}
	if !clean && at.After(s.LastBadAt) {
		s.LastBadAt = at
	}
}

func passesNeeded(project *models.Project, s models.Progress) int {
	if project.ReleaseOnEvidence {
		return s.Odds.PassesNeeded(project.ReleaseAfterPasses)
	}
	return project.ReleaseAfterPasses
}

// evidence returns, by test, all results that count since a quarantine began, and the latest of those before.
func evidence(db *gorm.DB, tests []int64, runs clause.Expression, began time.Time) (map[int64][]flakiness.Observation, error) {
	results, err := history.Observations(db, history.Selection{
		TestIDs: tests, Where: clause.And(runs, clause.Lt{Column: "finished_at", Value: began}), Newest: earlierResults,
	})
	if err != nil {
		return nil, err
	}
	since, err := history.Observations(db, history.Selection{
		TestIDs: tests, Where: clause.And(runs, clause.Gte{Column: "finished_at", Value: began}),
	})
	for test, later := range since {
		results[test] = append(results[test], later...)
	}
	return results, err
}

// homeSince is the time after which one run at home shows that the test runs there.
func homeSince(q *models.Quarantine) time.Time { return q.CreatedAt.Add(-models.Window) }

// repetitions returns, by quarantine, those that count from a time on, and those of merged proofs.
func repetitions(db *gorm.DB, s scope, from time.Time, quarantines ...*models.Quarantine) (map[int64][]flakiness.Observation, error) {
	ids := make([]int64, len(quarantines))
	for i, q := range quarantines {
		ids[i] = q.ID
	}
	var batches []models.Verification
	if err := db.Where("quarantine_id = ANY(?) AND created_at >= ?", models.Array(ids), from).Find(&batches).Error; err != nil {
		return nil, err
	}
	proofs, err := proofsOf(db, s.project, quarantines)
	observations := map[int64][]flakiness.Observation{}
	for _, q := range quarantines {
		for _, p := range proofs[q.ID] {
			observations[q.ID] = append(observations[q.ID], proved(p, q)...)
		}
	}
	for _, batch := range batches {
		if !s.isHome(batch.Branch, batch.PullRequest) {
			continue
		}
		for i, status := range batch.Repetitions {
			o := flakiness.Observation{Run: batch.ID, At: batch.CreatedAt, Repetition: i + 1, Outcome: flakiness.Failed}
			if status == verdict.StatusPassed {
				o.Outcome = flakiness.Passed
			}
			observations[batch.QuarantineID] = append(observations[batch.QuarantineID], o)
		}
	}
	return observations, err
}

func planGuard(q *models.Quarantine, bursts flakiness.Bursts) {
	q.ConfirmReruns, q.StandDown = nil, ""
	if q.ConfirmFailures {
		guard := bursts.PlanGuard(q.Test.KeepsFailing)
		if q.StandDown = guard.StandDown; guard.Armed() {
			q.ConfirmReruns = &guard.Reruns
		}
	}
	q.Unconfirmed = q.Unconfirmed && q.ConfirmReruns != nil
}
