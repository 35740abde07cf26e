package gitlab

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"flakeward/internal/outside/summary"
	"flakeward/internal/server/delivery"
)

const (
	running      = "running"
	success      = "success"
	failed       = "failed"
	canceled     = "canceled"
	skipped      = "skipped"
	maxTargetURL = 255
)

// errNoPipeline is worth retrying, since a CI system outside GitLab may report only when it ends.
var errNoPipeline = errors.New("GitLab has no pipeline for this commit to add the status to; " +
	"if your CI does not report to GitLab, turn the status off")

func wanted(report delivery.CommitReport) status {
	want := status{Name: summary.Name(report), State: failed, Description: summary.Title(report)}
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
	want := wanted(report)
	shown, superseded := map[string]map[int64]status{}, map[string]bool{}
	for _, p := range pipelines {
		// The account has no rights in a fork.
		if p.Project != s.project {
			continue
		}
		var failure error
		if shown[p.SHA] == nil {
			shown[p.SHA], failure = s.statusesNamed(ctx, want.Name, p.SHA)
		}
		if have := shown[p.SHA][p.ID]; failure == nil && !leftAlone(p, superseded[p.Ref], have, want) {
			failure = s.updateStatus(ctx, p, have, want)
		}
		err, superseded[p.Ref] = delivery.Either(err, failure), true
	}
	return err
}

// leftAlone spares pipelines that are over, since each change of their result notifies people.
func leftAlone(p pipeline, superseded bool, have, want status) bool {
	switch {
	case p.Status == skipped:
		// GitLab works a pipeline's result out anew from its jobs, so the status would make it pass.
		return true
	case superseded && atRest(p.Status) && have.State != running:
		return true
	case (p.Status == canceled || p.Status == "canceling") && have.State == canceled:
		// That keeps it from passing, whichever of its jobs are retried.
		return want.State != success
	}
	return want.State != running && says(have, want)
}

// says goes by the state alone while that is running, when GitLab lets nothing else change.
func says(have, want status) bool {
	return have.State == want.State && (want.State == running || have.Description == want.Description && have.TargetURL == want.TargetURL)
}

// updateStatus fits the status to what has become of the pipeline's own jobs.
func (s *session) updateStatus(ctx context.Context, p pipeline, have, want status) error {
	if ended := p.Status == failed || p.Status == canceled; ended || want.State == running {
		jobs, err := s.ownJobs(ctx, p)
		// The status would make one pass that failed before it had a job, as with a mistake in its configuration.
		if err != nil || ended && len(jobs) == 0 {
			return err
		}
		// The awaited job may have been skipped or killed. A running status would hide the failure, and hold up a merge train.
		if want.State == running && brokeOff(jobs) {
			want.State, want.Description = canceled, "The pipeline ended before every result had arrived"
		}
	}
	if says(have, want) {
		return nil
	}
	return s.writeStatus(ctx, p, want)
}

func (s *session) writeStatus(ctx context.Context, p pipeline, want status) error {
	body := map[string]any{"pipeline_id": p.ID, "ref": p.Ref, "name": want.Name, "state": want.State, "description": want.Description}
	if want.TargetURL != "" {
		body["target_url"] = want.TargetURL
	}
	err := s.rest(ctx, http.MethodPost, s.inProject("/statuses/%s", p.SHA), body, &status{})
	switch code := statusOf(err); {
	case code == http.StatusBadRequest && want.State == running && strings.Contains(err.Error(), "Cannot transition status"):
		return nil // It is running already: a replica of GitLab's database was behind.
	case code == http.StatusBadRequest:
		// GitLab answers so to any failure while it adds a job, a lock or a database's timeout included. Only the text is kept, so it is retried.
		return errors.New(err.Error())
	case code == http.StatusForbidden:
		return fmt.Errorf("%w; to set a status on %s the token needs the Developer role, or the right to merge if that is protected", err, p.Ref)
	}
	return err
}
