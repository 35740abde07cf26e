// Package quarantine follows a quarantine from its creation, by a person or automatically, to its end.
//
// The import files turn a skip list into quarantines.
// The progress files keep its passes in a row, passes needed and confirmation reruns in step with its test's results.
// The proof files record repetitions against a commit, and count them once the default branch has it.
// The release files end the quarantines that have outlived their reason, and warn of those about to expire.
// The replay files apply the same rules to stored history, under settings that are not saved.
package quarantine

import (
	"time"

	"golang.org/x/sync/semaphore"

	"flakeward/models"
)

// Service reads and changes a project's quarantines.
type Service struct {
	store *models.Store
	// replays bounds how many this process works on.
	replays *semaphore.Weighted
}

// New returns the service.
func New(store *models.Store) *Service {
	return &Service{store: store, replays: semaphore.NewWeighted(replaysAtOnce)}
}

func event(q models.Quarantine, action, summary, reason string) models.Event {
	return models.Event{Action: action, Summary: summary, Reason: reason, TestID: &q.TestID, QuarantineID: &q.ID}
}

func date(t time.Time) string { return t.UTC().Format("Jan 2, 2006") }
