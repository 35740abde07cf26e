package ingest

import (
	"context"

	"gorm.io/gorm"

	"flakeward/internal/core/wire"
	"flakeward/internal/server/apperr"
	"flakeward/models"
)

// Start announces a shard, so that its run is pending until the upload arrives. It returns the run's number.
// Announcing twice, or after the upload with the same key, changes nothing.
func (s *Service) Start(ctx context.Context, access models.Access, details wire.Details) (number int, err error) {
	if details.Untrusted {
		return 0, apperr.Invalid("untrusted", "An untrusted run cannot be announced.")
	}
	details.Clean()
	if err := details.Validate(); err != nil {
		return 0, invalid(err)
	}
	err = s.store.WriteAs(ctx, access, models.UploadRuns, func(tx *models.Tx, access models.Access) error {
		uploaded, err := earlierReceipt(tx, access.Project, details.Key)
		if number = uploaded.Number; err != nil {
			return err
		}
		if uploaded.Repeated {
			return nil
		}
		if err := countTries(tx, access.Project.ID, &details); err != nil {
			return err
		}
		started := models.StartedRun{Project: access.Project}
		if started.Lane, err = findLane(tx, access.Project, details); err != nil {
			return err
		}
		started.Run, err = s.announce(tx, access.Project, started.Lane, details)
		if number = started.Run.Number; err != nil {
			return err
		}
		if !started.Run.Counts {
			return nil
		}
		return s.store.On.RunStarted.Send(tx, started)
	})
	return number, err
}

func (s *Service) announce(tx *models.Tx, project *models.Project, lane models.Lane, details wire.Details) (run models.Run, err error) {
	same := startsByKey(tx, lane, details)
	if details.Key == "" {
		same = startsByShard(tx, lane, details).Where("key_hash IS NULL")
	}
	if _, run, err = firstStart(tx, same); err != nil {
		return run, err
	}
	if run.ID != 0 {
		return run, nil
	}
	if run, err = joinRun(tx, project, lane, details, 0); err != nil {
		return run, err
	}
	shard := details.Shard.OrWhole()
	start := models.RunStart{
		RunID: run.ID, KeyHash: keyHash(details.Key), KeyOnly: details.Key != "" && details.Client != "",
		ShardIndex: shard.Index, ShardTotal: shard.Total, StartedAt: tx.Now,
	}
	if err := tx.Create(&start).Error; err != nil {
		return run, err
	}
	err = s.sumUp(tx, &run, nil)
	return run, err
}

// claimStart removes the announcement that an upload answers, and returns its run, or the zero run.
// That is the one with its key, or else the oldest of its shard that any upload may answer.
func claimStart(tx *models.Tx, lane models.Lane, details wire.Details) (models.Run, error) {
	start, run, err := firstStart(tx, startsByKey(tx, lane, details))
	if err == nil && start.ID == 0 {
		start, run, err = firstStart(tx, startsByShard(tx, lane, details).Where("NOT key_only"))
	}
	if err != nil {
		return run, err
	}
	if start.ID == 0 {
		return run, nil
	}
	return run, tx.Delete(&start).Error
}

func startsByKey(tx *models.Tx, lane models.Lane, details wire.Details) *gorm.DB {
	return tx.Where("project_id = ? AND key_hash = ?", lane.ProjectID, keyHash(details.Key))
}

// startsByShard goes by the commit where there is no build id.
func startsByShard(tx *models.Tx, lane models.Lane, details wire.Details) *gorm.DB {
	shard := details.Shard.OrWhole()
	return tx.Where("lane_id = ? AND build = ? AND attempt = ? AND local = ?", lane.ID, details.Build, attemptOf(details), details.Local).
		Where("build <> '' OR (commit = ? AND branch = ?)", details.Commit, details.Branch).
		Where(sameCommit, map[string]any{"Commit": details.Commit}).
		Where("shard_index = ? AND shard_total = ?", shard.Index, shard.Total)
}

func firstStart(tx *models.Tx, starts *gorm.DB) (start models.RunStart, run models.Run, err error) {
	err = starts.Joins("JOIN runs ON runs.id = run_id").Order("run_starts.id").Limit(1).Find(&start).Error
	if err == nil && start.ID != 0 {
		err = tx.Take(&run, start.RunID).Error
	}
	return start, run, err
}
