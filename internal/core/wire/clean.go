package wire

import (
	"strings"

	"flakeward/internal/core/verdict"
)

// MaxErrorBytes limits an error's message, and its stack.
const MaxErrorBytes = 16 << 10

// cutMark ends a text that was cut. It is on a line of its own, so the first line stays as it was.
const cutMark = "\n… (cut)"

// Clean brings a run's texts within the limits. Clients call it before judging, so that they
// name tests as the server does. Cleaning twice changes nothing.
func (r *Run) Clean() {
	r.Details.Clean()
	r.Withheld = CutText(r.Withheld)
	cleanErrors(r.Errors)
	for i := range r.Results {
		CleanResult(&r.Results[i])
	}
	r.cleanOutput()
	r.cleanAttachments()
	if r.Verdict != nil {
		cleanReasons(r.Verdict.Reasons)
	}
}

func cleanReasons(reasons []verdict.Reason) {
	for i, reason := range reasons {
		reasons[i].Code = verdict.Code(verdict.CleanName(string(reason.Code)))
		for j, detail := range reason.Details {
			reason.Details[j] = CutText(detail)
		}
		for j := range reason.Tests {
			c := &reason.Tests[j]
			c.Test, c.Variant, c.Title = verdict.CleanName(c.Test), verdict.CleanName(c.Variant), verdict.CleanName(c.Title)
			c.Error = CutText(c.Error)
		}
	}
}

// Clean trims the details and replaces what cannot be stored.
func (d *Details) Clean() {
	for _, text := range d.texts() {
		*text.value = strings.TrimSpace(verdict.CleanText(*text.value))
	}
	d.Commit = CleanCommit(d.Commit)
	d.Branch = strings.TrimPrefix(d.Branch, "refs/heads/")
	d.TargetBranch = strings.TrimPrefix(d.TargetBranch, "refs/heads/")
}

// CleanCommit puts a commit id in the form in which it is stored.
func CleanCommit(commit string) string {
	return strings.ToLower(strings.TrimSpace(verdict.CleanText(commit)))
}

// CleanResult is [Run.Clean] for what one result is judged by.
func CleanResult(result *verdict.Result) {
	result.Test = verdict.CleanName(result.Test)
	for _, text := range [...]*string{
		&result.Title, &result.Path, &result.ID, &result.File, &result.Function, &result.Framework, &result.Language, &result.Variant,
		&result.FileHash,
	} {
		*text = verdict.CleanName(*text)
	}
	for i, tag := range result.Tags {
		result.Tags[i] = verdict.CleanName(tag)
	}
	for _, attempt := range result.Attempts {
		cleanErrors(attempt.Errors)
	}
}

func cleanErrors(errors []verdict.Error) {
	for i, e := range errors {
		errors[i] = verdict.Error{Message: CutText(e.Message), Stack: CutText(e.Stack)}
	}
}

// CutText brings an error's message or stack within [MaxErrorBytes], and marks it if it was cut.
func CutText(text string) string {
	if text = verdict.CleanText(text); len(text) <= MaxErrorBytes {
		return text
	}
	return strings.ToValidUTF8(text[:MaxErrorBytes-len(cutMark)], "") + cutMark
}

type namedText struct {
	field string
	value *string
}

func (d *Details) texts() []namedText {
	return []namedText{
		{"key", &d.Key}, {"branch", &d.Branch}, {"target_branch", &d.TargetBranch}, {"commit", &d.Commit},
		{"pipeline", &d.Pipeline}, {"job", &d.Job}, {"leg", &d.Leg}, {"build", &d.Build},
		{"pipeline_alias", &d.PipelineAlias}, {"job_alias", &d.JobAlias}, {"try_of", &d.TryOf},
		{"pull_request_title", &d.PullRequestTitle}, {"ci", &d.CI}, {"build_url", &d.BuildURL}, {"client", &d.Client},
	}
}
