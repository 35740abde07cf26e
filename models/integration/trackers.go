package integration

import (
	"context"
	"fmt"

	"flakeward/internal/server/delivery"
	"flakeward/models"
)

// ConnectedTracker is one of a project's trackers, ready to be called.
type ConnectedTracker struct {
	models.Integration
	service *Service
	client  Tracker
}

// Trackers returns the project's trackers that are turned on. The caller checks who may use them.
func (s *Service) Trackers(ctx context.Context, projectID int64) (trackers []ConnectedTracker, err error) {
	all, err := enabled(s.store.DB(ctx), projectID, models.Jira, models.Linear, models.GitHub, models.GitLab)
	for _, integration := range all {
		trackers = append(trackers, ConnectedTracker{integration, s, s.clients.Trackers[integration.Kind]})
	}
	return trackers, err
}

// TicketID reads a key or URL, if it has this tracker's form.
func (t ConnectedTracker) TicketID(reference string) (id string, ok bool) {
	return t.client.TicketID(accountOf(t.Settings, ""), reference)
}

// Ticket looks a ticket up. If knownURL is a URL, the ticket must be on the same host.
func (t ConnectedTracker) Ticket(ctx context.Context, id, knownURL string) (ticket delivery.Ticket, err error) {
	err = t.service.call(ctx, t.Integration, forTickets, func(account delivery.Account) error {
		ticket, err = t.client.Ticket(ctx, account, id)
		return err
	})
	if err != nil {
		return ticket, err
	}
	if host := HostOf(knownURL); host != "" && host != HostOf(ticket.URL) {
		return delivery.Ticket{}, delivery.Permanent(fmt.Errorf("%w: %s is not the connected site", delivery.ErrNoTicket, host))
	}
	return ticket, nil
}

// Create opens a ticket.
func (t ConnectedTracker) Create(ctx context.Context, draft delivery.TicketDraft) (ticket delivery.Ticket, err error) {
	err = t.service.call(ctx, t.Integration, forTickets, func(account delivery.Account) error {
		ticket, err = t.client.CreateTicket(ctx, account, draft)
		return err
	})
	return ticket, err
}
