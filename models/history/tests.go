package history

import (
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flakeward/models"
)

// TestResult is one variant's result in one run.
type TestResult struct {
	FinishedAt                   time.Time
	RunNumber                    int
	Branch, Commit, Job, Variant string
	Reported, Outcome            models.Outcome
	DurationMS                   int64 `gorm:"column:duration_ms"`
	Covered, Overridden          bool
}

// TestResults returns a page of a test's results in runs that count, newest first.
func TestResults(db *gorm.DB, testID int64, page models.Page) (models.Paged[TestResult], error) {
	return models.Fetch[TestResult](db.Table("(?) AS found", testResults(db, testID)), page)
}

// LatestResults is the start of [TestResults], without counting the rest.
func LatestResults(db *gorm.DB, testID int64, limit int) (results []TestResult, err error) {
	err = testResults(db, testID).Limit(limit).Scan(&results).Error
	return results, err
}

func testResults(db *gorm.DB, testID int64) *gorm.DB {
	return db.Table(historyOf("?"), testID).
		Select(`finished_at, run_number, branch, commit, reported, outcome, duration_ms, override IS NOT NULL AS overridden,
			 quarantine_id IS NOT NULL AS covered,
			(SELECT job FROM lanes WHERE id = history.lane_id),
			coalesce((SELECT name FROM variants v WHERE v.project_id = history.project_id AND v.id = history.variant_id), '') AS variant`).
		Where("counts").Order("finished_at DESC, upload_id DESC, variant_id")
}

// Day counts a test's runs on one day, each by its worst variant.
type Day struct {
	Date                  time.Time
	Passed, Flaky, Failed int
}

// Days returns a test's runs within [models.Window], as its rates count them, by day in UTC and oldest first.
func Days(db *gorm.DB, testID int64, now time.Time) (all []Day, err error) {
	const day = 24 * time.Hour
	from := now.Add(-models.Window)
	err = db.Raw(`SELECT date, count(*) FILTER (WHERE worst = `+passed+`) AS passed, count(*) FILTER (WHERE worst = `+flaky+`) AS flaky,
			count(*) FILTER (WHERE worst = `+failed+`) AS failed
		FROM generate_series(CAST(@first AS timestamptz), @today, '1 day') AS date LEFT JOIN (
			SELECT date_trunc('day', max(finished_at)) AS date, max(outcome) AS worst FROM `+historyOf("@test")+`
			WHERE finished_at > @from AND counts AND outcome IN `+ran+` GROUP BY run_id) runs USING (date)
		GROUP BY date ORDER BY date`,
		map[string]any{"test": testID, "from": from, "first": from.Truncate(day), "today": now.Truncate(day)}).Scan(&all).Error
	return all, err
}

// Moments are when a test last passed, and first and last had a failed attempt. The pull request is the first failure's.
type Moments struct {
	LatestSuccess, EarliestFailure, LatestFailure time.Time
	PullRequest                                   int
	PullRequestTitle                              string
}

// MomentsOf returns a test's moments in runs that count.
func MomentsOf(db *gorm.DB, testID int64) (moments Moments, err error) {
	err = db.Raw(`WITH failures AS (
			SELECT d.finished_at, run_id FROM result_details d JOIN runs ON runs.id = run_id
			WHERE test_id = @test AND counts AND coalesce(override, outcome) IN `+bad+`)
		SELECT (SELECT finished_at FROM `+historyOf("@test")+` WHERE counts AND outcome = `+passed+` ORDER BY 1 DESC LIMIT 1) AS latest_success,
			(SELECT max(finished_at) FROM failures) AS latest_failure, earliest.*
		FROM (SELECT) AS always LEFT JOIN (
			SELECT f.finished_at AS earliest_failure, pull_request, pull_request_title
			FROM failures f JOIN runs ON runs.id = f.run_id ORDER BY f.finished_at LIMIT 1) earliest ON true`,
		map[string]any{"test": testID}).Scan(&moments).Error
	return moments, err
}

// HasRun reports whether a test has run after a time, in a run that counts and meets a condition like [Selection.Where].
func HasRun(db *gorm.DB, testID int64, after time.Time, where clause.Expression) (bool, error) {
	found, err := RanAmong(db, []int64{testID}, after, where)
	return len(found) > 0, err
}

// RanAmong returns those of the tests for which [HasRun] holds.
func RanAmong(db *gorm.DB, testIDs []int64, after time.Time, where clause.Expression) (found []int64, err error) {
	results := db.Table(historyOf("wanted.id")).Select("1").Where(where).Where("counts AND outcome IN "+ran+" AND finished_at > ? AND "+takenIn, after)
	err = db.Raw("SELECT wanted.id FROM unnest(?::integer[]) AS wanted (id), LATERAL (? LIMIT 1) h", models.Array(testIDs), results).Scan(&found).Error
	return found, err
}

// DetailsOfTests returns what it takes to classify those of the tests' results that have details and meet a condition on
// d.run_id and d.test_id. They are in the order of test, run and variant.
func DetailsOfTests(db *gorm.DB, testIDs []int64, where clause.Expression) (details []models.ResultDetail, err error) {
	query := db.Raw(`SELECT test_id, run_id, outcome, override, mixed_trials, rerun_passed, incident, recovered FROM result_details d
		WHERE test_id = ANY(?::integer[]) AND ? ORDER BY test_id, run_id, variant_id, upload_id`, models.Array(testIDs), where)
	var d models.ResultDetail
	err = models.EachRow(query, []any{&d.TestID, &d.RunID, &d.Outcome, &d.Override, &d.MixedTrials, &d.RerunPassed, &d.Incident, &d.Recovered}, func() {
		details = append(details, d)
	})
	return details, err
}
