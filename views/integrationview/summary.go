// Package integrationview draws the integrations page, its dialogs and logs, and the dialog that links a ticket.
package integrationview

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"flakeward/models"
	"flakeward/views/ui"
)

// Name is how paths refer to an integration.
func Name(i models.Integration) string {
	if i.Kind == models.Webhook && i.ID != 0 {
		return strconv.FormatInt(i.ID, 10)
	}
	return string(i.Kind)
}

// title tells webhooks apart by host and path. The query, which often holds a key, stays off the page.
func title(i models.Integration) string {
	address, err := url.Parse(i.Settings.URL)
	if i.Kind != models.Webhook || err != nil {
		return i.Kind.Label()
	}
	return address.Host + strings.TrimSuffix(address.Path, "/")
}

// services returns one integration of each kind. One that is not connected has no ID.
func services(all []models.Integration) (rows []models.Integration) {
	for _, kind := range models.ServiceKinds() {
		rows = append(rows, append(ofKind(all, kind), models.Integration{Kind: kind})[0])
	}
	return rows
}

func ofKind(all []models.Integration, kind models.IntegrationKind) (found []models.Integration) {
	for _, i := range all {
		if i.Kind == kind {
			found = append(found, i)
		}
	}
	return found
}

func icon(kind models.IntegrationKind) ui.IconName {
	return cmp.Or(map[models.IntegrationKind]ui.IconName{
		models.Slack: ui.IconBell, models.GitHub: ui.IconPullRequest, models.GitLab: ui.IconPullRequest, models.Webhook: ui.IconPlug,
	}[kind], ui.IconTicket)
}

func purpose(kind models.IntegrationKind) string {
	return cmp.Or(map[models.IntegrationKind]string{
		models.Slack:   "Post runs and quarantines to a channel, and message watchers.",
		models.GitHub:  "Show the gate on commits and pull requests, and link issues.",
		models.GitLab:  "Show the gate in pipelines and merge requests, and link issues.",
		models.Webhook: "Send signed events to a service of your own.",
	}[kind], "Link a ticket to a quarantine, which ends when the ticket is done.")
}

// summary says where an integration writes, and what.
func summary(i models.Integration) string {
	var parts []string
	add := func(text string, on bool) {
		if on && text != "" {
			parts = append(parts, text)
		}
	}
	s := i.Settings
	add(cmp.Or(s.Channel, "Incoming webhook"), i.Kind == models.Slack)
	add("all runs", s.RunMessages == models.AllRuns)
	add("failed runs", s.RunMessages == models.FailedRuns)
	add("quarantines", s.QuarantineMessages)
	add(strings.TrimPrefix(s.URL, "https://"), i.Kind == models.GitLab)
	add(s.Repository, true)
	add("check run", s.Check && s.AppID != "")
	add("commit status", s.Check && s.AppID == "")
	add("comment", s.Comment)
	add("description", s.Description)
	add(strings.TrimPrefix(s.URL, "https://"), i.Kind == models.Jira)
	add("new tickets go to "+s.ProjectKey, s.ProjectKey != "")
	add("New tickets go to "+s.TeamKey, s.TeamKey != "")
	add(strings.Join(s.Events, ", "), true)
	add("only runs that "+s.Outcome, s.Outcome != "")
	return cmp.Or(strings.Join(parts, " · "), purpose(i.Kind))
}

func hasLog(kind models.IntegrationKind) bool { return kind != models.Jira && kind != models.Linear }

func isTracker(kind models.IntegrationKind) bool {
	return kind != models.Slack && kind != models.Webhook
}

// readable indents a payload that is JSON, and unquotes one that is a sentence.
func readable(payload string) string {
	if sentence, err := strconv.Unquote(payload); err == nil {
		return sentence
	}
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(payload), "", "  ") != nil {
		return payload
	}
	return indented.String()
}
