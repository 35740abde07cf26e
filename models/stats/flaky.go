package stats

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/core/flakiness"
	"flakeward/models"
)

// The lengths of a window, in days.
const (
	DefaultDays = 14
	MaxDays     = 90
)

const day = 24 * time.Hour

// FlakyTest is one test's results in a window.
type FlakyTest struct {
	flakiness.Window
	// Test holds the id, name, file, owners, kinds, retries and critical mark.
	Test        *models.Test
	Quarantined bool
	// TreatedAsCritical is also set for a Go subtest or a numbered namesake of a critical test.
	TreatedAsCritical bool
	// LastRun is the number of the test's newest run in the window, or 0.
	LastRun     int
	LastRunAt   time.Time
	LastOutcome models.Outcome

	testID int64
}

// Totals sums up a window.
type Totals struct {
	Days int
	// Tests counts those that ran, and Quarantined those that are quarantined now.
	Flaky, Quarantined, Tests int
	// RetriedRuns counts the runs in which some test was retried.
	RetriedRuns int
}

// Reliability lists the flaky tests and the quarantined ones, worst first.
type Reliability struct {
	Totals
	FlakyTests, QuarantinedTests []FlakyTest
	// Longest is the length of the longer list, before it was cut to a page.
	Longest int
}

// Reliability covers the last days, brought within 1 and [MaxDays]. Each list is cut to the page, or whole with none.
// An owner, as in [models.OwnedBy], narrows the lists but not the totals.
func (s *Service) Reliability(ctx context.Context, access models.Access, days int, owner string, page *models.Page) (Reliability, error) {
	found, err := s.survey(ctx, access, days)
	if err != nil {
		return Reliability{}, err
	}
	w := found.window
	narrow, err := matching(s.store.DB(ctx), access.Project.ID, "", owner)
	if err != nil {
		return Reliability{}, err
	}
	flaky, quarantined := narrow(w.flaky), narrow(w.worstFirst(found.quarantined))
	longest := max(len(flaky), len(quarantined))
	if page != nil {
		flaky, quarantined = models.PageOf(flaky, *page).Items, models.PageOf(quarantined, *page).Items
	}
	report := Reliability{Totals: found.totals, Longest: longest, FlakyTests: w.rows(flaky, found.quarantined), QuarantinedTests: w.rows(quarantined, found.quarantined)}
	return report, loadTests(s.store.DB(ctx), report.FlakyTests, report.QuarantinedTests)
}

// Flaky returns a page of the report's flaky tests whose names contain search. The owner is as in [models.OwnedBy].
func (s *Service) Flaky(ctx context.Context, access models.Access, days int, search, owner string, page models.Page) (Totals, models.Paged[FlakyTest], error) {
	found, err := s.survey(ctx, access, days)
	if err != nil {
		return Totals{}, models.Paged[FlakyTest]{}, err
	}
	db := s.store.DB(ctx)
	narrow, err := matching(db, access.Project.ID, search, owner)
	if err != nil {
		return Totals{}, models.Paged[FlakyTest]{}, err
	}
	ids := models.PageOf(narrow(found.window.flaky), page)
	rows := models.Paged[FlakyTest]{Items: found.window.rows(ids.Items, found.quarantined), Total: ids.Total, Page: page}
	return found.totals, rows, loadTests(db, rows.Items)
}

// matching returns a function that keeps, of a list of tests, those with a part of a name and an owner. Either may be empty.
func matching(db *gorm.DB, projectID int64, search, owner string) (func([]int32) []int32, error) {
	if search == "" && owner == "" {
		return func(ids []int32) []int32 { return ids }, nil
	}
	query := db.Model(&models.Test{}).Select("id").Where("project_id = ?", projectID).Where(models.OwnedBy(owner)).Order("id")
	if search != "" {
		query = query.Where("name ILIKE ?", models.Containing(search))
	}
	var matches models.Numbers[int32]
	err := db.Raw("SELECT ARRAY(?)::text", query).Row().Scan(&matches)
	return func(ids []int32) []int32 {
		return slices.DeleteFunc(slices.Clone(ids), func(id int32) bool { return !testIDs(matches).has(id) })
	}, err
}

// survey is a window, with the tests that are quarantined now.
type survey struct {
	window      *window
	quarantined testIDs
	totals      Totals
}

func (s *Service) survey(ctx context.Context, access models.Access, days int) (survey, error) {
	if err := access.Require(models.View); err != nil {
		return survey{}, err
	}
	db, now := s.store.DB(ctx), s.store.Now()
	days = min(max(days, 1), MaxDays)
	w, err := s.windows.get(db, access.Project, days, now, windowOf)
	if err != nil {
		return survey{}, err
	}
	var quarantined []int32
	err = db.Model(&models.Quarantine{}).Where("project_id = ?", access.Project.ID).Where(models.InForce(now)).
		Distinct().Order("test_id").Pluck("test_id", &quarantined).Error
	return survey{w, quarantined, Totals{
		Days: days, Flaky: len(w.flaky), Quarantined: len(quarantined), Tests: w.attendance.tests, RetriedRuns: w.retriedRuns,
	}}, err
}

func loadTests(db *gorm.DB, lists ...[]FlakyTest) error {
	var ids []int64
	rows := map[int64][]*FlakyTest{}
	for _, list := range lists {
		for i, row := range list {
			rows[row.testID], ids = append(rows[row.testID], &list[i]), append(ids, row.testID)
			list[i].Test = &models.Test{}
		}
	}
	query := db.Raw("SELECT id, name, file, owners, kind, reported_kind, retries, critical_at, "+models.TreatedAsCritical+" FROM tests WHERE id = ANY(?)", models.Array(ids))
	var t models.Test
	var critical bool
	return models.EachRow(query, []any{&t.ID, &t.Name, &t.File, &t.Owners, &t.Kind, &t.ReportedKind, &t.Retries, &t.CriticalAt, &critical}, func() {
		for _, row := range rows[t.ID] {
			*row.Test, row.TreatedAsCritical = t, critical
		}
	})
}
