package integration

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

const gitLabCom = "https://gitlab.com"

var (
	gitLabPath = regexp.MustCompile(`^(?:\d{1,18}|\w[\w.-]*(?:/\.?[\w-][\w.-]*)+)$`)
	// gitLabPage is what follows the site's or a project's own address in that of a page, a clone or the API.
	gitLabPage = regexp.MustCompile(`(?:\.git|/-(?:/.*)?|/api/v4(?:/.*)?|/users/sign_in)$`)
	// gitLabHome is what follows the site's address once someone has signed in.
	gitLabHome = regexp.MustCompile(`/(?:dashboard|explore)(?:/.*)?$`)
	sshAddress = regexp.MustCompile(`^(?:ssh://(?:[^/@]+@)?([^/:]+)(?::\d+)?/|[^/@:]+@([^/:]+):)(.*)$`)
	// bareHost tells an address without a scheme from a path, whose group may have dots too.
	bareHost = regexp.MustCompile(`(?i)^(?:(?:www\.)?git(?:lab)?\.[^/]+|[^/]+:\d+)/`)
)

// cleanGitLabAddresses reads the site and the project together, since each is often pasted with the other in it.
// A project's address replaces the default site, so that a self-managed token never goes to gitlab.com.
func cleanGitLabAddresses(s *models.IntegrationSettings) (err error) {
	if s.URL, err = gitLabSite(cmp.Or(strings.TrimSpace(s.URL), gitLabCom)); err != nil {
		return err
	}
	origin, path, byWeb := splitGitLabProject(strings.TrimSpace(s.Repository), HostOf(s.URL))
	if origin != "" && s.URL == gitLabCom {
		if s.URL, err = gitLabSite(origin); err != nil {
			return notAGitLabProject()
		}
	} else if byWeb && HostOf(origin) != HostOf(s.URL) {
		return apperr.Invalid("repository", "This project is on %s, but the site is %s. Change the site, or enter only the project's path.",
			HostOf(origin), HostOf(s.URL))
	}
	path = "/" + strings.Trim(gitLabPage.ReplaceAllString(strings.TrimRight(path, "/"), ""), "/")
	if site, err := url.Parse(s.URL); err == nil && byWeb {
		path = strings.TrimPrefix(path, site.Path+"/")
	}
	if s.Repository = strings.TrimPrefix(path, "/"); len(path) > maxURLLength || !gitLabPath.MatchString(s.Repository) {
		return notAGitLabProject()
	}
	s.URL = strings.TrimSuffix(s.URL, "/"+s.Repository)
	return nil
}

func notAGitLabProject() error {
	return apperr.Invalid("repository", "A project's path has its group and its name, with a slash between them.")
}

// gitLabSite keeps a path, which may be the relative URL root.
func gitLabSite(text string) (string, error) {
	site, err := baseURL("url", models.GitLab, text)
	if err != nil {
		return "", err
	}
	host := HostOf(site)
	if host == "gitlab.com" || host == "www.gitlab.com" || host == "altssh.gitlab.com" {
		return gitLabCom, nil
	}
	scheme, root, _ := strings.Cut(site, "://"+host)
	return scheme + "://" + host + gitLabHome.ReplaceAllString(gitLabPage.ReplaceAllString(root, ""), ""), nil
}

// splitGitLabProject returns no origin for a path alone. Only a web address holds the site's port and root.
func splitGitLabProject(text, siteHost string) (origin, path string, byWeb bool) {
	if match := sshAddress.FindStringSubmatch(text); match != nil {
		return "https://" + match[1] + match[2], match[3], false
	}
	if !strings.Contains(text, "://") && (bareHost.MatchString(text) || strings.HasPrefix(strings.ToLower(text), siteHost+"/")) {
		text = "https://" + text
	}
	if u, err := url.Parse(text); err == nil && u.Host != "" {
		return u.Scheme + "://" + u.Host, u.Path, true
	}
	return "", text, false
}

// cleanGitLabToken knows by their prefixes the tokens that GitLab's settings offer and its API refuses.
func cleanGitLabToken(secret string) error {
	for prefix, kind := range map[string]string{"gldt-": "a deploy token", "glptt-": "a trigger token", "glrt-": "a runner's token", "glcbt-": "a job's token"} {
		if strings.HasPrefix(secret, prefix) {
			return apperr.Invalid("secret", "That is %s. Use a project, group or personal access token.", kind)
		}
	}
	return nil
}
