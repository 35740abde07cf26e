package api

import (
	"context"
	"net/http"
	"slices"

	"flakeward/internal/core/wire"
	"flakeward/models"
	"flakeward/models/integration"
)

// ServicePath picks a connected service.
type ServicePath struct {
	Kind string `path:"kind" enum:"slack,github,gitlab,jira,linear"`
}

func (p ServicePath) ref() integration.Ref {
	return integration.Ref{Kind: models.IntegrationKind(p.Kind)}
}

type serviceLog struct {
	ServicePath
	Paging
}

type serviceDelivery struct {
	ServicePath
	DeliveryPath
}

// RegisterIntegrations adds the routes of Slack, GitHub, GitLab, Jira and Linear.
func RegisterIntegrations(a *API, integrations *integration.Service) {
	Project(a, Route{ID: "list-integrations", Method: http.MethodGet, Path: "/integrations", Summary: "List the connected services", Needs: models.Administer},
		func(ctx context.Context, access models.Access, in *Paging) (wire.List[wire.Integration], error) {
			all, err := integrations.List(ctx, access)
			all = slices.DeleteFunc(all, func(i models.Integration) bool { return i.Kind == models.Webhook })
			return List(models.PageOf(all, in.Page()), integrationOf), err
		})
	registerConnect(a, integrations, models.Slack, slackChange)
	registerConnect(a, integrations, models.GitHub, gitHubChange)
	registerConnect(a, integrations, models.GitLab, gitLabChange)
	registerConnect(a, integrations, models.Jira, jiraChange)
	registerConnect(a, integrations, models.Linear, linearChange)
	registerUpkeep[ServicePath, serviceLog, serviceDelivery](a, integrations, "integration", "/integrations/{kind}")
}

func registerConnect[T any](a *API, integrations *integration.Service, kind models.IntegrationKind, change func(T) integration.Change) {
	route := Route{
		ID: "connect-" + string(kind), Method: http.MethodPut, Path: "/integrations/" + string(kind),
		Summary: "Connect " + kind.Label() + ", or change its settings", Needs: models.Administer,
	}
	Project(a, route, func(ctx context.Context, access models.Access, in *Body[T]) (wire.Integration, error) {
		saved, err := integrations.Connect(ctx, access, kind, change(in.Body))
		return integrationOf(saved), err
	})
}

func slackChange(in wire.SlackChange) integration.Change {
	return integrationChange(in.IntegrationChange, func(s *models.IntegrationSettings) {
		setIfGiven(&s.Channel, in.Channel)
		setIfGiven(&s.RunMessages, (*models.RunMessages)(in.RunMessages))
		setIfGiven(&s.Branches, in.Branches)
		setIfGiven(&s.FlakyPasses, in.FlakyPasses)
		setIfGiven(&s.QuarantineMessages, in.QuarantineMessages)
	})
}

func gitHubChange(in wire.GitHubChange) integration.Change {
	return integrationChange(in.IntegrationChange, func(s *models.IntegrationSettings) {
		setIfGiven(&s.Repository, in.Repository)
		setIfGiven(&s.AppID, in.AppID)
		setIfGiven(&s.Check, in.Check)
		setIfGiven(&s.Comment, in.Comment)
		setIfGiven(&s.Description, in.Description)
	})
}

func gitLabChange(in wire.GitLabChange) integration.Change {
	return integrationChange(in.IntegrationChange, func(s *models.IntegrationSettings) {
		setIfGiven(&s.Repository, in.Repository)
		setIfGiven(&s.Check, in.Check)
		setIfGiven(&s.Comment, in.Comment)
	})
}

func jiraChange(in wire.JiraChange) integration.Change {
	return integrationChange(in.IntegrationChange, func(s *models.IntegrationSettings) {
		setIfGiven(&s.Email, in.Email)
		setIfGiven(&s.GatewayURL, in.GatewayURL)
		setIfGiven(&s.ProjectKey, in.ProjectKey)
		setIfGiven(&s.IssueType, in.IssueType)
	})
}

func linearChange(in wire.LinearChange) integration.Change {
	return integrationChange(in.IntegrationChange, func(s *models.IntegrationSettings) { setIfGiven(&s.TeamKey, in.TeamKey) })
}

func integrationChange(in wire.IntegrationChange, rest func(*models.IntegrationSettings)) integration.Change {
	return integration.Change{Secret: in.Secret, Enabled: in.Enabled, Settings: func(s *models.IntegrationSettings) {
		setIfGiven(&s.URL, in.URL)
		rest(s)
	}}
}

func setIfGiven[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

func integrationOf(i models.Integration) wire.Integration {
	return wire.Integration{Kind: string(i.Kind), Settings: i.Settings, IntegrationHealth: integrationHealthOf(i)}
}

func integrationHealthOf(i models.Integration) wire.IntegrationHealth {
	return wire.IntegrationHealth{Enabled: i.Enabled, Failing: i.Failing, LastOKAt: i.LastOKAt, LastError: i.LastError, LastErrorAt: i.LastErrorAt}
}
