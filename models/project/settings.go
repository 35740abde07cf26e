package project

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

// MaxRunTimeoutMinutes is a week.
const MaxRunTimeoutMinutes = 7 * 24 * 60

// The upper limits of the settings for new tests.
const (
	MaxNewTestRuns          = 50
	MaxNewTestBudgetSeconds = 24 * 60 * 60
)

const (
	maxRequiredJobs = 100
	maxSettingBytes = 255
)

func within[T int | float64](field, subject string, least, most T) func(T) (T, error) {
	return func(value T) (T, error) {
		if value >= least && value <= most {
			return value, nil
		}
		return value, apperr.Invalid(field, "%s must be from %v to %v.", subject, least, most)
	}
}

func duration(field, subject string, most int) func(int) (int, error) {
	return func(days int) (int, error) {
		if slices.Contains(models.Durations(most), days) {
			return days, nil
		}
		return days, apperr.Invalid(field, "%s must be %s.", subject, models.DescribeDurations(most))
	}
}

func parseNewTestRuns(runs int) (int, error) {
	if runs == 0 || (runs >= 2 && runs <= MaxNewTestRuns) {
		return runs, nil
	}
	return runs, apperr.Invalid("new_test_runs", "The number of runs must be from 2 to %d, or 0 for no repeats.", MaxNewTestRuns)
}

func parseBranch(text string) (string, error) {
	branch := strings.TrimPrefix(strings.TrimSpace(text), "refs/heads/")
	if len(branch) > maxSettingBytes || strings.ContainsFunc(branch, unicode.IsControl) || strings.ContainsAny(branch, ` ~^:?*[\`) {
		return "", apperr.Invalid("default_branch", "Enter one branch's name, such as main, with no spaces or wildcards.")
	}
	return branch, nil
}

// parseJobs drops blank and repeated names.
func parseJobs(names []string) (jobs []string, err error) {
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name != "" && !slices.Contains(jobs, name) {
			jobs = append(jobs, name)
		}
		if len(jobs) > maxRequiredJobs || len(name) > maxSettingBytes {
			return nil, apperr.Invalid("required_jobs", "List at most %d jobs, each in at most %d characters.", maxRequiredJobs, maxSettingBytes)
		}
	}
	return jobs, nil
}

var (
	// repositoryHost is what precedes the path in a web address, a clone address or git@host:path.
	repositoryHost = regexp.MustCompile(`(?i)^(?:[a-z+]+://[^/]+/|[^/@]+@[^/:]+:|(?:www\.)?(?:github\.com|gitlab\.com|bitbucket\.org)/)`)
	// repositoryPage keeps owner/name from the address of a page inside a repository.
	repositoryPage = regexp.MustCompile(`^([^/]+/[^/]+)/(?:tree|blob|src|pulls?|issues|actions|commits?|settings)(?:/.*)?$`)
	repositoryPath = regexp.MustCompile(`^\w[\w.-]*(?:/\.?[\w-][\w.-]*)+$`)
)

// ParseRepository returns owner/name from that, or from a repository's web or clone address. Empty text stays empty.
func ParseRepository(text string) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", nil
	}
	path := repositoryHost.ReplaceAllString(text, "")
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	path, _, onGitLab := strings.Cut(strings.Trim(path, "/")+"/", "/-/")
	// On GitLab, and in a path that is typed alone, acme/web/actions is a project in a subgroup.
	if host := strings.ToLower(repositoryHost.FindString(text)); host != "" && !onGitLab && !strings.Contains(host, "gitlab") {
		path = repositoryPage.ReplaceAllString(path, "$1")
	}
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".git")
	if len(path) > maxSettingBytes || !repositoryPath.MatchString(path) {
		return "", apperr.Invalid("repository", "Enter the repository as owner/name, or paste its address.")
	}
	return path, nil
}
