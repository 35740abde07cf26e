package health

import (
	"fmt"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/core/flakiness"
	"flakeward/models"
	"flakeward/models/history"
)

// Onset is where a test's present trouble began on the default branch. A commit is empty when it is not known.
type Onset struct {
	LastGoodCommit, FirstBadCommit string
	// CompareURL shows the changes between two different commits, if the repository's address is known.
	CompareURL string
}

// OnsetOf reads the series that gives the test its health, and of several the one that turned first. A broken one began with
// its latest stretch of failures, and a flaky one when it was last healthy.
func OnsetOf(db *gorm.DB, project *models.Project, test models.Test) (Onset, error) {
	if test.Health == flakiness.Healthy {
		return Onset{}, nil
	}
	var worst struct {
		LaneID    int64
		VariantID int16
		TurnedAt  time.Time
	}
	err := db.Raw(`SELECT lane_id, variant_id, coalesce((SELECT max(at) FROM series_changes c WHERE c.test_id = s.test_id
			AND c.lane_id = s.lane_id AND c.variant_id = s.variant_id AND from_health = ?), last_at) AS turned_at
		FROM series_states s WHERE test_id = ? AND health = ? AND NOT ? ORDER BY turned_at, lane_id, variant_id LIMIT 1`,
		flakiness.Healthy, test.ID, test.Health, models.Retired("s")).Scan(&worst).Error
	if err != nil || worst.LaneID == 0 {
		return Onset{}, err
	}
	branch := history.Branch{LaneID: worst.LaneID, Names: project.DefaultBranches(), Until: worst.TurnedAt}
	if test.Health == flakiness.Broken {
		failures, err := history.Observations(db, history.Selection{TestIDs: []int64{test.ID}, Newest: 1, Where: gorm.Expr(
			"? AND variant_id = ? AND outcome = ?", branch.Runs(), worst.VariantID, models.Failed)})
		if err != nil || len(failures) == 0 {
			return Onset{}, err
		}
		branch.Until = failures[test.ID][0].At
	}
	latest, err := branch.Latest(db, []history.TestVariant{{TestID: test.ID, VariantID: worst.VariantID}})
	if err != nil || len(latest) == 0 {
		return Onset{}, err
	}
	onset := Onset{LastGoodCommit: latest[0].LastGoodCommit, FirstBadCommit: latest[0].SinceCommit}
	run, err := branch.Newest(db)
	if err != nil {
		return onset, fmt.Errorf("read the run in which a test turned: %w", err)
	}
	onset.CompareURL, err = compareURL(db, project, run.BuildURL, onset.LastGoodCommit, onset.FirstBadCommit)
	return onset, err
}
