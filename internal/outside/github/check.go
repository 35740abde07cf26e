package github

import (
	"context"
	"strings"

	gogithub "github.com/google/go-github/v93/github"

	"flakeward/internal/outside/summary"
	"flakeward/internal/server/delivery"
)

// states holds each gate status as a commit status. The finished ones are also
// check conclusions. Neutral is never used, as it satisfies a required check.
var states = map[delivery.GateStatus]string{
	delivery.GatePending: "pending",
	delivery.GatePassed:  "success",
	delivery.GateFailed:  "failure",
}

func (s *session) writeCheckRun(ctx context.Context, report delivery.CommitReport) error {
	want := gogithub.CreateCheckRunOptions{
		Name: summary.Name(report), HeadSHA: report.Commit, DetailsURL: &report.URL, Status: new("in_progress"),
		Output: &gogithub.CheckRunOutput{Title: new(summary.Title(report)), Summary: new(summary.Body(report))},
	}
	if report.Status != delivery.GatePending {
		want.Status, want.Conclusion = new("completed"), new(states[report.Status])
	}
	found, _, err := s.api.Checks.ListCheckRunsForRef(ctx, s.owner, s.repo, report.Commit,
		&gogithub.ListCheckRunsOptions{CheckName: &want.Name, Filter: new("latest"), AppID: &s.appID})
	if err != nil {
		return err
	}
	if len(found.CheckRuns) == 0 || !canBecome(found.CheckRuns[0], want.GetConclusion()) {
		_, _, err = s.api.Checks.CreateCheckRun(ctx, s.owner, s.repo, want)
		return err
	}
	_, _, err = s.api.Checks.UpdateCheckRun(ctx, s.owner, s.repo, found.CheckRuns[0].GetID(), gogithub.UpdateCheckRunOptions{
		Name: want.Name, DetailsURL: want.DetailsURL, Status: want.Status, Conclusion: want.Conclusion, Output: want.Output,
	})
	return err
}

// canBecome reports whether an update can give a check run this conclusion.
// GitHub accepts a request to reopen a completed one but keeps its conclusion,
// which would leave it green, so a newer check run has to replace it.
func canBecome(run *gogithub.CheckRun, conclusion string) bool {
	return run.GetStatus() != "completed" || run.GetConclusion() == conclusion
}

// writeStatus skips a status that is already shown, because a commit takes only so many.
func (s *session) writeStatus(ctx context.Context, report delivery.CommitReport) error {
	want := gogithub.RepoStatus{
		Context: new(summary.Name(report)), State: new(states[report.Status]),
		Description: new(summary.Title(report)), TargetURL: &report.URL,
	}
	shown, _, err := s.api.Repositories.GetCombinedStatus(ctx, s.owner, s.repo, report.Commit, &gogithub.ListOptions{PerPage: 100})
	if err != nil {
		return err
	}
	for _, status := range shown.Statuses {
		if strings.EqualFold(status.GetContext(), *want.Context) && status.GetState() == *want.State &&
			status.GetDescription() == *want.Description && status.GetTargetURL() == report.URL {
			return nil
		}
	}
	_, _, err = s.api.Repositories.CreateStatus(ctx, s.owner, s.repo, report.Commit, want)
	return err
}
