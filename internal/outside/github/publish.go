package github

import (
	"context"
	"net/http"
	"strings"

	gogithub "github.com/google/go-github/v93/github"

	"flakeward/internal/server/delivery"
)

// Publish brings the chosen surfaces up to date with a report. Calls for one
// repository must not overlap, because GitHub offers no conditional write.
func (c *Client) Publish(ctx context.Context, account delivery.Account, report delivery.CommitReport, on delivery.Surfaces) error {
	return c.as(ctx, account, func(s *session) error {
		var checkErr error
		if on.Check {
			checkErr = s.showGate(ctx, report)
		}
		// A permission missing for one surface must not hold up the others.
		if checkErr != nil && !delivery.IsPermanent(explain(checkErr)) {
			return checkErr
		}
		if err := s.showOnPullRequests(ctx, report, on); err != nil {
			return err
		}
		return checkErr
	})
}

func (s *session) showGate(ctx context.Context, report delivery.CommitReport) error {
	if s.appID != 0 {
		return s.writeCheckRun(ctx, report)
	}
	return s.writeStatus(ctx, report)
}

func (s *session) showOnPullRequests(ctx context.Context, report delivery.CommitReport, on delivery.Surfaces) error {
	if !on.Comment && !on.Description {
		return nil
	}
	numbers, err := s.pullRequestsOf(ctx, report)
	for _, number := range numbers {
		err = either(err, s.showOnPullRequest(ctx, number, report, on))
	}
	return err
}

func (s *session) pullRequestsOf(ctx context.Context, report delivery.CommitReport) (numbers []int, err error) {
	if len(report.PullRequests) > 0 {
		return report.PullRequests, nil
	}
	pulls, _, err := s.api.PullRequests.ListPullRequestsWithCommit(ctx, s.owner, s.repo, report.Commit,
		&gogithub.ListOptions{PerPage: 100})
	for _, pull := range pulls {
		if pull.GetState() == "open" {
			numbers = append(numbers, pull.GetNumber())
		}
	}
	return numbers, err
}

func (s *session) showOnPullRequest(ctx context.Context, number int, report delivery.CommitReport, on delivery.Surfaces) error {
	pull, _, err := s.api.PullRequests.Get(ctx, s.owner, s.repo, number)
	if statusOf(err) == http.StatusNotFound {
		return delivery.Permanent(service.Answered(http.StatusNotFound, nil, "the run's pull request is not in "+s.owner+"/"+s.repo))
	}
	if err != nil {
		return err
	}
	// A late run of an older commit must not replace what is said about the newest.
	if !strings.EqualFold(pull.GetHead().GetSHA(), report.Commit) {
		return nil
	}
	// The description comes first, to keep the time in which an edit could be lost short.
	if on.Description {
		err = s.writeDescription(ctx, pull, report)
	}
	if on.Comment {
		err = either(err, s.writeComment(ctx, number, report))
	}
	return err
}
