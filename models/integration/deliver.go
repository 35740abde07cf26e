package integration

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"

	"flakeward/internal/server/delivery"
	"flakeward/models"
)

const (
	// maxAge is how long a delivery is retried.
	maxAge = 3 * 24 * time.Hour
	// maxHistory is how many attempts a delivery keeps.
	maxHistory = 100
	// gatePause is the wait between attempts at a gate in the first hour of an outage.
	gatePause = 5 * time.Minute
)

var errTurnedOff = delivery.Permanent(errors.New("the integration was turned off"))

// Deliver makes one attempt at a delivery, keeps the outcome in it, and returns that outcome.
func (s *Service) Deliver(ctx context.Context, job DeliveryJob) error {
	var d models.Delivery
	var to models.Integration
	err := s.round(ctx, job).Take(&d).Error
	if err == nil {
		err = s.store.DB(ctx).Take(&to, d.IntegrationID).Error
	}
	if errors.Is(err, gorm.ErrRecordNotFound) {
		return nil // It was sent, queued again or removed.
	}
	if err != nil {
		return err
	}
	outcome := s.send(ctx, to, &d)
	if errors.Is(outcome, models.ErrLocked) || outcome != nil && errors.Is(ctx.Err(), context.Canceled) {
		return river.JobSnooze(time.Second)
	}
	// The queue must see a round's first failure, by which the metrics tell a retried message from a new one.
	failedBefore := d.Error != ""
	if outcome = settle(&d, outcome, s.store.Now()); failedBefore {
		outcome = paced(d, outcome, s.store.Now())
	}
	// A message that went out just as the server stops must not go out again.
	saved := s.round(context.WithoutCancel(ctx), job).Select("Status", "Attempts", "AttemptedAt", "Error", "History", "GatePending").Updates(&d)
	return cmp.Or(saved.Error, outcome)
}

// paced shortens the queue's pauses for a gate, which soon grow as long as the outage has lasted.
// Until it arrives the host shows an older state, which could be green.
func paced(d models.Delivery, outcome error, now time.Time) error {
	age := now.Sub(d.QueuedAt)
	if d.Event != eventGateChanged || d.Status != models.DeliveryPending || age < gatePause {
		return outcome
	}
	asked, _ := delivery.Wait(outcome)
	return errors.Join(outcome, river.JobSnooze(max(gatePause, age/12, asked)))
}

// round selects a job's delivery, for as long as that job is the one to send it.
func (s *Service) round(ctx context.Context, job DeliveryJob) *gorm.DB {
	return s.store.DB(ctx).Model(&models.Delivery{}).
		Where("id = ? AND round = ? AND status = ?", job.DeliveryID, job.Round, models.DeliveryPending)
}

func (s *Service) send(ctx context.Context, to models.Integration, d *models.Delivery) error {
	switch {
	case !to.Enabled:
		return errTurnedOff
	case to.Kind == models.Slack:
		return s.sendToSlack(ctx, to, d)
	case to.Kind != models.Webhook && d.Event == eventTest:
		return s.call(ctx, to, forTickets, func(account delivery.Account) error { return s.clients.Trackers[to.Kind].Check(ctx, account) })
	case d.Event == eventGateChanged:
		return s.sendToHost(ctx, to, d)
	default:
		return s.sendWebhook(ctx, to, d)
	}
}

// sendToSlack posts a delivery's messages in order, and never repeats one that is known to have arrived.
func (s *Service) sendToSlack(ctx context.Context, to models.Integration, d *models.Delivery) error {
	var messages []queuedMessage
	if err := json.Unmarshal([]byte(d.Payload), &messages); err != nil {
		return delivery.Permanent(err)
	}
	for _, queued := range messages[d.PartsSent:] {
		message, err := s.withCauses(ctx, to.ProjectID, queued)
		if err != nil {
			return err
		}
		if err := s.post(ctx, to, message); err != nil {
			return err
		}
		d.PartsSent++
		if err := s.round(context.WithoutCancel(ctx), DeliveryJob{d.ID, d.Round}).Update("parts_sent", d.PartsSent).Error; err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) post(ctx context.Context, to models.Integration, message delivery.ChatMessage) error {
	why := forMessages
	if message.Channel != "" {
		if to.Settings.Channel == "" {
			return errOneChannel
		}
		why, to.Settings.Channel = forPerson, message.Channel
	}
	return s.call(ctx, to, why, func(account delivery.Account) error { return s.clients.Slack.Post(ctx, account, message) })
}

func (s *Service) sendWebhook(ctx context.Context, to models.Integration, d *models.Delivery) error {
	return s.call(ctx, to, forMessages, func(account delivery.Account) error {
		return s.clients.Webhooks.Send(ctx, account, delivery.Webhook{ID: d.MessageID, Body: []byte(d.Payload)})
	})
}

// settle writes an attempt's outcome into the delivery. It returns the outcome, made permanent if that ends the delivery.
func settle(d *models.Delivery, outcome error, now time.Time) error {
	switch {
	case outcome == nil:
		d.Status, d.Error = models.DeliverySent, ""
	case delivery.IsPermanent(outcome) || now.Sub(d.QueuedAt) > maxAge:
		d.Status, d.Error, outcome = models.DeliveryFailed, outcome.Error(), delivery.Permanent(outcome)
	default:
		d.Error = outcome.Error()
	}
	d.Attempts++
	d.AttemptedAt = &now
	d.History = append(d.History[max(0, len(d.History)+1-maxHistory):], models.DeliveryAttempt{At: now, Error: d.Error})
	return outcome
}
