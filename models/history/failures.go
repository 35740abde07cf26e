package history

import (
	"time"

	"gorm.io/gorm"

	"flakeward/internal/core/verdict"
	"flakeward/models"
)

// Failure is a result with a failed attempt: one that failed, passed on retry or had mixed trials.
type Failure struct {
	FinishedAt                   time.Time
	RunNumber                    int
	Branch, Commit, Job, Variant string
	Outcome                      models.Outcome
	Attempts                     models.List[verdict.Attempt]
	// UploadID and VariantID lead to its output.
	UploadID  int64
	VariantID int16
}

// Errors returns the errors of the failed attempts, in order.
func (f Failure) Errors() (errors []verdict.Error) {
	for _, attempt := range f.Attempts {
		if attempt.Failed() {
			errors = append(errors, attempt.Errors...)
		}
	}
	return errors
}

// Failures returns a test's newest failures in runs that count, newest first.
func Failures(db *gorm.DB, testID int64, limit int) (failures []Failure, err error) {
	err = db.Raw(`SELECT d.finished_at, runs.number AS run_number, branch, commit, job, coalesce(variants.name, '') AS variant, outcome, attempts,
			d.upload_id, d.variant_id
		FROM result_details d JOIN runs ON runs.id = d.run_id JOIN lanes ON lanes.id = runs.lane_id
		LEFT JOIN variants ON variants.project_id = d.project_id AND variants.id = d.variant_id
		WHERE test_id = ? AND counts AND (outcome IN `+bad+` OR mixed_trials)
		ORDER BY d.finished_at DESC, d.upload_id DESC LIMIT ?`, testID, limit).Scan(&failures).Error
	return failures, err
}

// FailuresInRun returns the outcomes and attempts of a test's results in the run with that number, unless they were plain.
func FailuresInRun(db *gorm.DB, test models.Test, run int64) (failures []Failure, err error) {
	err = db.Raw(`SELECT outcome, attempts FROM runs JOIN run_uploads u ON u.run_id = runs.id JOIN result_details d USING (upload_id)
		WHERE runs.project_id = ? AND number = ?::bigint AND test_id = ?::bigint ORDER BY upload_id, variant_id`, test.ProjectID, run, test.ID).Scan(&failures).Error
	return failures, err
}

// OtherFailure is a test with the start of its first error.
type OtherFailure struct {
	TestID  int64
	Message string
}

// OtherFailures samples the failures of the project's other tests, from its latest failing runs.
func OtherFailures(db *gorm.DB, test models.Test, runs, limit int) (failures []OtherFailure, err error) {
	err = db.Raw(`SELECT test_id, coalesce(left(jsonb_path_query_first(attempts, '$[*].errors[0].message') #>> '{}', 500), '') AS message
		FROM (SELECT id FROM runs WHERE project_id = ? AND counts AND failed + flaky > 0 ORDER BY finished_at DESC LIMIT ?) latest
		JOIN uploads ON uploads.run_id = latest.id JOIN result_details ON upload_id = uploads.id
		WHERE test_id <> ? AND outcome IN `+bad+` LIMIT ?`, test.ProjectID, runs, test.ID, limit).Scan(&failures).Error
	return failures, err
}

// CoveredFailure is a run in which a quarantine covered its test's failure.
type CoveredFailure struct {
	Number         int64
	FinishedAt     time.Time
	Branch, Commit string
	// Error is the first line of the failure's first error.
	Error string
	// BuildFailed is set when the build failed all the same, for another reason.
	BuildFailed bool
}

// CoveredFailures lists the runs since a time in which a quarantine covered a failure, newest first.
func CoveredFailures(db *gorm.DB, quarantineID int64, since time.Time, page models.Page) (list models.Paged[CoveredFailure], err error) {
	covered := db.Table("result_details").Select("DISTINCT ON (run_id) run_id, finished_at, attempts").
		Where("quarantine_id = ? AND finished_at > ?", quarantineID, since).Order("run_id, finished_at, variant_id")
	list, err = models.Fetch[CoveredFailure](db.Table("(?) AS d JOIN runs ON runs.id = d.run_id", covered).
		Select(`number, d.finished_at, branch, commit, build_failed, coalesce(jsonb_path_query_first(attempts, '$[*].errors[0].message') #>> '{}', '') AS error`).
		Order("d.finished_at DESC, number DESC"), page)
	for i := range list.Items {
		list.Items[i].Error = verdict.FirstLine(list.Items[i].Error)
	}
	return list, err
}
