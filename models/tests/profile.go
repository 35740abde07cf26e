package tests

import (
	"context"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/core/flakiness"
	"flakeward/models"
	"flakeward/models/health"
	"flakeward/models/history"
	"flakeward/models/knownerror"
	"flakeward/models/quarantine"
	"flakeward/models/watch"
)

const (
	// FailuresRead is how many of a test's newest failures its errors are grouped from.
	FailuresRead = 100
	resultsShown = 20
)

// Controls is a test as its Test Controls button needs it.
type Controls struct {
	Entry
	// Watch is the actor's, or nil.
	Watch *watch.Watch
	// TreatedAsCritical is also set for a Go subtest or a numbered namesake of a critical test.
	TreatedAsCritical bool
}

// Profile is a test over time.
type Profile struct {
	Controls
	Recent []models.Outcome
	// Days holds the period of its rates, by day in UTC, oldest first.
	Days    []history.Day
	Errors  []knownerror.RecurringError
	Results []history.TestResult
	// Changes are those of its health, newest first. Assessment holds it against the bars of auto-quarantine.
	Changes    []health.Change
	Assessment flakiness.Assessment
	Onset      health.Onset
	// LooksLike is left for [Service.LooksLike] to give, as only the page shows it.
	LooksLike *Entry
}

// Controls returns a test with the actor's watch on it.
func (s *Service) Controls(ctx context.Context, access models.Access, id int64) (controls Controls, err error) {
	if controls.Entry, err = s.Get(ctx, access, id); err != nil {
		return controls, err
	}
	critical, err := quarantine.CriticalAmong(s.store.DB(ctx), controls.ID)
	if err != nil {
		return controls, err
	}
	controls.TreatedAsCritical = len(critical) > 0
	watches, err := watch.Of(s.store.DB(ctx), access.UserID(), controls.ID)
	if own, watching := watches[controls.ID]; watching {
		controls.Watch = &own
	}
	return controls, err
}

// Profile returns a test with its recent history.
func (s *Service) Profile(ctx context.Context, access models.Access, id int64) (profile Profile, err error) {
	if profile.Controls, err = s.Controls(ctx, access, id); err != nil {
		return profile, err
	}
	db, now := s.store.DB(ctx), s.store.Now()
	// The assessment reads up to a thousand results, which takes as long as the rest.
	err = models.Together(func() (err error) {
		profile.Assessment, err = health.Assess(db, access.Project, profile.Test, now)
		return err
	}, func() (err error) {
		if profile.Onset, err = health.OnsetOf(db, access.Project, profile.Test); err != nil {
			return err
		}
		return profile.readHistory(db, now)
	})
	return profile, err
}

func (p *Profile) readHistory(db *gorm.DB, now time.Time) error {
	recent, err := history.RecentOutcomes(db, p.ProjectID, []int64{p.ID})
	if err != nil {
		return err
	}
	failures, err := history.Failures(db, p.ID, FailuresRead)
	if err != nil {
		return err
	}
	p.Recent, p.Errors = recent[p.ID], knownerror.Recurring(failures)
	if p.Days, err = history.Days(db, p.ID, now); err != nil {
		return err
	}
	if p.Changes, err = health.Changes(db, p.ID); err != nil {
		return err
	}
	p.Results, err = history.LatestResults(db, p.ID, resultsShown)
	return err
}

// Results returns a test's results, newest first.
func (s *Service) Results(ctx context.Context, access models.Access, id int64, page models.Page) (models.Paged[history.TestResult], error) {
	test, err := s.Get(ctx, access, id)
	if err != nil {
		return models.Paged[history.TestResult]{}, err
	}
	return history.TestResults(s.store.DB(ctx), test.ID, page)
}
