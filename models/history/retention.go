package history

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"flakeward/models"
)

// KeptOutcomes is how many of a test's newest outcomes are kept whatever their age. Variants of one upload count once.
const KeptOutcomes = 200

// mark is how far a pass has come in a project.
type mark struct {
	ProjectID     int64 `gorm:"primaryKey;autoIncrement:false"`
	UploadID      int64
	ExpiredBefore time.Time
}

func (mark) TableName() string { return "retention_marks" }

// pass is the work on one project between two marks.
type pass struct {
	store    *models.Store
	from, to mark
}

// DeleteExpired deletes what is older than the given number of days, in short transactions. With zero it keeps
// all results and messages. A pass that is cut off is taken up by the next.
//
// A result can only become deletable when its run expires or its test gets newer results. So a pass leaves the results
// of a project alone unless one of its runs has expired, or an upload has arrived, since the pass before.
func DeleteExpired(ctx context.Context, store *models.Store, days int) error {
	if err := deleteMailRecords(ctx, store); err != nil {
		return err
	}
	if days == 0 {
		return nil
	}
	before := store.Now().AddDate(0, 0, -days)
	return errors.Join(
		deleteMessages(ctx, store, before),
		deleteWhere(ctx, store, "error_sightings", "finished_at < ?", before),
		deleteWhere(ctx, store, "proofs", "verified_at < ? AND test_id NOT IN (SELECT test_id FROM quarantines WHERE released_at IS NULL)", before),
		deleteWhere(ctx, store, "skipped_jobs", "created_at < ?", before),
		deleteWhere(ctx, store, "job_tries", "created_at < ?", before),
		deleteWhere(ctx, store, "new_test_repeats", "finished_at < ?", before),
		store.EachProject(ctx, store.DB(ctx).Table("projects").Select("id"), func(id int64) error { return sweepProject(ctx, store, id, before) }),
	)
}

func sweepProject(ctx context.Context, store *models.Store, projectID int64, before time.Time) error {
	p := pass{store: store}
	if err := store.DB(ctx).Where("project_id = ?", projectID).Find(&p.from).Error; err != nil {
		return err
	}
	// Under the lock no upload of the project is in flight, so none with a lower id can appear later.
	// The counters need a run's results to take it out again, so nothing expires from the oldest run in the counters on.
	// The same goes for a run that the daily totals have yet to count.
	err := store.WriteProject(ctx, projectID, func(tx *models.Tx, _ *models.Project) error {
		return tx.Raw(`SELECT CAST(@project AS bigint) AS project_id, (SELECT coalesce(max(id), 0) FROM uploads) AS upload_id,
			least(CAST(@before AS timestamptz), (
				SELECT min(finished_at) FROM runs WHERE in_counters AND project_id = @project AND finished_at < @before), (
				SELECT min(finished_at) FROM pending_totals p JOIN runs ON runs.id = run_id WHERE p.project_id = @project)) AS expired_before`,
			map[string]any{"project": projectID, "before": before}).Scan(&p.to).Error
	})
	if err != nil {
		return err
	}
	if err := p.deleteResults(ctx); err != nil {
		return fmt.Errorf("delete results: %w", err)
	}
	if err := p.deleteRuns(ctx); err != nil {
		return fmt.Errorf("delete runs: %w", err)
	}
	if err := p.write(ctx, p.deleteErrorGroups); err != nil {
		return fmt.Errorf("delete error groups: %w", err)
	}
	return p.write(ctx, func(tx *models.Tx) error { return tx.Save(&p.to).Error })
}

// deleteErrorGroups deletes those whose sightings have all expired.
func (p pass) deleteErrorGroups(tx *models.Tx) error {
	return tx.Exec(`DELETE FROM error_groups g WHERE project_id = ?
		AND NOT EXISTS (SELECT FROM error_sightings s WHERE s.project_id = g.project_id AND s.error_key = g.error_key)`, p.to.ProjectID).Error
}

// changedRuns selects the runs that have expired or had an upload between the marks.
func (p pass) changedRuns(db *gorm.DB) *gorm.DB {
	return db.Raw(`SELECT id FROM runs WHERE project_id = ? AND finished_at >= ? AND finished_at < ?
		UNION SELECT run_id FROM uploads WHERE project_id = ? AND id > ? AND id <= ?`,
		p.to.ProjectID, p.from.ExpiredBefore, p.to.ExpiredBefore, p.to.ProjectID, p.from.UploadID, p.to.UploadID)
}

func (p pass) write(ctx context.Context, change func(tx *models.Tx) error) error {
	return p.store.WriteProject(ctx, p.to.ProjectID, func(tx *models.Tx, _ *models.Project) error { return change(tx) })
}
