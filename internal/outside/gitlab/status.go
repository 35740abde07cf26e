package gitlab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"flakeward/internal/outside/summary"
	"flakeward/internal/server/delivery"
)

const (
	running      = "running"
	success      = "success"
	failed       = "failed"
	canceled     = "canceled"
	maxTargetURL = 255
)

// errNoPipeline is worth retrying, since a CI system outside GitLab may report only when it ends.
var errNoPipeline = errors.New("GitLab has no pipeline for this commit to add the status to; " +
	"if your CI does not report to GitLab, turn the status off")

// status is a job of a pipeline. One that is added from outside counts towards the pipeline's result like any other.
type status struct {
	Pipeline    int64  `json:"pipeline_id"`
	State       string `json:"status"`
	Description string
	TargetURL   string `json:"target_url"`
}

func wanted(report delivery.CommitReport) status {
	want := status{State: failed, Description: summary.Title(report)}
	switch report.Status {
	case delivery.GatePassed:
		want.State = success
	case delivery.GatePending:
		// GitLab refuses to change a running status but by ending it, so counts would go stale.
		want.State, want.Description = running, "Waiting for results"
	case delivery.GateFailed:
	}
	if len(report.URL) <= maxTargetURL {
		want.TargetURL = report.URL
	}
	return want
}

// showGate adds the status to pipelines that exist, and never lets GitLab make one for it.
// A pipeline of that status alone would pass, and a merge request goes by its newest pipeline.
func (s *session) showGate(ctx context.Context, report delivery.CommitReport, requests []mergeRequest) error {
	pipelines, err := s.pipelinesOf(ctx, report.Commit, requests)
	if err == nil && len(pipelines) == 0 {
		return errNoPipeline
	}
	name, want := summary.Name(report), wanted(report)
	shown, superseded := map[string]map[int64]status{}, map[string]bool{}
	for _, p := range pipelines {
		// The account has no rights in a fork.
		if p.Project != s.project {
			continue
		}
		var failure error
		if shown[p.SHA] == nil {
			shown[p.SHA], failure = s.statusesNamed(ctx, name, p.SHA)
		}
		if have := shown[p.SHA][p.ID]; failure == nil && needsWriting(p, superseded[p.Ref], have, want) {
			failure = s.writeStatus(ctx, p, name, want)
		}
		err, superseded[p.Ref] = delivery.Either(err, failure), true
	}
	return err
}

// statusesNamed returns each pipeline's latest.
func (s *session) statusesNamed(ctx context.Context, name, commit string) (map[int64]status, error) {
	statuses, err := all(list[status](ctx, s, s.inProject("/repository/commits/%s/statuses", commit), url.Values{"name": {name}}))
	if err != nil {
		return nil, err
	}
	byPipeline := map[int64]status{}
	for _, found := range statuses {
		byPipeline[found.Pipeline] = found
	}
	return byPipeline, nil
}

// needsWriting spares pipelines that are over, since each change of their result notifies people.
func needsWriting(p pipeline, superseded bool, have, want status) bool {
	switch {
	case superseded:
		// It would otherwise run for ever.
		return have.State == running && want.State != running
	case (p.Status == canceled || p.Status == "canceling") && have.State == canceled:
		// That keeps it from passing, whichever of its jobs are retried.
		return want.State == success
	}
	return have.State != want.State || want.State != running && (have.Description != want.Description || have.TargetURL != want.TargetURL)
}

func (s *session) writeStatus(ctx context.Context, p pipeline, name string, want status) error {
	if ran, err := s.ranJobs(ctx, p); err != nil || !ran {
		return err
	}
	body := map[string]any{"pipeline_id": p.ID, "ref": p.Ref, "name": name, "state": want.State, "description": want.Description}
	if want.TargetURL != "" {
		body["target_url"] = want.TargetURL
	}
	err := s.rest(ctx, http.MethodPost, s.inProject("/statuses/%s", p.SHA), body, &status{})
	switch code := statusOf(err); {
	case code == http.StatusBadRequest && want.State == running && strings.Contains(err.Error(), "Cannot transition status"):
		return nil // It is running already: a replica of GitLab's database was behind.
	case code == http.StatusForbidden:
		return fmt.Errorf("%w; to set a status on %s the token needs the Developer role, or the right to merge if that is protected", err, p.Ref)
	}
	return err
}

// ranJobs is false for a pipeline that was skipped, or that failed before it had a job, as with a mistake in its configuration.
// GitLab works a pipeline's result out anew from its jobs, so the status would make such a one pass.
func (s *session) ranJobs(ctx context.Context, p pipeline) (bool, error) {
	if p.Status != failed && p.Status != canceled {
		return p.Status != "skipped", nil
	}
	jobs := list[status](ctx, s, s.inProject("/repository/commits/%s/statuses", p.SHA), url.Values{"pipeline_id": {strconv.FormatInt(p.ID, 10)}})
	// Older versions ignore the filter.
	job, err := first(jobs, func(job status) bool { return job.Pipeline == p.ID })
	return job != nil, err
}
