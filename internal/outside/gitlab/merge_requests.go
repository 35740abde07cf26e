package gitlab

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"flakeward/internal/server/delivery"
)

type mergeRequest struct {
	IID          int
	State, SHA   string
	TargetBranch string     `json:"target_branch"`
	MergedAt     *time.Time `json:"merged_at"`
	UpdatedAt    *time.Time `json:"updated_at"`
	// named is set if CI gave its number.
	named bool
}

func (m mergeRequest) endsWith(commit string) bool { return strings.EqualFold(m.SHA, commit) }

// current leaves out a merge request that is over, when the default branch builds the commit that it brought.
func (m mergeRequest) current() bool { return m.named || m.State == "opened" }

// mergeRequestsWith returns those that have the commit, and the numbered ones, which a forced push may have taken it from.
func (s *session) mergeRequestsWith(ctx context.Context, commit string, numbers []int) ([]mergeRequest, error) {
	requests, err := all(list[mergeRequest](ctx, s, s.inProject("/repository/commits/%s/merge_requests", url.PathEscape(commit)), nil))
	// GitLab does not know a commit that has not been pushed.
	if err != nil && !isNotFound(err) {
		return nil, err
	}
	for _, number := range numbers {
		if i := slices.IndexFunc(requests, func(m mergeRequest) bool { return m.IID == number }); i >= 0 {
			requests[i].named = true
			continue
		}
		request := mergeRequest{named: true}
		switch err := s.get(ctx, s.inProject("/merge_requests/%d", number), &request); {
		case isNotFound(err):
			// GitLab CI also builds GitHub's pull requests.
		case err != nil:
			return requests, err
		default:
			requests = append(requests, request)
		}
	}
	return requests, nil
}

// Merges returns the merges of the merge requests whose last commit was the one given. They are found by that, with no need of a number.
func (c *Client) Merges(ctx context.Context, account delivery.Account, commit string, _ int) (merges []delivery.Merge, err error) {
	s, err := c.open(ctx, account)
	if err != nil {
		return nil, err
	}
	requests, err := s.mergeRequestsWith(ctx, commit, nil)
	for _, request := range requests {
		// One that was merged by a push may have no time of merging.
		if at := cmp.Or(request.MergedAt, request.UpdatedAt); request.State == "merged" && request.endsWith(commit) && at != nil {
			merges = append(merges, delivery.Merge{Into: request.TargetBranch, At: *at})
		}
	}
	return merges, err
}
