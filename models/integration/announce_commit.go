package integration

import (
	"context"
	"regexp"
	"slices"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/server/delivery"
	"flakeward/models"
)

const (
	eventGateChanged = "gate.changed"
	shortHash        = 7
	// recently is how far back a change of settings reaches.
	recently = 24 * time.Hour
	// watchPendingFor is how long a pending gate is watched for a change that no upload brings.
	watchPendingFor = 7 * 24 * time.Hour
	ofProjectHosts  = "event = '" + eventGateChanged + "' AND integration_id IN (SELECT id FROM integrations WHERE project_id = ? AND kind IN ('github', 'gitlab') AND enabled)"
)

// Code hosts take only whole hashes.
var commitHash = regexp.MustCompile(`^(?i:[0-9a-f]{40}|[0-9a-f]{64})$`)

// showUpload refreshes the code hosts for every shard.
func showUpload(tx *models.Tx, upload models.RecordedUpload) error {
	if upload.Late {
		// A check that is showing must not stay green wrongly.
		return refreshShownCommit(tx, upload.Run)
	}
	return showCommit(tx, upload.Run)
}

// showCommit queues a report of the run's commit. A commit has one delivery for each host, which is queued again
// on every change and reads the gate only when it is sent, so an older state can never arrive last.
func showCommit(tx *models.Tx, run models.Run) error {
	if run.Local || !commitHash.MatchString(run.Commit) {
		return refreshShownCommit(tx, run)
	}
	hosts, err := enabled(tx.DB, run.ProjectID, models.CodeHosts()...)
	if err != nil {
		return err
	}
	for _, host := range hosts {
		shown, err := requeue(tx, "integration_id = ? AND key = ?", host.ID, run.Commit)
		if err == nil && len(shown) == 0 {
			err = queue(tx, host, topic{key: run.Commit, event: eventGateChanged, subject: "Commit " + run.Commit[:shortHash]}, run.Commit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// refreshShownCommit starts no report, but updates one that the run is part of, also by an abbreviated hash.
func refreshShownCommit(tx *models.Tx, run models.Run) error {
	if len(run.Commit) < shortHash {
		return nil
	}
	_, err := requeue(tx, ofProjectHosts+" AND starts_with(key, ?)", run.ProjectID, run.Commit)
	return err
}

// settingsChanged updates recent commits, whose gates a change of required jobs can open or close.
func settingsChanged(tx *models.Tx, change models.SettingsChange) error {
	project := change.Access.Project
	if slices.Equal(project.RequiredJobs, change.Before.RequiredJobs) {
		return nil
	}
	_, err := requeue(tx, ofProjectHosts+" AND queued_at > ?", project.ID, tx.Now.Add(-recently))
	return err
}

// retryRefusedCommits follows a change of settings, which may have mended what a code host refused.
// Until then a check shows an older state, which could be green.
func retryRefusedCommits(tx *models.Tx, host models.Integration) error {
	_, err := requeue(tx, ofProjectHosts+" AND integration_id = ? AND status = ? AND queued_at > ?",
		host.ProjectID, host.ID, models.DeliveryFailed, tx.Now.Add(-recently))
	return err
}

// RefreshPendingGates queues the commits that a code host shows as pending and that no longer are, because a run
// has timed out or a job is no longer required. GitLab also gets those that still are: a pending status keeps
// a pipeline running, and nothing tells Flakeward when the pipeline's own jobs have failed.
func (s *Service) RefreshPendingGates(ctx context.Context) error {
	pending := func() *gorm.DB {
		return s.store.DB(ctx).Table("deliveries d").Joins("JOIN integrations i ON i.id = d.integration_id").
			Where("d.gate_pending AND i.enabled AND d.queued_at > ?", s.store.Now().Add(-watchPendingFor))
	}
	return s.store.EachProject(ctx, pending().Select("i.project_id"), func(projectID int64) error {
		var waiting []pendingGate
		err := pending().Select("d.id, d.payload, d.round, d.status, d.queued_at, d.attempted_at, i.kind").
			Where("i.project_id = ?", projectID).Scan(&waiting).Error
		if err != nil {
			return err
		}
		for _, shown := range waiting {
			if err := s.refreshPending(ctx, projectID, shown); err != nil {
				return err
			}
		}
		return nil
	})
}

// pendingGate is the delivery of a commit that a code host shows as pending.
type pendingGate struct {
	ID          int64
	Payload     string
	Round       int
	Status      models.DeliveryStatus
	QueuedAt    time.Time
	AttemptedAt time.Time
	Kind        models.IntegrationKind
}

// dueAgain pauses for a quarter of the time that the gate has stood still, so that abandoned commits
// do not crowd out new results. A delivery that is being retried keeps its own pauses.
func (g pendingGate) dueAgain(now time.Time) bool {
	return g.Kind == models.GitLab && g.Status != models.DeliveryPending && now.Sub(g.AttemptedAt) > g.AttemptedAt.Sub(g.QueuedAt)/4
}

func (s *Service) refreshPending(ctx context.Context, projectID int64, shown pendingGate) error {
	report, err := s.commitReport(ctx, projectID, shown.Payload)
	decided := report.Status != delivery.GatePending
	if err != nil || !decided && !shown.dueAgain(s.store.Now()) {
		return err
	}
	return s.store.Write(ctx, func(tx *models.Tx) error {
		changed := shown.QueuedAt
		if decided {
			changed = tx.Now
		}
		_, err := requeueAsOf(tx, changed, "id = ? AND round = ?", shown.ID, shown.Round)
		return err
	})
}
