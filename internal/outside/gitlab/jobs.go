package gitlab

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"flakeward/internal/outside/summary"
)

// status is a job of a pipeline. One that is added from outside counts towards the pipeline's result like any other.
type status struct {
	Pipeline          int64  `json:"pipeline_id"`
	State             string `json:"status"`
	Name, Description string
	TargetURL         string `json:"target_url"`
	AllowFailure      bool   `json:"allow_failure"`
}

// atRest reports whether a job or a pipeline in this state is over, or waits for a person or a timer.
func atRest(state string) bool {
	return slices.Contains([]string{success, failed, canceled, skipped, "manual", "scheduled"}, state)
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

// ownJobs leaves out the gates of all projects, or two that share a repository would wait for each other.
func (s *session) ownJobs(ctx context.Context, p pipeline) ([]status, error) {
	jobs, err := all(list[status](ctx, s, s.inProject("/repository/commits/%s/statuses", p.SHA), url.Values{"pipeline_id": {strconv.FormatInt(p.ID, 10)}}))
	// Older versions ignore the filter.
	return slices.DeleteFunc(jobs, func(job status) bool { return job.Pipeline != p.ID || summary.IsName(job.Name) }), err
}

// brokeOff reports whether a pipeline's jobs have come to rest, and one of them keeps it from passing.
func brokeOff(jobs []status) bool {
	return !slices.ContainsFunc(jobs, func(job status) bool { return !atRest(job.State) }) &&
		slices.ContainsFunc(jobs, func(job status) bool { return !job.AllowFailure && (job.State == failed || job.State == canceled) })
}
