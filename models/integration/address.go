package integration

import (
	"net/url"
	"strings"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

const maxURLLength = 2000

// cleanAddresses checks where calls will go. Whether an address is private is left to the moment of
// connecting, because what a name resolves to can change.
func cleanAddresses(kind models.IntegrationKind, s *models.IntegrationSettings) (err error) {
	if kind == models.Webhook {
		s.URL = strings.TrimSpace(s.URL)
		_, err = parseURL("url", s.URL)
		return err
	}
	if kind == models.GitLab {
		return cleanGitLabAddresses(s)
	}
	if s.URL, err = baseURL("url", kind, s.URL); err != nil {
		return err
	}
	if s.GatewayURL = strings.TrimSpace(s.GatewayURL); s.GatewayURL != "" {
		s.GatewayURL, err = baseURL("gateway_url", kind, s.GatewayURL)
	}
	return err
}

// baseURL also accepts a site's address as the browser shows it, in place of its API's.
func baseURL(field string, kind models.IntegrationKind, text string) (string, error) {
	if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
		text = "https://" + text
	}
	u, err := parseURL(field, text)
	if err != nil {
		return "", err
	}
	host, path := strings.ToLower(u.Host), strings.TrimRight(u.EscapedPath(), "/")
	switch {
	case kind == models.GitHub && (host == "github.com" || strings.HasSuffix(host, ".ghe.com") && !strings.HasPrefix(host, "api.")):
		host, path = "api."+host, ""
	case kind == models.GitHub && path == "" && !strings.HasPrefix(host, "api."):
		path = "/api/v3"
	case kind == models.Jira && isJiraCloud(host):
		path = ""
	}
	return u.Scheme + "://" + host + path, nil
}

func isJiraCloud(site string) bool { return strings.HasSuffix(site, ".atlassian.net") }

// parseURL never quotes the text, which may be a secret.
func parseURL(field, text string) (*url.URL, error) {
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, apperr.Invalid(field, "Enter a URL that starts with https:// or http://.")
	case u.User != nil:
		return nil, apperr.Invalid(field, "Leave the user name and password out of the URL.")
	case len(text) > maxURLLength:
		return nil, apperr.Invalid(field, "The URL may have at most %d characters.", maxURLLength)
	}
	return u, nil
}

// HostOf returns a URL's host and port in lower case, or nothing for other text.
func HostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(u.Host)
}
