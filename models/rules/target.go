package rules

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/core/verdict"
	"flakeward/models"
	"flakeward/models/health"
	"flakeward/models/history"
	"flakeward/models/knownerror"
)

const (
	// These bound the work of one answer. What is left out fails the build, as it would without the setting.
	mostFailingJobs    = 50
	mostTargetFailures = 1000
)

// failingJob is a job that has lately failed on a branch.
type failingJob struct {
	LaneID                     int64
	Branch, Pipeline, Job, Leg string
}

// addTargetFailures adds a rule for each failure that has the cause target_branch in a pull request.
func addTargetFailures(db *gorm.DB, set *verdict.RuleSet, project *models.Project, now time.Time) error {
	jobs, err := failingJobs(db, project, now.Add(-knownerror.TargetFailureAge))
	if err != nil || len(jobs) == 0 {
		return err
	}
	// A file or a cache cannot learn of the pass that ends a cover, so each rule lasts only as long as a run may take.
	// Whole hours keep the answer, and its ETag, the same meanwhile.
	lease, room := now.Truncate(time.Hour).Add(time.Hour+project.RunTimeout()), mostTargetFailures
	for _, job := range jobs {
		failures, err := job.failures(db, project, now)
		if err != nil {
			return err
		}
		for _, failure := range failures {
			if room == 0 {
				return nil
			}
			if rule, covers := job.rule(project, failure, lease); covers {
				set.Rules, room = append(set.Rules, rule), room-1
			}
		}
	}
	return nil
}

// failingJobs puts the default branch first, then those that pull requests have lately gone into, then the newest.
func failingJobs(db *gorm.DB, project *models.Project, after time.Time) (jobs []failingJob, err error) {
	err = db.Raw(`WITH recent AS (SELECT * FROM runs WHERE project_id = ? AND finished_at > ?)
		SELECT lane_id, branch, pipeline, job, leg FROM recent JOIN lanes ON lanes.id = lane_id
		WHERE counts AND NOT is_pull_request AND branch <> '' AND failed > 0 GROUP BY 1, 2, 3, 4, 5
		ORDER BY branch = ANY(?) DESC, branch IN (SELECT target_branch FROM recent) DESC, max(finished_at) DESC, lane_id, branch LIMIT ?`,
		project.ID, after, models.Array(project.DefaultBranches()), mostFailingJobs).Scan(&jobs).Error
	return jobs, err
}

// failures leaves out those with the error of an incident in progress. That is their cause, and takes an outage rule.
func (j failingJob) failures(db *gorm.DB, project *models.Project, now time.Time) ([]history.Latest, error) {
	failures, err := history.Branch{LaneID: j.LaneID, Names: []string{j.Branch}}.Failing(db, now.Add(-knownerror.TargetFailureAge))
	if err != nil || len(failures) == 0 {
		return nil, err
	}
	shared, err := health.SharedErrors(db, models.Lane{ID: j.LaneID, ProjectID: project.ID}, now, nil)
	if err != nil || len(shared) == 0 {
		return failures, err
	}
	keys := knownerror.NewKeys()
	return slices.DeleteFunc(failures, func(failure history.Latest) bool {
		key := keys.OfFailure(failure.Attempts, verdict.Culprit{})
		if shared[key] == nil {
			return false
		}
		known, _ := keys.Find(failure.Attempts, key)
		return shared[key].Explains(failure.TestID, knownerror.Common(known))
	}), nil
}

// rule reports false where [knownerror.TargetRule] does.
func (j failingJob) rule(project *models.Project, failure history.Latest, lease time.Time) (verdict.Rule, bool) {
	rule, covers := knownerror.TargetRule(project, failure, verdict.Place{Branch: j.Branch, Pipeline: j.Pipeline, Job: j.Job, Leg: j.Leg})
	if lease.Before(*rule.EndsAt) {
		rule.EndsAt = new(lease.UTC())
	}
	return rule, covers
}
