package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"flakeward/internal/server/delivery"
)

// recent is how many of a merge request's merged results are searched for a commit, besides those that still run.
const recent = 10

// sources are those of the pipelines that take a status. Asked to add one to any other, such as
// a child or a security scan, older versions of GitLab start a new pipeline that holds nothing else.
var sources = []string{"push", "web", "trigger", "schedule", "api", "external", "pipeline", "chat", "merge_request_event", "external_pull_request_event"}

type pipeline struct {
	ID                       int64
	Project                  int64 `json:"project_id"`
	SHA, Ref, Status, Source string
}

// pipelinesOf returns the pipelines that test a commit, newest first. Those of forks are among them.
func (s *session) pipelinesOf(ctx context.Context, commit string, requests []mergeRequest) (found []pipeline, err error) {
	// A commit that has been built nightly for months has more, which are long over.
	err = s.get(ctx, s.inProject("/pipelines?per_page=100&sha=%s", commit), &found)
	for _, request := range requests {
		// One that CI named may have moved on, and left a pipeline that waits for the status.
		if request.named || request.current() && request.endsWith(commit) {
			more, failure := s.pipelinesOfRequest(ctx, request.IID, commit)
			found, err = append(found, more...), delivery.Either(err, failure)
		}
	}
	found = slices.DeleteFunc(found, func(p pipeline) bool { return !slices.Contains(sources, p.Source) })
	slices.SortFunc(found, func(a, b pipeline) int { return cmp.Compare(b.ID, a.ID) })
	return slices.CompactFunc(found, func(a, b pipeline) bool { return a.ID == b.ID }), err
}

// pipelinesOfRequest adds what cannot be found by the commit: a fork's pipelines, and merged results, which run
// on a temporary merge of it. A merge train is not among them, since its runs count for the train's own commit.
func (s *session) pipelinesOfRequest(ctx context.Context, number int, commit string) (found []pipeline, err error) {
	var listed []pipeline
	if err := s.get(ctx, s.inProject("/merge_requests/%d/pipelines?per_page=100", number), &listed); err != nil {
		return nil, err
	}
	var merged []pipeline
	for _, p := range listed {
		if strings.EqualFold(p.SHA, commit) {
			found = append(found, p)
		} else if p.Ref == fmt.Sprintf("refs/merge-requests/%d/merge", number) {
			merged = append(merged, p)
		}
	}
	seen, passed := false, false
	for i, p := range merged {
		// One that runs may be waiting for the status, however many pushes ago it began.
		if (passed || i >= recent) && atRest(p.Status) {
			continue
		}
		switch ours, err := s.isMergeOf(ctx, p.SHA, commit); {
		case err != nil:
			return found, err
		case ours:
			found, seen = append(found, p), true
		case seen:
			passed = true // The rest are of earlier pushes.
		}
	}
	return found, nil
}

// isMergeOf goes by the second parent, as CI_MERGE_REQUEST_SOURCE_BRANCH_SHA does.
func (s *session) isMergeOf(ctx context.Context, merge, commit string) (bool, error) {
	var answer struct {
		Parents []string `json:"parent_ids"`
	}
	err := s.get(ctx, s.inProject("/repository/commits/%s?stats=false", url.PathEscape(merge)), &answer)
	if isNotFound(err) {
		return false, nil
	}
	return len(answer.Parents) == 2 && strings.EqualFold(answer.Parents[1], commit), err
}
