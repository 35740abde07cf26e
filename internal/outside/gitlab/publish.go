package gitlab

import (
	"context"

	"flakeward/internal/server/delivery"
)

// Publish brings the commit's status and its merge requests' comments up to date with a report. Calls for
// one project must not overlap, because GitLab offers no conditional write.
//
// Descriptions are left alone: saving one would run any quick action in it with the account's rights.
func (c *Client) Publish(ctx context.Context, account delivery.Account, report delivery.CommitReport, on delivery.Surfaces) error {
	if !on.Check && !on.Comment {
		return nil
	}
	s, err := c.open(ctx, account)
	if err != nil {
		return err
	}
	// A part that fails must not hold up the others.
	requests, err := s.mergeRequestsWith(ctx, report.Commit, report.PullRequests)
	if on.Check {
		err = delivery.Either(err, s.showGate(ctx, report, requests))
	}
	for _, request := range requests {
		// A late run of an older commit must not replace what is said about the newest.
		if on.Comment && request.endsWith(report.Commit) && request.current() {
			err = delivery.Either(err, s.writeNote(ctx, request.IID, report))
		}
	}
	return err
}
