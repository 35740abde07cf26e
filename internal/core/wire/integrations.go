package wire

import (
	"encoding/json"
	"time"
)

// IntegrationChange is what every service's settings share. In all of them, a field that is left out keeps its value.
type IntegrationChange struct {
	Secret  string  `json:"secret,omitempty" writeOnly:"true" doc:"Needed at first, and whenever an address changes"`
	URL     *string `json:"url,omitempty" doc:"The service's address"`
	Enabled *bool   `json:"enabled,omitempty"`
}

// SlackChange is the body of PUT /integrations/slack. Its secret is a bot token or an incoming webhook's URL.
type SlackChange struct {
	IntegrationChange
	Channel            *string   `json:"channel,omitempty" doc:"For a bot token"`
	RunMessages        *string   `json:"run_messages,omitempty" enum:"none,failures,all"`
	Branches           *[]string `json:"branches,omitempty" doc:"Patterns; none means every branch"`
	FlakyPasses        *bool     `json:"flaky_passes,omitempty"`
	QuarantineMessages *bool     `json:"quarantine_messages,omitempty"`
}

// GitHubChange is the body of PUT /integrations/github. Its secret is a token or an App's private key.
type GitHubChange struct {
	IntegrationChange
	Repository  *string `json:"repository,omitempty" doc:"owner/name"`
	AppID       *string `json:"app_id,omitempty" doc:"Empty with a token"`
	Check       *bool   `json:"check,omitempty"`
	Comment     *bool   `json:"comment,omitempty"`
	Description *bool   `json:"description,omitempty"`
}

// GitLabChange is the body of PUT /integrations/gitlab. Its secret is an access token with the api scope.
type GitLabChange struct {
	IntegrationChange
	Repository *string `json:"repository,omitempty" doc:"The project's path, address or ID"`
	Check      *bool   `json:"check,omitempty"`
	Comment    *bool   `json:"comment,omitempty"`
}

// JiraChange is the body of PUT /integrations/jira.
type JiraChange struct {
	IntegrationChange
	Email      *string `json:"email,omitempty" doc:"For Jira Cloud; empty for Data Center"`
	GatewayURL *string `json:"gateway_url,omitempty" doc:"For a token with scopes"`
	ProjectKey *string `json:"project_key,omitempty"`
	IssueType  *string `json:"issue_type,omitempty"`
}

// LinearChange is the body of PUT /integrations/linear.
type LinearChange struct {
	IntegrationChange
	TeamKey *string `json:"team_key,omitempty"`
}

// WebhookChange is the body of POST and PATCH /webhooks.
type WebhookChange struct {
	URL     *string   `json:"url,omitempty"`
	Events  *[]string `json:"events,omitempty" doc:"Of run.finished, quarantine.created and quarantine.released; all of them at first"`
	Outcome *string   `json:"outcome,omitempty" doc:"Limits run.finished to passed or to failed; empty means both"`
	Enabled *bool     `json:"enabled,omitempty"`
}

// IntegrationHealth says how an integration's calls have gone.
type IntegrationHealth struct {
	Enabled     bool       `json:"enabled"`
	Failing     bool       `json:"failing" doc:"The latest call went wrong"`
	LastOKAt    *time.Time `json:"last_ok_at"`
	LastError   string     `json:"last_error"`
	LastErrorAt *time.Time `json:"last_error_at"`
}

// Integration is a connected service. It never holds the secret.
type Integration struct {
	Kind     string `json:"kind" enum:"slack,github,gitlab,jira,linear"`
	Settings any    `json:"settings" doc:"The fields of the kind's PUT, but for those that are empty or false"`
	IntegrationHealth
}

// Webhook is a receiver of events.
type Webhook struct {
	ID      int64    `json:"id"`
	URL     string   `json:"url"`
	Events  []string `json:"events"`
	Outcome string   `json:"outcome"`
	Secret  string   `json:"secret,omitempty" doc:"Only in the answer that creates the webhook"`
	IntegrationHealth
}

// IntegrationTrial is the result of testing an integration.
type IntegrationTrial struct {
	OK      bool   `json:"ok"`
	Message string `json:"message"`
}

// Delivery is an entry of an integration's log.
type Delivery struct {
	ID          int64             `json:"id"`
	MessageID   string            `json:"message_id" doc:"A webhook's webhook-id"`
	Event       string            `json:"event"`
	Subject     string            `json:"subject"`
	Status      string            `json:"status" enum:"pending,delivered,failed"`
	Attempts    int               `json:"attempts"`
	Error       string            `json:"error"`
	QueuedAt    time.Time         `json:"queued_at"`
	AttemptedAt *time.Time        `json:"attempted_at"`
	History     []DeliveryAttempt `json:"history" doc:"The last 100 attempts, replays included, oldest first"`
	Body        json.RawMessage   `json:"body,omitempty" doc:"What a webhook is sent"`
}

// DeliveryAttempt is one try at a delivery.
type DeliveryAttempt struct {
	At    time.Time `json:"at"`
	Error string    `json:"error" doc:"Empty if it arrived"`
}

// TicketLink is the body that links an existing ticket.
type TicketLink struct {
	Reference string `json:"reference" doc:"A key such as QA-12 or #12, or a URL"`
}

// NewTicket is the body that creates a ticket.
type NewTicket struct {
	Tracker string `json:"tracker" enum:"jira,linear,github,gitlab"`
}

// Ticket is the issue that is linked to a quarantine.
type Ticket struct {
	Key       string    `json:"key"`
	URL       string    `json:"url"`
	Title     string    `json:"title"`
	State     string    `json:"state" enum:"open,done,dropped" doc:"As of checked_at; dropped is closed without a fix"`
	CheckedAt time.Time `json:"checked_at"`
	Error     string    `json:"error" doc:"Why the latest lookup failed, if it did"`
}
