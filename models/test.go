package models

import (
	"cmp"
	"strings"
	"time"

	"github.com/google/uuid"

	"flakeward/internal/core/absence"
	"flakeward/internal/core/flakiness"
	"flakeward/internal/core/verdict"
)

// Window is how far back a test's rates reach, and how recently an active test must have run.
const Window = absence.ActiveFor

// Test is one test of a project, across its variants.
type Test struct {
	ID        int64
	ProjectID int64
	Name      string
	NameHash  uuid.UUID
	CreatedAt time.Time

	// Path leads from the repository's root to the test's file, and RunnerID is the runner's own id within that.
	Path         string
	RunnerID     string
	File         string
	Function     string
	Framework    string
	Language     string
	Tags         List[string]
	ReportedKind string
	// Owners are those that its tags name, or else those of its path in CODEOWNERS.
	Owners List[string] `gorm:"->"`
	// Listed is false while only runs that do not count have had the test.
	Listed bool
	// OneOff is set for a name that one run had and a later one lacked, as when it holds an id or a time.
	OneOff bool `gorm:"->"`
	// MergedInto is set for a former name, to the test that it answers to. Such a row is not listed.
	MergedInto *int64 `gorm:"->"`

	// Kind, if set, replaces ReportedKind.
	Kind string
	// Retries is nil when the project's default applies.
	Retries    *int
	Trials     int
	Threshold  float64
	AssigneeID *int64
	CriticalAt *time.Time
	CriticalBy *int64

	Health flakiness.Health
	// KeepsFailing is set while some job has failed it on three default-branch commits in a row.
	KeepsFailing bool
	// KnownFlaky is set while the test is flaky and past the bars of auto-quarantine.
	KnownFlaky bool
}

// Title returns the last part of the name.
func (t Test) Title() string { return verdict.Title(t.Name) }

// Critical reports whether the test is marked critical.
func (t Test) Critical() bool { return t.CriticalAt != nil }

// SubtestOfParent holds for a row of tests that is a Go subtest, at any depth, of the row named parent.
const SubtestOfParent = `tests.framework = 'go' AND parent.project_id = tests.project_id AND starts_with(tests.name, parent.name || '/')
	AND strpos(substr(tests.name, length(parent.name)), '` + verdict.Separator + `') = 0`

// SharesMarkOfParent holds for a row of tests that is critical if the row named parent is: its Go subtest, or its numbered namesake.
const SharesMarkOfParent = `(` + SubtestOfParent + ` OR tests.framework NOT IN ('go', 'playwright') AND parent.project_id = tests.project_id
	AND starts_with(tests.name, parent.name || ' #') AND substr(tests.name, length(parent.name) + 3) ~ '^[0-9]+$')`

// TreatedAsCritical holds for a row of tests that is marked critical, or shares another's mark. No verdict lets a quarantine cover it.
const TreatedAsCritical = `(tests.critical_at IS NOT NULL OR (tests.framework = 'go' OR tests.name LIKE '% #%') AND
	EXISTS (SELECT FROM tests parent WHERE parent.critical_at IS NOT NULL AND parent.project_id = tests.project_id AND ` + SharesMarkOfParent + `))`

// Relation says what the test is to one whose critical mark it shares. Go's names have no spaces.
func (t Test) Relation() string {
	if strings.Contains(verdict.Title(t.Name), " #") {
		return "namesake"
	}
	return "subtest"
}

// EffectiveKind returns the kind that people set, else the one that reports imply.
func (t Test) EffectiveKind() string { return cmp.Or(t.Kind, t.ReportedKind) }

// Activity says when a test last ran, and its counts within [Window].
// The zero value is a test that never ran.
type Activity struct {
	TestID    int64
	LastRanAt time.Time
	Stopped   bool
	Runs      int
	Failed    int
	// Retried counts the runs that passed, but not at the first try.
	Retried int
	// FlakyRuns counts those in which a result is a [flakiness.Flake], whatever the outcome.
	FlakyRuns      int
	MeanDurationMS float64
}

// Active reports whether the test ran within [Window] and has not stopped running.
func (a Activity) Active(now time.Time) bool {
	return !a.Stopped && a.LastRanAt.After(now.Add(-Window))
}

// PassRate returns the share of runs that passed without a retry.
func (a Activity) PassRate() float64 { return a.share(a.Runs - a.Failed - a.Retried) }

// FailureRate returns the share of runs that failed.
func (a Activity) FailureRate() float64 { return a.share(a.Failed) }

// FlakyRate returns the share of flaky runs.
func (a Activity) FlakyRate() float64 { return a.share(a.FlakyRuns) }

func (a Activity) share(runs int) float64 { return float64(runs) / float64(max(a.Runs, 1)) }
