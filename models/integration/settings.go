package integration

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

const maxBranches = 50

var (
	channelID  = regexp.MustCompile(`^[CG][A-Z0-9]{8,}$`)
	channel    = regexp.MustCompile(`^#?[^\s#@<>]{1,80}$`)
	repository = regexp.MustCompile(`^(?:.*[/:])?([\w-]+/[\w.-]*?[\w-][\w.-]*?)(?:\.git)?/?$`)
	appID      = regexp.MustCompile(`^\d{0,18}$`)
	trackerKey = regexp.MustCompile(`^[A-Z0-9_]{0,50}$`)
)

func defaults(kind models.IntegrationKind, project *models.Project) models.IntegrationSettings {
	return map[models.IntegrationKind]models.IntegrationSettings{
		models.Slack:   {URL: "https://slack.com/api", RunMessages: models.FailedRuns, QuarantineMessages: true},
		models.GitHub:  {URL: "https://api.github.com", Repository: project.Repository, Check: true, Comment: true},
		models.GitLab:  {URL: gitLabCom, Repository: project.Repository, Check: true, Comment: true},
		models.Jira:    {IssueType: "Bug"},
		models.Linear:  {URL: "https://api.linear.app/graphql"},
		models.Webhook: {Events: models.WebhookEvents()},
	}[kind]
}

// clean checks a kind's settings and brings them from how people type them to one form.
// The secret is the one that they will be used with.
func clean(kind models.IntegrationKind, s *models.IntegrationSettings, secret string) error {
	for _, text := range []*string{&s.Channel, &s.Repository, &s.AppID, &s.Email, &s.ProjectKey, &s.IssueType, &s.TeamKey} {
		*text = strings.TrimSpace(*text)
	}
	switch kind {
	case models.Slack:
		return cmp.Or(cleanSlackDestination(s, secret), cleanSlackMessages(s))
	case models.GitHub:
		return cleanGitHub(s, secret)
	case models.GitLab:
		return cleanGitLabToken(secret)
	case models.Jira:
		return cleanJira(s)
	case models.Linear:
		return cleanKey("team_key", &s.TeamKey)
	default:
		return cleanWebhook(s)
	}
}

func cleanSlackDestination(s *models.IntegrationSettings, secret string) error {
	switch {
	case strings.Contains(secret, "/triggers/"):
		return apperr.Invalid("secret", "That is a Workflow Builder address. Use an incoming webhook or a bot token.")
	case strings.Contains(secret, "://"):
		s.Channel = ""
		_, err := parseURL("secret", secret)
		return err
	case !strings.HasPrefix(secret, "xox"):
		return apperr.Invalid("secret", "A bot token starts with xoxb-, and an incoming webhook with https://.")
	}
	name, valid := channelName(s.Channel)
	if !valid {
		return apperr.Invalid("channel", "Enter a channel's name, such as #builds, or its ID.")
	}
	s.Channel = name
	return nil
}

func cleanSlackMessages(s *models.IntegrationSettings) error {
	// A branch's name cannot hold a space, and people separate with commas too.
	s.Branches = strings.Fields(strings.ReplaceAll(strings.Join(s.Branches, " "), ",", " "))
	if len(s.Branches) > maxBranches || slices.ContainsFunc(s.Branches, func(b string) bool { return len(b) > 255 }) {
		return apperr.Invalid("branches", "Give at most %d patterns, each of at most 255 characters.", maxBranches)
	}
	if !slices.Contains([]models.RunMessages{models.NoRuns, models.FailedRuns, models.AllRuns}, s.RunMessages) {
		return apperr.Invalid("run_messages", "Run messages must be none, failures or all.")
	}
	return nil
}

func cleanGitHub(s *models.IntegrationSettings, secret string) error {
	match := repository.FindStringSubmatch(s.Repository)
	switch isKey := strings.Contains(secret, "PRIVATE KEY-----"); {
	case match == nil:
		return apperr.Invalid("repository", "Enter the repository as owner/name.")
	case !appID.MatchString(s.AppID) || isKey && s.AppID == "":
		return apperr.Invalid("app_id", "Enter the App ID, which is a number on the App's settings page.")
	case !isKey && s.AppID != "":
		return apperr.Invalid("secret", "An App needs its private key: the whole .pem file. To use a token, leave the App ID empty.")
	}
	s.Repository = match[1]
	return nil
}

func cleanJira(s *models.IntegrationSettings) error {
	if s.Email == "" && (isJiraCloud(s.URL) || s.GatewayURL != "") {
		return apperr.Invalid("email", "Jira Cloud needs the email address of the API token's account.")
	}
	s.IssueType = cmp.Or(s.IssueType, "Bug")
	return cleanKey("project_key", &s.ProjectKey)
}

func cleanKey(field string, key *string) error {
	if *key = strings.ToUpper(*key); !trackerKey.MatchString(*key) {
		return apperr.Invalid(field, "Enter only the letters before a ticket's number, such as QA for QA-12.")
	}
	return nil
}

func cleanWebhook(s *models.IntegrationSettings) error {
	known := models.WebhookEvents()
	for _, event := range s.Events {
		if !slices.Contains(known, event) {
			return apperr.Invalid("events", "There is no event %q. Choose from %s.", event, strings.Join(known, ", "))
		}
	}
	asked := s.Events
	if s.Events = slices.DeleteFunc(known, func(event string) bool { return !slices.Contains(asked, event) }); len(s.Events) == 0 {
		return apperr.Invalid("events", "Choose at least one event.")
	}
	if !slices.Contains([]string{"", "passed", "failed"}, s.Outcome) {
		return apperr.Invalid("outcome", "The outcome must be passed, failed, or empty for both.")
	}
	return nil
}
