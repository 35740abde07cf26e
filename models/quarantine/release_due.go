package quarantine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"flakeward/internal/core/flakiness"
	"flakeward/models"
	"flakeward/models/health"
	"flakeward/models/history"
	"flakeward/models/stats"
)

// ReleaseDue ends every quarantine that is due, as one action in each project, and tells of breaks among the rest.
func (s *Service) ReleaseDue(ctx context.Context) error {
	return s.store.EachProject(ctx, open(s.store.DB(ctx)).Select("project_id"), func(projectID int64) error {
		if err := stats.FindStopped(ctx, s.store, projectID); err != nil {
			return err
		}
		if err := s.store.WriteInParts(ctx, projectID, RefreshProgress); err != nil {
			return err
		}
		if err := s.findMerges(ctx, projectID); err != nil {
			return err
		}
		return s.store.WriteProject(ctx, projectID, s.releaseDue)
	})
}

func (s *Service) releaseDue(tx *models.Tx, project *models.Project) error {
	var quarantines []models.Quarantine
	if err := open(tx.DB).Where("project_id = ?", project.ID).Preload("Test").Find(&quarantines).Error; err != nil {
		return err
	}
	tests := make([]int64, len(quarantines))
	for i, q := range quarantines {
		tests[i] = q.TestID
	}
	activities, err := stats.Activities(tx.DB, tests)
	if err != nil {
		return err
	}
	var endings []Ending
	for _, q := range quarantines {
		recovered, err := hasRecovered(tx, project, q)
		if err != nil {
			return err
		}
		activity := activities[q.TestID]
		if q.Imported && activity.Stopped {
			// A pull request that removes the skip runs the test, while the default branch goes on without it.
			if activity.Stopped, err = history.HasRun(tx.DB, q.TestID, q.CreatedAt, scopeOf(project, &q).homeRuns()); err != nil {
				return fmt.Errorf("read whether test %d has run since its import: %w", q.TestID, err)
			}
		}
		if reason, note := due(project, q, activity, recovered, tx.Now); reason != "" {
			endings = append(endings, Ending{ID: q.ID, Reason: reason, Note: note})
		}
	}
	if _, err := s.ReleaseAll(tx, models.Automated("Automatic release", project), endings); err != nil {
		return err
	}
	return tellOfBreaks(tx, project)
}

// due returns why a quarantine should end now, or "".
func due(project *models.Project, q models.Quarantine, activity models.Activity, recovered bool, now time.Time) (reason models.ReleaseReason, note string) {
	switch {
	case !q.InForce(now):
		return models.Expired, ""
	case q.Source == models.Auto && q.Test.KeepsFailing && !project.AutoQuarantineBroken:
		return models.BrokenNotFlaky, "it failed on three commits in a row"
	case activity.Stopped && (!q.Imported || activity.LastRanAt.After(q.CreatedAt)):
		return models.StoppedRunning, ""
	case recovered:
		return models.HealthyAgain, ""
	case q.PassesInARow >= max(q.PassesNeeded, project.ReleaseAfterPasses):
		return models.PassedStreak, fmt.Sprintf("%d of %d", q.PassesInARow, q.PassesNeeded)
	}
	return "", ""
}

// endsByRule reports whether [due] gives the reason.
func endsByRule(reason models.ReleaseReason) bool {
	return slices.Contains([]models.ReleaseReason{models.Expired, models.BrokenNotFlaky, models.StoppedRunning, models.HealthyAgain, models.PassedStreak}, reason)
}

// hasRecovered reports whether a quarantine that waits for its test to be healthy again can end.
func hasRecovered(tx *models.Tx, project *models.Project, q models.Quarantine) (bool, error) {
	if !awaitedHealth(project, q) {
		return false, nil
	}
	changes, err := health.Changes(tx.DB, q.TestID)
	if err != nil {
		return false, fmt.Errorf("read how test %d became healthy: %w", q.TestID, err)
	}
	var retiredFrom flakiness.Health
	if len(changes) > 0 && changes[0].RetiredJob != "" {
		retiredFrom = changes[0].From
	}
	return provedHealthy(q, retiredFrom), nil
}

// awaitedHealth reports whether a quarantine waits for its test to be healthy again, and it is.
func awaitedHealth(project *models.Project, q models.Quarantine) bool {
	return q.ReleaseWhenHealthy && q.WasUnhealthy && q.Test.Health == flakiness.Healthy && CoversDefaultBranch(project, q.Branch)
}

// provedHealthy takes the health that the test had in a job whose retirement made it healthy, or "".
// That shows nothing about the test, so it then still needs the passes that a recovery takes.
func provedHealthy(q models.Quarantine, retiredFrom flakiness.Health) bool {
	return q.PassesInARow >= retiredFrom.PassesToRecover()
}
