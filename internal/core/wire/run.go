// Package wire holds the JSON that clients and the server exchange. Field names are a promise to users.
package wire

import (
	"cmp"
	"time"

	"flakeward/internal/core/verdict"
)

// The limits of one upload, unpacked.
const (
	MaxUploadBytes = 256 << 20
	MaxResults     = 500_000
)

// Details describes a run. It is the body of POST /runs/start.
type Details struct {
	// Key makes an upload safe to repeat. A start and its upload share one.
	Key string `json:"key,omitempty"`
	verdict.Place
	Commit           string `json:"commit,omitempty"`
	Build            string `json:"build,omitempty"`
	Attempt          int    `json:"attempt,omitempty"`
	PullRequest      int    `json:"pull_request,omitempty"`
	PullRequestTitle string `json:"pull_request_title,omitempty"`
	// Where a CI system counts no attempts, TryOf names a job of one build, and TryID is larger in each retry of it.
	TryOf string `json:"try_of,omitempty"`
	TryID int64  `json:"try_id,omitempty"`
	// CI names the CI system, such as "GitHub Actions", and BuildURL is the build's page there.
	CI       string `json:"ci,omitempty"`
	BuildURL string `json:"build_url,omitempty"`
	// Client names the uploader and its version, such as "flakeward-playwright 1.0.0".
	Client  string `json:"client,omitempty"`
	Partial bool   `json:"partial,omitempty"`
	Local   bool   `json:"local,omitempty"`
	// Untrusted marks a fork's run. The server judges it itself, and lets it count for its commit's gate alone.
	Untrusted bool `json:"untrusted,omitempty"`
}

// Run is the body of POST /runs, and the content of a run saved after a failed upload.
type Run struct {
	Details
	Ownership
	FinishedAt time.Time         `json:"finished_at,omitzero"`
	Status     verdict.RunStatus `json:"status,omitempty" enum:"completed,interrupted,timed_out"`
	// ExitCode is the runner's own, before any verdict.
	ExitCode    *int            `json:"exit_code,omitempty"`
	FailOnFlaky bool            `json:"fail_on_flaky,omitempty"`
	Errors      []verdict.Error `json:"errors,omitempty"`
	// ReportOnly is false when something inside the runner accounted for its exit code. A run that does not say has only its results to go by.
	ReportOnly *bool `json:"report_only,omitempty"`
	// Withheld is why nothing may be forgiven, whoever judges the run.
	Withheld string `json:"withheld,omitempty"`
	// Verdict is the one that the client applied. Without it the server judges the run.
	Verdict *verdict.Verdict `json:"verdict,omitempty"`
	Results []verdict.Result `json:"results"`
}

// ForJudging returns the run as the engine reads it.
func (r *Run) ForJudging() verdict.Run {
	code := *cmp.Or(r.ExitCode, new(0))
	return verdict.Run{
		Status:       r.Status,
		Errors:       r.Errors,
		Results:      r.Results,
		RunnerFailed: code != 0,
		RunnerCode:   code,
		FailOnFlaky:  r.FailOnFlaky,
		ReportOnly:   r.ReportOnly == nil || *r.ReportOnly,
		Withheld:     r.Withheld,
	}
}

// Receipt answers POST /runs.
type Receipt struct {
	Number  int            `json:"number"`
	URL     string         `json:"url"`
	Verdict VerdictSummary `json:"verdict"`
	// Attachments is left out when there is nothing to send or to tell.
	Attachments *AttachmentPlan `json:"attachments,omitempty"`
	Basis
	CodeOwners     string   `json:"codeowners,omitempty" enum:"wanted,too_large" doc:"Wanted asks for the text of the CODEOWNERS file whose digest the run gave"`
	WaitingCommits []string `json:"waiting_commits,omitempty" doc:"Verified commits that the default branch is not known to have"`
	// Failures explains the upload's failures that fail the build.
	Failures []Failure `json:"failures"`
}

// VerdictSummary is a verdict without the facts behind it.
type VerdictSummary struct {
	Build verdict.Build `json:"build" enum:"passed,failed,unchanged"`
	Line  string        `json:"line"`
}

// Basis says that a failure was forgiven with only a report to go by. It is empty for any other run.
type Basis struct {
	ReportOnly bool   `json:"report_only,omitempty"`
	Note       string `json:"note,omitempty"`
}

// BasisOf returns the basis of a run.
func BasisOf(reportOnly bool) Basis {
	if !reportOnly {
		return Basis{}
	}
	return Basis{ReportOnly: true, Note: verdict.ReportOnlyNote}
}

// Started answers POST /runs/start.
type Started struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
}
