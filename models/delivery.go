package models

import "time"

// GateQueue is apart from the default queue, so that a dead webhook never delays a check turning red.
const GateQueue = "gate"

// DeliveryStatus says how far a delivery has got.
type DeliveryStatus string

// The statuses of a delivery.
const (
	DeliveryPending DeliveryStatus = "pending"
	DeliverySent    DeliveryStatus = "delivered"
	DeliveryFailed  DeliveryStatus = "failed"
)

// Delivery is one message to an integration, and its entry in the log.
type Delivery struct {
	ID            int64
	IntegrationID int64
	// Key names what the message is about. An integration gets one delivery for each.
	Key string
	// MessageID is a webhook's webhook-id.
	MessageID string
	Event     string
	Subject   string
	// Payload is a webhook's body, or Slack's messages as JSON. For a code host it is the commit.
	Payload string

	// Round rises whenever the delivery is queued again, which retires the work queued before.
	Round       int
	QueuedAt    time.Time
	Status      DeliveryStatus
	Attempts    int
	AttemptedAt *time.Time
	// Error is that of this round's last attempt.
	Error string
	// History holds the latest attempts of all rounds, oldest first.
	History List[DeliveryAttempt]
	// PartsSent counts the Slack messages of this round that need no retry.
	PartsSent int
	// GatePending is set while a code host shows the commit as pending.
	GatePending bool
}

// DeliveryAttempt is one try at a delivery. Error is empty if it arrived.
type DeliveryAttempt struct {
	At    time.Time `json:"at"`
	Error string    `json:"error"`
}
