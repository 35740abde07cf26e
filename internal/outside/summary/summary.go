// Package summary words a commit's gate for GitHub and GitLab. Users' text appears only in code
// spans and never starts a line, where GitLab would read it as a quick action.
package summary

import (
	"fmt"
	"strings"

	"flakeward/internal/outside/markdown"
	"flakeward/internal/server/delivery"
)

const (
	namePrefix = "flakeward/"
	maxName    = 200
	maxCause   = 300
	// maxListed is how many tests of one kind a run lists.
	maxListed = 10
	// maxSummary is in bytes, and leaves room under GitHub's 65,535.
	maxSummary = 60_000
	// lineBreak has two spaces, without which GitLab joins the lines.
	lineBreak = "  \n"
)

// Name is what a status or check run is called. Branch rules require it, so it must never change.
func Name(report delivery.CommitReport) string {
	return namePrefix + report.Project
}

// IsName reports whether a status is the gate of any project.
func IsName(name string) bool { return strings.HasPrefix(name, namePrefix) }

// Marker is hidden in a text, so that a project finds its own again.
func Marker(role, project string) string {
	return "<!-- flakeward:" + role + ":" + project + " -->"
}

// Comment returns a pull request's comment, and the marker that it starts with.
func Comment(report delivery.CommitReport) (body, marker string) {
	marker = Marker("summary", report.Project)
	return marker + "\n" + Body(report), marker
}

// HasNews keeps a first comment, which notifies everyone, from saying only that tests have started.
func HasNews(report delivery.CommitReport) bool {
	return report.Status != delivery.GatePending || report.Totals() != delivery.Counts{} || len(report.Verified) > 0
}

// Title heads a check run and describes a status. It holds no user's text, so
// it fits a status on GitHub, the stricter host: 140 characters, none above U+FFFF.
func Title(report delivery.CommitReport) string {
	totals := report.Totals()
	uncovered := totals
	uncovered.Failed = totals.Uncovered()
	text := uncovered.String()
	if totals.Quarantined > 0 {
		text += fmt.Sprintf(" · %d quarantined", totals.Quarantined)
	}
	if others := totals.InOutage + totals.OnTarget; others > 0 {
		text += fmt.Sprintf(" · %d covered", others)
	}
	if totals.Critical > 0 {
		text += fmt.Sprintf(" ❗ %d critical passed on retry", totals.Critical)
	}
	switch {
	case report.Status == delivery.GatePending:
		text = "Waiting for results · " + text
	case report.Status == delivery.GateFailed && uncovered.Failed+totals.Critical == 0:
		text = "Build fails · " + text
	}
	return delivery.CutRunes(text, 140)
}

// Body is the comment and the check run's body. It uses lists, not a table,
// because a code span cannot show every mix of pipes and backslashes in a cell.
func Body(report delivery.CommitReport) string {
	blocks := []string{caution(report), "### " + headline(report), totalsLine(report.Totals())}
	if len(report.MissingJobs) > 0 {
		blocks = append(blocks, "Required jobs that have not reported: "+markdown.Code(strings.Join(report.MissingJobs, ", "), 500))
	}
	if len(report.SkippedJobs) > 0 {
		blocks = append(blocks, "Required jobs skipped as unaffected: "+markdown.Code(strings.Join(report.SkippedJobs, ", "), 500))
	}
	if len(report.Verified) > 0 {
		blocks = append(blocks, "**Verified on this commit**"+items("\n- ", report.Verified, len(report.Verified)))
	}
	for _, run := range report.Runs {
		blocks = append(blocks, runBlock(run))
	}
	var text strings.Builder
	for _, block := range blocks {
		if text.Len()+len(block) > maxSummary {
			fmt.Fprintf(&text, "[See the rest in Flakeward](%s)", report.URL)
			break
		}
		if block != "" {
			text.WriteString(block + "\n\n")
		}
	}
	return strings.TrimSpace(text.String())
}

// Section is the part of a pull request's description.
func Section(report delivery.CommitReport) string {
	text := "**" + headline(report) + "**\n" + totalsLine(report.Totals())
	if report.Totals().Critical > 0 {
		text += "\n❗ " + delivery.CriticalRetry
	}
	return text
}

func headline(report delivery.CommitReport) string {
	return fmt.Sprintf("[Flakeward](%s): gate %s for %.7s", report.URL, report.Status, report.Commit)
}

func totalsLine(counts delivery.Counts) string {
	if counts.Covered() == "" {
		return counts.String()
	}
	return counts.String() + " · " + counts.Covered()
}

func caution(report delivery.CommitReport) string {
	count := report.Totals().Critical
	if count == 0 {
		return ""
	}
	var tests []delivery.Line
	for _, run := range report.Runs {
		tests = append(tests, run.CriticalRetries...)
	}
	return "> [!CAUTION]\n> " + delivery.CriticalRetry + ":" + items("\n> - ", tests, count)
}

// runBlock writes "Run 42" without a #, which would point at issue 42.
func runBlock(run delivery.RunReport) string {
	block := strings.TrimSpace(fmt.Sprintf("**[Run %d](%s)** %s", run.Number, run.URL, markdown.Code(run.Job, maxName)))
	block += lineBreak + totalsLine(run.Counts) + lineBreak + markdown.Code(run.Verdict, 300)
	block += items("\n- Failed: ", run.Failures, run.Uncovered())
	block += items("\n- Part of an outage: ", run.OutageFailures, run.InOutage)
	block += items("\n- Already on the target branch: ", run.TargetFailures, run.OnTarget)
	return block + items("\n- Quarantined: ", run.CoveredFailures, run.Quarantined)
}

// items lists the first few of count tests, each after the prefix.
func items(prefix string, tests []delivery.Line, count int) string {
	var text strings.Builder
	tests = tests[:min(len(tests), maxListed)]
	for _, test := range tests {
		fmt.Fprintf(&text, "%s[%s](%s)", prefix, markdown.Code(test.Text, maxName), test.URL)
		if test.Detail != "" {
			text.WriteString(" · " + markdown.Code(test.Detail, maxCause))
		}
	}
	if more := count - len(tests); more > 0 {
		fmt.Fprintf(&text, "%s%d more", prefix, more)
	}
	return text.String()
}
