package jobs

import (
	"context"
	"errors"
	"fmt"
	"time"

	"flakeward/models"
	"flakeward/models/account"
	"flakeward/models/history"
	"flakeward/models/ingest"
	"flakeward/models/integration"
	"flakeward/models/quarantine"
	"flakeward/models/rules"
	"flakeward/models/stats"
	"flakeward/models/tests"
	"flakeward/models/watch"
)

// Services is what the scheduled jobs work with.
type Services struct {
	Store        *models.Store
	Accounts     *account.Service
	Quarantines  *quarantine.Service
	Tests        *tests.Service
	Teams        *tests.Teams
	Rules        *rules.Service
	Watches      *watch.Service
	Integrations *integration.Service
	Tickets      *integration.Tickets
}

// Table returns every scheduled job, in the order in which they run. Releases free slots before automatic
// quarantines ask for them, and messages go last, to carry what the other jobs did.
func Table(s Services, retentionDays int) []Job {
	return []Job{
		{
			Name: "follow-uploads", Every: time.Minute,
			Description: "Brings rates, health and quarantines up to date with the newest uploads",
			Run:         func(ctx context.Context) error { return ingest.CatchUpAll(ctx, s.Store) },
		},
		{
			Name: "roll-rates", Every: time.Minute,
			Description: "Takes runs older than 30 days out of tests' rates",
			Run:         func(ctx context.Context) error { return stats.ExpireCounts(ctx, s.Store) },
		},
		{
			Name: "merge-moved-files", Every: time.Minute,
			Description: "Merges the tests of files that moved on the default branch",
			Run:         func(ctx context.Context) error { return s.Tests.FollowMovedFiles(ctx) },
		},
		{
			Name: "find-stopped-tests", Every: time.Minute,
			Description: "Finds the tests that have stopped running",
			Run:         func(ctx context.Context) error { return stats.FindStopped(ctx, s.Store) },
		},
		{
			Name: "delete-expired-credentials", Every: time.Hour,
			Description: "Deletes expired sessions, invitations, reset links, and failed or unfinished sign-ins",
			Run:         s.Accounts.DeleteExpired,
		},
		{
			Name: "poll-tickets", Every: 5 * time.Minute,
			Description: "Releases quarantines whose tickets are done",
			Run:         s.Tickets.Poll,
		},
		{
			Name: "poll-merges", Every: 5 * time.Minute,
			Description: "Asks GitHub and GitLab whether the pull requests of verified fixes were merged",
			Run:         s.Integrations.PollMerges,
		},
		{
			Name: "release-quarantines", Every: time.Minute,
			Description: "Releases quarantines that reached their end date, or whose tests passed enough, turned healthy, broke or stopped running",
			Run:         s.Quarantines.ReleaseDue,
		},
		{
			Name: "end-outage-rules", Every: time.Minute,
			Description: "Ends outage rules whose time is up, or whose error has left the default branch",
			Run:         s.Rules.EndOutagesDue,
		},
		{
			Name: "warn-of-expiry", Every: time.Minute,
			Description: "Warns assignees two days before a quarantine's end date",
			Run:         s.Quarantines.WarnOfExpiry,
		},
		{
			Name: "auto-quarantine", Every: time.Minute,
			Description: "Finds the known flaky tests, and quarantines them where a project asks for it",
			Run:         s.Quarantines.AutoQuarantine,
		},
		{
			Name: "count-costs", Every: time.Minute,
			Description: "Counts what flaky tests have cost, and each day's totals",
			Run:         func(ctx context.Context) error { return stats.CountTotals(ctx, s.Store) },
		},
		{
			Name: "delete-old-rosters", Every: time.Hour,
			Description: "Deletes the lists of tests that only deleted runs had",
			Run:         func(ctx context.Context) error { return stats.DropUnusedTestLists(ctx, s.Store) },
		},
		{
			Name: "send-digests", Every: time.Minute,
			Description: "Tells watchers which of their tests changed",
			Run:         s.Watches.SendDigests,
		},
		{
			Name: "send-team-summaries", Every: 5 * time.Minute,
			Description: "Sends each team its summary on Monday, from 08:00 UTC",
			Run:         s.Teams.SendSummaries,
		},
		{
			Name: "delete-old-data", Every: time.Hour,
			Description: describeRetention(retentionDays),
			Run:         func(ctx context.Context) error { return history.DeleteExpired(ctx, s.Store, retentionDays) },
		},
		{
			Name: "delete-old-attachments", Every: time.Hour,
			Description: fmt.Sprintf("Deletes attachments older than %d days, and those of deleted runs and projects", models.AttachmentDays),
			Run:         func(ctx context.Context) error { return history.DeleteOldAttachments(ctx, s.Store) },
		},
		{
			Name: "tend-deliveries", Every: 5 * time.Minute,
			Description: "Tells GitHub and GitLab of gates that timed out, and trims the delivery log",
			Run: func(ctx context.Context) error {
				return errors.Join(s.Integrations.RefreshPendingGates(ctx), s.Integrations.PruneLog(ctx))
			},
		},
	}
}

func describeRetention(days int) string {
	if days == 0 {
		return "Deletes the records of old mail. Results and messages are kept for good"
	}
	return fmt.Sprintf("Deletes results and messages older than %d days, keeping each test's last %d outcomes", days, history.KeptOutcomes)
}
