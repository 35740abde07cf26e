package ingest

import (
	"fmt"

	"flakeward/internal/core/wire"
	"flakeward/models"
)

// countTries sets the attempt of a job that can only name its try. A try keeps the attempt that it first got.
// One that is heard of after a later try joins that try's attempt, and so cannot clear it.
func countTries(tx *models.Tx, projectID int64, details *wire.Details) error {
	if details.Attempt != 0 || details.TryID <= 0 || details.TryOf == "" || details.Untrusted {
		return nil
	}
	err := tx.Raw(`INSERT INTO job_tries (project_id, job, try_id, attempt, created_at)
		SELECT @project, @job, @try, 1 + coalesce(max(attempt), 0), @now FROM job_tries WHERE project_id = @project AND job = @job AND try_id < @try
		ON CONFLICT (project_id, job, try_id) DO UPDATE SET attempt = job_tries.attempt RETURNING attempt`,
		map[string]any{"project": projectID, "job": models.Hash(details.TryOf), "try": details.TryID, "now": tx.Now}).Scan(&details.Attempt).Error
	if err != nil {
		return fmt.Errorf("count a job's tries: %w", err)
	}
	return nil
}
