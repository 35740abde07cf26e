package integration

import (
	"context"
	"errors"
	"strings"
	"time"

	"gorm.io/gorm/clause"

	"flakeward/internal/server/apperr"
	"flakeward/internal/server/delivery"
	"flakeward/models"
)

const maxTitle = 300

// found is a ticket with the tracker that has it.
type found struct {
	delivery.Ticket
	tracker ConnectedTracker
}

// Link gives a quarantine the ticket that a key or URL names, in place of any it had.
func (s *Tickets) Link(ctx context.Context, access models.Access, quarantineID int64, reference string) (models.Ticket, error) {
	_, trackers, err := s.prepare(ctx, access, quarantineID)
	if err != nil {
		return models.Ticket{}, err
	}
	if len(trackers) == 0 {
		return models.Ticket{}, apperr.Conflict("No tracker is connected. An owner or admin can connect Jira, Linear, GitHub or GitLab.")
	}
	ticket, err := search(ctx, trackers, strings.TrimSpace(reference))
	if err != nil {
		return models.Ticket{}, err
	}
	if ticket.State == delivery.TicketDone {
		return models.Ticket{}, apperr.Invalid("reference", "%s is already done, so it would end the quarantine at once. Reopen it first.", ticket.Key)
	}
	return s.save(ctx, access, quarantineID, ticket)
}

// search asks every tracker that knows the reference's form, since a key alone does not tell Jira from Linear, or GitHub from GitLab.
func search(ctx context.Context, trackers []ConnectedTracker, reference string) (found, error) {
	ctx, cancel := context.WithTimeout(ctx, WaitForPerson)
	defer cancel()
	var matches []found
	problem := apperr.Invalid("reference", "Enter the key or URL of a ticket in a connected tracker, such as QA-12 or #12.")
	for _, tracker := range trackers {
		id, ok := tracker.TicketID(reference)
		if !ok {
			continue
		}
		ticket, err := tracker.Ticket(ctx, id, reference)
		if err == nil {
			matches = append(matches, found{ticket, tracker})
			continue
		}
		problem = apperr.Invalid("reference", "Could not look up %s: %v.", id, err)
		if !errors.Is(err, delivery.ErrNoTicket) {
			return found{}, problem
		}
	}
	switch len(matches) {
	case 0:
		return found{}, problem
	case 1:
		return matches[0], nil
	default:
		return found{}, apperr.Invalid("reference", "Both %s and %s have %s. Enter the ticket's URL.",
			matches[0].tracker.Kind.Label(), matches[1].tracker.Kind.Label(), reference)
	}
}

func (s *Tickets) save(ctx context.Context, access models.Access, quarantineID int64, ticket found) (row models.Ticket, err error) {
	err = s.store.WriteAs(ctx, access, models.Edit, func(tx *models.Tx, access models.Access) error {
		q, err := editable(tx.DB, access, quarantineID, tx.Now)
		if err != nil {
			return err
		}
		row = rowOf(q.ID, ticket, tx.Now)
		if err := tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&row).Error; err != nil {
			return err
		}
		return tx.Audit(access, models.Event{
			Action: "ticket.linked", Summary: "Linked " + row.Key + " to “" + q.Test.Name + "”", TestID: &q.TestID, QuarantineID: &q.ID,
		})
	})
	return row, err
}

func rowOf(quarantineID int64, ticket found, now time.Time) models.Ticket {
	return models.Ticket{
		QuarantineID: quarantineID, IntegrationID: ticket.tracker.ID, ExternalID: ticket.ID, Key: ticket.Key, URL: ticket.URL,
		Title: delivery.CutRunes(delivery.OneLine(ticket.Title), maxTitle), State: ticket.State, CheckedAt: now,
	}
}

// Unlink takes a quarantine's ticket away, and leaves the ticket itself as it is.
func (s *Tickets) Unlink(ctx context.Context, access models.Access, quarantineID int64) (ticket models.Ticket, err error) {
	err = s.store.WriteAs(ctx, access, models.Edit, func(tx *models.Tx, access models.Access) error {
		q, err := editable(tx.DB, access, quarantineID, tx.Now)
		if err == nil {
			ticket, err = linkedTo(tx.DB, access, q.ID)
		}
		if err == nil {
			err = tx.Delete(&ticket).Error
		}
		if err != nil {
			return err
		}
		return tx.Audit(access, models.Event{
			Action: "ticket.unlinked", Summary: "Unlinked " + ticket.Key + " from “" + q.Test.Name + "”", TestID: &q.TestID, QuarantineID: &q.ID,
		})
	})
	return ticket, err
}
