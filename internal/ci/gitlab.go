package ci

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	gitLabMatrix = regexp.MustCompile(`: \[(.*)\]$`)
	gitLabSuffix = regexp.MustCompile(`(?:: \[.*\]| \d+/\d+)$`)
	onlyStars    = regexp.MustCompile(`^[^\pL\pN]*$`)
)

// changingVariables are those that people put in a pipeline's name, and that differ between its builds.
var changingVariables = []string{
	"CI_COMMIT_MESSAGE", "CI_COMMIT_TITLE", "CI_COMMIT_SHA", "CI_COMMIT_SHORT_SHA", "CI_COMMIT_AUTHOR",
	"CI_COMMIT_BRANCH", "CI_COMMIT_TAG", "CI_COMMIT_REF_NAME", "CI_COMMIT_REF_SLUG",
	"CI_MERGE_REQUEST_TITLE", "CI_MERGE_REQUEST_IID", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
	"CI_PIPELINE_ID", "CI_PIPELINE_IID", "CI_PIPELINE_CREATED_AT", "GITLAB_USER_LOGIN", "GITLAB_USER_NAME",
}

func gitLab(env variables) (r reading) {
	r.CI, r.BuildURL = gitLabName, env.get("CI_JOB_URL")
	r.Branch = env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_BRANCH", "CI_COMMIT_TAG")
	r.TargetBranch = env.get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME")
	r.Commit = env.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", "CI_COMMIT_SHA")
	// A train holds other merge requests' code too, so its result says nothing of this one's head.
	if env.get("CI_MERGE_REQUEST_EVENT_TYPE") == "merge_train" {
		r.Commit, r.MergeQueue = env.get("CI_COMMIT_SHA"), true
	}
	r.PullRequest = fromOne(env.get("CI_MERGE_REQUEST_IID", "CI_EXTERNAL_PULL_REQUEST_IID"))
	r.PullRequestTitle = env.get("CI_MERGE_REQUEST_TITLE")
	r.Attempt = fromZero(env.get("CI_JOB_RETRY_COUNT"))
	// Before 19.3, only the job's id tells a retry from the first try.
	if id, err := strconv.ParseUint(env.get("CI_JOB_ID"), 10, 53); err == nil && r.Attempt == 0 {
		r.TryOf, r.TryID = env.get("CI_PIPELINE_ID")+" "+env.get("CI_JOB_NAME"), int64(id)
	}
	r.readGitLabPipeline(env)
	r.readGitLabJob(env)
	return r
}

func (r *reading) readGitLabPipeline(env variables) {
	name := env.get("CI_PIPELINE_NAME")
	if r.Pipeline = steadyName(name, env); onlyStars.MatchString(r.Pipeline) && (name == "" || r.Pipeline != name) {
		r.Pipeline = env.get("CI_PROJECT_PATH")
	}
	if r.Pipeline != name {
		r.PipelineAlias = name
	}
	r.Build = env.get("CI_PIPELINE_ID")
	switch env.get("CI_PIPELINE_SOURCE") {
	case "parent_pipeline":
		// As separate builds, one child's job would replace another's of the same name.
		r.Build = env.get("CI_UPSTREAM_PIPELINE_ID", "CI_PIPELINE_ID")
	case "schedule":
		r.within = cmp.Or(env.get("CI_PIPELINE_SCHEDULE_DESCRIPTION"), "schedule")
	}
}

// steadyName puts stars for what changes between builds: "Tests of fix/cart" becomes "Tests of *".
// The rest stays, since it may be all that tells two pipelines on one commit apart.
func steadyName(name string, env variables) string {
	var values []string
	for _, variable := range changingVariables {
		if value := env.get(variable); value != "" && strings.Contains(name, value) {
			values = append(values, value)
		}
	}
	slices.SortStableFunc(values, func(a, b string) int { return len(b) - len(a) })
	for _, value := range values {
		word := regexp.MustCompile(`(^|[^\pL\pN])` + regexp.QuoteMeta(strings.ToValidUTF8(value, "")) + `($|[^\pL\pN])`)
		name = word.ReplaceAllString(name, "$1*$2")
	}
	return name
}

func (r *reading) readGitLabJob(env variables) {
	name := env.get("CI_JOB_NAME")
	r.Job = cmp.Or(env.get("CI_JOB_GROUP_NAME"), gitLabSuffix.ReplaceAllString(name, ""))
	// The entries of a matrix are numbered like shards, but each runs every test.
	if r.Leg = captured(gitLabMatrix, name); r.Leg != "" {
		return
	}
	r.Shard = shard(fromOne(env.get("CI_NODE_INDEX")), fromOne(env.get("CI_NODE_TOTAL")))
	// GitLab also groups jobs that were written out, such as "test 1/2" or "test [mac]".
	if rest, grouped := strings.CutPrefix(name, r.Job); grouped && env.get("CI_NODE_INDEX") == "" {
		r.Leg = strings.Trim(rest, " :[]")
	}
}
