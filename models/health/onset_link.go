package health

import (
	"regexp"
	"strings"

	"gorm.io/gorm"

	"flakeward/models"
)

var (
	commitID = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

	// These find the repository's address in that of a build.
	gitHubBuild    = regexp.MustCompile(`^(https?://[^?#\s]+)/actions/runs/\d`)
	gitLabBuild    = regexp.MustCompile(`^(https?://[^?#\s]+)/-/(?:pipelines|jobs)/\d`)
	bitbucketBuild = regexp.MustCompile(`^(https?://bitbucket\.org/[\w.-]+/[\w.-]+)/`)
)

// compareURL prefers the host that a build's address names, and then a connected GitLab.
// A project's repository has no host, and is taken to be on GitHub.
func compareURL(db *gorm.DB, project *models.Project, buildURL, good, bad string) (string, error) {
	if good == bad || !commitID.MatchString(good) || !commitID.MatchString(bad) {
		return "", nil
	}
	if link := compareBeside(buildURL, good, bad); link != "" {
		return link, nil
	}
	var gitLab models.Integration
	err := db.Select("settings").Where("project_id = ? AND kind = ?", project.ID, models.GitLab).Limit(1).Find(&gitLab).Error
	switch s := gitLab.Settings; {
	case err != nil:
		return "", err
	case strings.Contains(s.Repository, "/"):
		return s.URL + "/" + s.Repository + "/-/compare/" + good + "..." + bad, nil
	case s.Repository == "" && strings.Count(project.Repository, "/") == 1:
		return "https://github.com/" + project.Repository + "/compare/" + good + "..." + bad, nil
	}
	return "", nil
}

func compareBeside(buildURL, good, bad string) string {
	if found := gitHubBuild.FindStringSubmatch(buildURL); found != nil {
		return found[1] + "/compare/" + good + "..." + bad
	}
	if found := gitLabBuild.FindStringSubmatch(buildURL); found != nil {
		return found[1] + "/-/compare/" + good + "..." + bad
	}
	if found := bitbucketBuild.FindStringSubmatch(buildURL); found != nil {
		return found[1] + "/branches/compare/" + bad + "%0D" + good
	}
	return ""
}
