// Package integration connects projects to Slack, code hosts, trackers and webhooks, and sends them their messages.
//
// A message is stored as a delivery in the transaction that causes it. Nothing is sent until a worker
// calls [Service.Deliver], so a slow service delays no upload or page.
package integration

import (
	"context"

	"flakeward/internal/server/delivery"
	"flakeward/internal/server/secrets"
	"flakeward/models"
)

// Chat posts to Slack.
type Chat interface {
	Post(ctx context.Context, account delivery.Account, message delivery.ChatMessage) error
	SendDirect(ctx context.Context, account delivery.Account, message delivery.DirectMessage) error
}

// CodeHost shows a commit's gate on GitHub or GitLab, and knows whether it was merged.
type CodeHost interface {
	Publish(ctx context.Context, account delivery.Account, report delivery.CommitReport, on delivery.Surfaces) error
	Merges(ctx context.Context, account delivery.Account, commit string, pullRequest int) ([]delivery.Merge, error)
}

// Tracker reads and creates tickets.
type Tracker interface {
	// Check tries the account without changing anything.
	Check(ctx context.Context, account delivery.Account) error
	// TicketID reads a key or URL as people type it, if it has this tracker's form.
	TicketID(account delivery.Account, reference string) (id string, ok bool)
	Ticket(ctx context.Context, account delivery.Account, id string) (delivery.Ticket, error)
	CreateTicket(ctx context.Context, account delivery.Account, draft delivery.TicketDraft) (delivery.Ticket, error)
}

// WebhookSender signs and posts events.
type WebhookSender interface {
	Send(ctx context.Context, account delivery.Account, event delivery.Webhook) error
}

// Clients are the outside services.
type Clients struct {
	Slack    Chat
	Webhooks WebhookSender
	Hosts    map[models.IntegrationKind]CodeHost
	Trackers map[models.IntegrationKind]Tracker
}

// Links builds the full addresses that messages lead to.
type Links interface {
	Run(slug string, number int64) string
	RunTest(slug string, number, testID int64) string
	Commit(slug, commit string) string
	Test(slug string, id int64) string
	Controls(slug string) string
}

// Service manages every project's integrations.
type Service struct {
	store   *models.Store
	keys    *secrets.Keyring
	links   Links
	clients Clients
}

// New returns the service. It queues no messages until [Service.Listen] is called.
func New(store *models.Store, keys *secrets.Keyring, links Links, clients Clients) *Service {
	return &Service{store: store, keys: keys, links: links, clients: clients}
}

// Listen makes changes queue their messages.
func (s *Service) Listen(on *models.Signals) {
	on.RunStarted.Listen(func(tx *models.Tx, started models.StartedRun) error { return showCommit(tx, started.Run) })
	on.UploadRecorded.Listen(showUpload)
	on.UntrustedRecorded.Listen(showCommit)
	on.JobSkipped.Listen(func(tx *models.Tx, skipped models.SkippedJob) error {
		return showCommit(tx, models.Run{ProjectID: skipped.ProjectID, Commit: skipped.Commit})
	})
	on.RunFinished.Listen(s.runFinished)
	on.ResultOverridden.Listen(func(tx *models.Tx, result models.OverriddenResult) error { return refreshShownCommit(tx, result.Run) })
	on.ProofRecorded.Listen(showProof)
	on.SettingsChanged.Listen(settingsChanged)
	on.QuarantinesChanged.Listen(s.quarantinesChanged)
}
