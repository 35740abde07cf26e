package models

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"gorm.io/gorm/clause"

	"flakeward/internal/core/verdict"
)

// ExpiryNotice is how long before its end date a quarantine's assignee is warned.
const ExpiryNotice = 48 * time.Hour

// The most days that a project's Default Duration and Longest Duration can be.
const (
	MaxDefaultDays = 30
	MaxDays        = 90
)

// Durations lists the numbers of days that a quarantine can be given, up to most.
func Durations(most int) []int {
	return slices.DeleteFunc([]int{7, 14, 30, 60, 90}, func(days int) bool { return days > most })
}

// DescribeDurations words [Durations], as in "7, 14 or 30 days".
func DescribeDurations(most int) string {
	var numbers []string
	for _, days := range Durations(most) {
		numbers = append(numbers, strconv.Itoa(days))
	}
	return english.WordSeries(numbers, "or") + " days"
}

// Source says who made a quarantine.
type Source string

// The sources of a quarantine.
const (
	Manual Source = "manual"
	Auto   Source = "auto"
)

// ReleaseReason says why a quarantine ended.
type ReleaseReason string

// The reasons for a release, as the API spells them.
const (
	PassedStreak   ReleaseReason = "passed_streak"
	Expired        ReleaseReason = "expired"
	StoppedRunning ReleaseReason = "stopped_running"
	TicketClosed   ReleaseReason = "ticket_closed"
	HealthyAgain   ReleaseReason = "healthy"
	BrokenNotFlaky ReleaseReason = "broken"
	Merged         ReleaseReason = "merged"
	ReleasedByHand ReleaseReason = "manual"
)

// Describe words the reason. releasedBy names the person of a release by hand.
func (r ReleaseReason) Describe(releasedBy string) string {
	switch r {
	case PassedStreak:
		return "Passed enough runs in a row"
	case Expired:
		return "End date reached"
	case StoppedRunning:
		return "Stopped running"
	case TicketClosed:
		return "Ticket closed"
	case HealthyAgain:
		return "Healthy again"
	case BrokenNotFlaky:
		return "Broken, not flaky"
	case Merged:
		return "Merged into a quarantined test"
	}
	return "Released by " + releasedBy
}

// Quarantine keeps one test's failures from failing builds, within a scope and until a date.
type Quarantine struct {
	ID        int64
	ProjectID int64
	TestID    int64
	// Test is loaded only where a function says so.
	Test   Test `gorm:"->"`
	Source Source
	// Imported is set for one from a skip list, whose test may not run until its skip is removed.
	Imported   bool
	Reason     string
	CreatedAt  time.Time
	CreatedBy  *int64
	AssigneeID *int64
	EndsAt     time.Time

	Branch      string
	Pipeline    string
	Job         string
	KnownErrors List[verdict.KnownError]

	ReleaseWhenHealthy bool
	ConfirmFailures    bool
	// WarnedOfEnd is the end date that the assignee was last warned of.
	WarnedOfEnd *time.Time
	// BreakKnown is set while the test keeps failing, once its assignee was told or if it began before the quarantine.
	BreakKnown bool
	Progress

	ReleasedAt    *time.Time
	ReleasedBy    *int64
	ReleaseReason ReleaseReason
}

// InForce reports whether the quarantine covers anything. Past its end date it does not, released or not.
func (q Quarantine) InForce(now time.Time) bool { return q.ReleasedAt == nil && q.EndsAt.After(now) }

// InForce is [Quarantine.InForce] as a condition on the quarantines table.
func InForce(now time.Time) clause.Expr {
	return clause.Expr{SQL: "(quarantines.released_at IS NULL AND quarantines.ends_at > ?)", Vars: []any{now}}
}

// Rule returns the quarantine as clients read it. Test must be loaded.
func (q Quarantine) Rule() verdict.Rule {
	rule := verdict.Rule{
		ID: q.ID, Kind: verdict.Quarantine, Test: q.Test.Name, EndsAt: new(q.EndsAt.UTC()),
		Branch: q.Branch, Pipeline: q.Pipeline, Job: q.Job,
	}.WithErrors(q.KnownErrors)
	if q.ConfirmReruns != nil {
		rule.ConfirmReruns = *q.ConfirmReruns
	}
	rule.Requires = rule.Features()
	return rule
}

// Scoped reports whether the quarantine is limited to a branch, a pipeline or a job.
func (q Quarantine) Scoped() bool { return q.Branch+q.Pipeline+q.Job != "" }

// SameScope reports whether two quarantines are limited to the same branch, pipeline and job.
func (q Quarantine) SameScope(other Quarantine) bool {
	return q.Branch == other.Branch && q.Pipeline == other.Pipeline && q.Job == other.Job
}

// Scope words where the quarantine applies, such as "branch main, job e2e".
func (q Quarantine) Scope() string { return describeScope(q.Branch, q.Pipeline, q.Job) }

func describeScope(branch, pipeline, job string) string {
	var parts []string
	for _, part := range [][2]string{{"branch", branch}, {"pipeline", pipeline}, {"job", job}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "all runs")
}
