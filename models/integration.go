package models

import (
	"cmp"
	"time"
)

// IntegrationKind is the service that an integration talks to.
type IntegrationKind string

// The kinds of integration. A project has any number of webhooks, and one of each other kind.
const (
	Slack   IntegrationKind = "slack"
	GitHub  IntegrationKind = "github"
	GitLab  IntegrationKind = "gitlab"
	Jira    IntegrationKind = "jira"
	Linear  IntegrationKind = "linear"
	Webhook IntegrationKind = "webhook"
)

// ServiceKinds returns the kinds other than webhooks.
func ServiceKinds() []IntegrationKind { return []IntegrationKind{Slack, GitHub, GitLab, Jira, Linear} }

// CodeHosts returns the kinds that show a commit's gate.
func CodeHosts() []IntegrationKind { return []IntegrationKind{GitHub, GitLab} }

// Label returns the kind as people write it.
func (k IntegrationKind) Label() string {
	return map[IntegrationKind]string{Slack: "Slack", GitHub: "GitHub", GitLab: "GitLab", Jira: "Jira", Linear: "Linear", Webhook: "Webhook"}[k]
}

// Integration connects a project to an outside service.
type Integration struct {
	ID        int64
	ProjectID int64
	Kind      IntegrationKind
	Settings  IntegrationSettings `gorm:"serializer:json"`
	// Secret is encrypted.
	Secret    []byte
	Enabled   bool
	CreatedAt time.Time

	// Failing is set while the latest call went wrong, or MessagesFailing is set.
	Failing bool
	// MessagesFailing is set while the latest message to the channel, repository or receiver went wrong.
	MessagesFailing bool
	LastOKAt        *time.Time `gorm:"column:last_ok_at"`
	LastError       string
	LastErrorAt     *time.Time
}

// RunMessages says which runs are posted to Slack.
type RunMessages string

// The choices of runs to post.
const (
	NoRuns     RunMessages = "none"
	FailedRuns RunMessages = "failures"
	AllRuns    RunMessages = "all"
)

// The events that a webhook can ask for.
const (
	EventRunFinished        = "run.finished"
	EventQuarantineCreated  = "quarantine.created"
	EventQuarantineReleased = "quarantine.released"
)

// WebhookEvents returns every event that a webhook can ask for.
func WebhookEvents() []string {
	return []string{EventRunFinished, EventQuarantineCreated, EventQuarantineReleased}
}

// IntegrationSettings holds all but the secret. Each kind uses URL and its own group of fields.
type IntegrationSettings struct {
	URL string `json:"url"`

	// Slack. An empty Channel means that the secret is an incoming webhook.
	Channel            string      `json:"channel,omitempty"`
	RunMessages        RunMessages `json:"run_messages,omitempty"`
	Branches           []string    `json:"branches,omitempty"`
	FlakyPasses        bool        `json:"flaky_passes,omitempty"`
	QuarantineMessages bool        `json:"quarantine_messages,omitempty"`

	// GitHub, and GitLab but for AppID and Description. An AppID means that the secret is that App's private key.
	Repository  string `json:"repository,omitempty"`
	AppID       string `json:"app_id,omitempty"`
	Check       bool   `json:"check,omitempty"`
	Comment     bool   `json:"comment,omitempty"`
	Description bool   `json:"description,omitempty"`

	// Jira. An Email means Cloud, and none Data Center.
	Email      string `json:"email,omitempty"`
	GatewayURL string `json:"gateway_url,omitempty"`
	ProjectKey string `json:"project_key,omitempty"`
	IssueType  string `json:"issue_type,omitempty"`

	// Linear.
	TeamKey string `json:"team_key,omitempty"`

	// Webhooks. An Outcome limits run.finished to runs that passed, or failed.
	Events  []string `json:"events,omitempty"`
	Outcome string   `json:"outcome,omitempty"`
}

// Destination returns the channel, repository, project or team that the integration writes to, if it has one.
func (s IntegrationSettings) Destination() string {
	return cmp.Or(s.Channel, s.Repository, s.ProjectKey, s.TeamKey)
}
