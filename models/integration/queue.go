package integration

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"time"

	"github.com/riverqueue/river"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flakeward/models"
)

// DeliveryJob asks a worker to call [Service.Deliver].
type DeliveryJob struct {
	DeliveryID int64 `json:"delivery_id"`
	Round      int   `json:"round"`
}

// Kind implements River's JobArgs.
func (DeliveryJob) Kind() string { return "integration_delivery" }

// topic says what a delivery is about.
type topic struct {
	// key makes sure that an integration hears of it once. Empty means that it cannot repeat.
	key string
	// outdates holds the keys of messages that this one makes untrue. They may be sent again after it.
	outdates       []string
	event, subject string
}

func queueJSON(tx *models.Tx, to models.Integration, about topic, payload any) error {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	return queue(tx, to, about, string(encoded))
}

func queue(tx *models.Tx, to models.Integration, about topic, payload string) error {
	d := newDelivery(tx.Now, to, about, payload)
	created := tx.Raw(`WITH freed AS (UPDATE deliveries SET key = message_id WHERE integration_id = @IntegrationID AND key IN @outdated)
		INSERT INTO deliveries (integration_id, key, message_id, event, subject, payload, round, queued_at, status)
		VALUES (@IntegrationID, @Key, @MessageID, @Event, @Subject, @Payload, @Round, @QueuedAt, @Status)
		ON CONFLICT DO NOTHING RETURNING id`, d, map[string]any{"outdated": about.outdates}).Scan(&d.ID)
	if created.Error != nil {
		return created.Error
	}
	if d.ID == 0 {
		return nil
	}
	return enqueue(tx, d)
}

func newDelivery(now time.Time, to models.Integration, about topic, payload string) models.Delivery {
	id := newMessageID()
	return models.Delivery{
		IntegrationID: to.ID, Key: cmp.Or(about.key, id), MessageID: id, Event: about.event, Subject: about.subject,
		Payload: payload, Round: 1, QueuedAt: now, Status: models.DeliveryPending,
	}
}

func newMessageID() string { return "msg_" + rand.Text() }

// requeue starts a new round of the deliveries that a condition picks, and returns them.
func requeue(tx *models.Tx, condition string, values ...any) ([]models.Delivery, error) {
	return requeueAsOf(tx, tx.Now, condition, values...)
}

// requeueAsOf is [requeue] for a round that is as old as the change that it tells of.
func requeueAsOf(tx *models.Tx, changed time.Time, condition string, values ...any) (deliveries []models.Delivery, err error) {
	err = tx.Model(&deliveries).Clauses(clause.Returning{}).Where(condition, values...).Updates(map[string]any{
		"round": gorm.Expr("round + 1"), "queued_at": changed, "status": models.DeliveryPending,
		"error": "", "parts_sent": 0, "gate_pending": false,
	}).Error
	if err != nil {
		return nil, err
	}
	for _, d := range deliveries {
		if err := enqueue(tx, d); err != nil {
			return nil, err
		}
	}
	return deliveries, nil
}

func enqueue(tx *models.Tx, d models.Delivery) error {
	var options river.InsertOpts
	if d.Event == eventGateChanged {
		options.Queue = models.GateQueue
	}
	return tx.Enqueue(DeliveryJob{DeliveryID: d.ID, Round: d.Round}, &options)
}
