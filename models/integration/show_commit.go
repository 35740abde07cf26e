package integration

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"

	"gorm.io/gorm"

	"flakeward/internal/server/delivery"
	"flakeward/models"
	"flakeward/models/gate"
)

// sendToHost reads the gate and writes it under one lock, which all replicas share. So shards that
// finish together cannot each add a comment, and the last write always holds the newest state.
func (s *Service) sendToHost(ctx context.Context, to models.Integration, d *models.Delivery) error {
	return s.store.Exclusively(ctx, fmt.Sprint("integration ", to.ID), func(ctx context.Context) error {
		report, err := s.commitReport(ctx, to.ProjectID, d.Payload)
		if err != nil {
			return err
		}
		hosts, err := enabled(s.store.DB(ctx), to.ProjectID, models.CodeHosts()...)
		if err != nil {
			return err
		}
		if !ownsNumbers(to, hosts) {
			report.PullRequests = nil
		}
		d.GatePending = report.Status == delivery.GatePending
		on := delivery.Surfaces{Check: to.Settings.Check, Comment: to.Settings.Comment, Description: to.Settings.Description}
		return s.call(ctx, to, forMessages, func(account delivery.Account) error {
			return s.clients.Hosts[to.Kind].Publish(ctx, account, report, on)
		})
	})
}

// ownsNumbers reports whether a host is given the pull requests' numbers that CI reported. With two hosts a number
// may be the other's, which GitHub takes for a wrong repository. GitLab asks by the commit as well, and so is not misled.
func ownsNumbers(host models.Integration, hosts []models.Integration) bool {
	return len(hosts) == 1 || host.Kind == models.GitLab
}

// commitReport reads a gate and its runs at one instant.
func (s *Service) commitReport(ctx context.Context, projectID int64, commit string) (report delivery.CommitReport, err error) {
	var project models.Project
	var decided gate.Gate
	err = s.store.DB(ctx).Transaction(func(db *gorm.DB) (err error) {
		if err := db.Take(&project, projectID).Error; err != nil {
			return err
		}
		if decided, err = gate.Of(db, &project, commit, s.store.Now()); err != nil {
			return err
		}
		// Failed runs come first, so that a report that has to be cut keeps them.
		rank := map[gate.Status]int{gate.Failed: 0, gate.Pending: 1, gate.Passed: 2}
		slices.SortStableFunc(decided.Runs, func(a, b gate.Run) int { return rank[a.Gate] - rank[b.Gate] })
		if report, err = s.reportOfGate(db, &project, commit, decided); err != nil {
			return err
		}
		report.Verified, err = s.proofLines(db, &project, commit)
		return err
	}, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	for i, run := range report.Runs {
		s.explain(ctx, &project, decided.Runs[i].ID, run.Failures)
	}
	return report, err
}

func (s *Service) reportOfGate(db *gorm.DB, project *models.Project, commit string, decided gate.Gate) (delivery.CommitReport, error) {
	report := delivery.CommitReport{
		Project: project.Slug, Commit: commit, Status: delivery.GateStatus(decided.Status),
		URL: s.links.Commit(project.Slug, commit), MissingJobs: decided.MissingJobs,
	}
	for _, skipped := range decided.SkippedJobs {
		report.SkippedJobs = append(report.SkippedJobs, skipped.Job)
	}
	for _, run := range decided.Runs {
		part, err := s.reportOf(db, project, run.Lane, run.Run)
		if err != nil {
			return report, err
		}
		part.Verdict = cmp.Or(run.Reason, part.Verdict)
		if run.Gate == gate.Passed && run.BuildFailed {
			part.Verdict = "The build failed, and its failures have since been overridden"
		}
		report.Runs = append(report.Runs, part)
		if run.PullRequest != 0 && !slices.Contains(report.PullRequests, run.PullRequest) {
			report.PullRequests = append(report.PullRequests, run.PullRequest)
		}
	}
	return report, nil
}
