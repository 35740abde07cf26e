package runnertest

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/verdict"
)

// Suite is a small suite for a real runner, with one flaky test.
//
// That test fails with "queue was slow" while FLAKE is set. When ONCE names a file that does not exist, it creates
// that and fails in the same way. When LOG names a file, the suite's tests append "wobbly" or "steady" to it, a line each.
type Suite struct {
	Toolchains []string
	Files      Files
	Env        []string
	Command    []string
	// Wobbly is the flaky test's name and Path its path. Steady names a test that passes.
	Wobbly, Path, Steady string
	// Report is the JUnit file that ReportCommand writes. Both may be empty.
	Report        string
	ReportCommand []string
}

// Open returns a project that holds the suite, with the flaky test in quarantine.
func (s Suite) Open(t testing.TB) *Project {
	t.Helper()
	p := New(t, s.Toolchains...)
	p.Write(s.Files)
	p.Setenv(s.Env...)
	p.Quarantine(s.Wobbly)
	return p
}

// Fault is a real fault that BREAK turns on.
type Fault struct {
	// Files and Env add to the suite's, and Command replaces its command.
	Files   Files
	Env     []string
	Command []string
	// Says is printed when the fault fails the build beside the covered failure.
	Says string
	// NoTwin is for a fault that the covered failure itself brings about, so that the build is red without BREAK too.
	NoTwin bool
}

// Faults checks that each fault fails the build alone and beside the covered failure, which without the fault is forgiven.
func (s Suite) Faults(t *testing.T, faults map[string]Fault) {
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, command := s.Open(t), s.Command
			p.Write(fault.Files)
			p.Setenv(fault.Env...)
			if fault.Command != nil {
				command = fault.Command
			}
			p.Setenv("BREAK=1")
			p.Run(command...).Fails()
			p.Setenv("FLAKE=1")
			p.Run(command...).Fails(fault.Says)
			s.besideOtherCovers(t, p, command)
			if !fault.NoTwin {
				p.Env = slices.DeleteFunc(p.Env, func(entry string) bool { return entry == "BREAK=1" })
				p.Run(command...).IsForgiven()
			}
		})
	}
}

// SelfSkips checks a suite whose steady test fails while BREAK is set, unless it skips itself as SKIP says:
// "after a failure" of the flaky test, "without a pass" of it, or "always". Its other tests may be declared as skipped.
func (s Suite) SelfSkips(t *testing.T) {
	const checking = "checking whether an excused failure made these skip"
	for name, c := range map[string]struct {
		env    []string
		steady verdict.Outcome
		checks int
	}{
		"hides a failure":             {[]string{"SKIP=after a failure", "FLAKE=1", "BREAK=1"}, verdict.Failed, 2},
		"hides a pass":                {[]string{"SKIP=after a failure", "FLAKE=1"}, verdict.Passed, 2},
		"needs the flaky test's pass": {[]string{"SKIP=without a pass", "ONCE=once", "BREAK=1"}, verdict.Failed, 1},
		"on purpose":                  {[]string{"SKIP=always", "ONCE=once", "BREAK=1"}, verdict.Skipped, 1},
		"on purpose, twice":           {[]string{"SKIP=always", "FLAKE=1", "BREAK=1"}, verdict.Skipped, 2},
		"not at all":                  {[]string{"FLAKE=1"}, verdict.Passed, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := s.Open(t)
			p.Setenv(c.env...)
			got := p.Run(s.Command...)
			if c.steady == verdict.Failed {
				got.Fails("1 failure not quarantined")
			} else {
				got.IsForgiven()
			}
			assert.Equal(t, c.steady, got.Result(s.Steady).Outcome())
			assert.Equal(t, verdict.Failed, got.Result(s.Wobbly).Outcome())
			assert.Equal(t, c.checks, strings.Count(got.Output, checking), got.Output)
		})
	}
}

// Contract checks what every adapter promises.
func (s Suite) Contract(t *testing.T) {
	checks := map[string]func(*testing.T, *Project){
		"passes": s.passes, "fails": s.fails, "goes on": s.goesOn, "observes": s.observes, "retries": s.retries, "confirms": s.confirms,
		"stands back in a cached task": s.standsBack,
	}
	if s.Report != "" {
		checks["agrees with the report"] = s.agreesWithReport
	}
	for name, check := range checks {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, s.Open(t))
		})
	}
}

func (s Suite) passes(t *testing.T, p *Project) {
	got := p.Run(s.Command...).Passes().Omits("flakeward: warning")
	assert.Equal(t, verdict.Passed, got.Result(s.Steady).Outcome())
	assert.Equal(t, s.Path, got.Result(s.Wobbly).Path)
	assert.NotEmpty(t, got.Result(s.Wobbly).ID)
}

func (s Suite) fails(t *testing.T, p *Project) {
	p.JudgeBy(verdict.RuleSet{Rules: []verdict.Rule{QuarantineOf(s.Wobbly).WithErrors([]verdict.KnownError{{Line: "another error"}})}})
	p.Setenv("FLAKE=1")
	got := p.Run(s.chained()...).Fails("1 failure not quarantined").Omits("the next step ran")
	assert.Empty(t, got.Run.Errors)
}

func (s Suite) chained() []string {
	return []string{"sh", "-c", shellquote.Join(s.Command...) + ` && echo the next step "ran" && test -z "$BREAK"`}
}

func (s Suite) goesOn(t *testing.T, p *Project) {
	p.Setenv("FLAKE=1")
	got := p.Run(s.chained()...).IsForgiven().Says("the next step ran", "queue was slow")
	wobbly := got.Result(s.Wobbly)
	require.Equal(t, verdict.Failed, wobbly.Outcome())
	assert.Contains(t, verdict.FirstLine(wobbly.Attempts[0].Errors[0].Message), "queue was slow")
	p.Setenv("BREAK=1")
	p.Run(s.chained()...).Fails("an error outside a test")
}

func (s Suite) observes(_ *testing.T, p *Project) {
	p.Setenv("FLAKE=1", "FLAKEWARD_OBSERVE=1")
	p.Run(s.chained()...).Fails("Observe mode").Omits("the next step ran")
}

func (s Suite) standsBack(_ *testing.T, p *Project) {
	p.Setenv("FLAKE=1")
	p.Run(slices.Concat([]string{"env", "NX_TASK_HASH=1f"}, s.chained())...).Fails().Omits("the next step ran")
}

func (s Suite) retries(t *testing.T, p *Project) {
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Setenv("ONCE="+filepath.Join(p.Root, "once"), "LOG="+filepath.Join(p.Root, "log"))
	got := p.Run(s.Command...).Passes().Omits(ReportOnly)
	assert.Equal(t, verdict.Flaky, got.Result(s.Wobbly).Outcome())
	assert.ElementsMatch(t, []string{"wobbly", "wobbly", "steady"}, strings.Fields(p.Read("log")))
}

func (s Suite) confirms(t *testing.T, p *Project) {
	guarded := QuarantineOf(s.Wobbly)
	guarded.ConfirmReruns = 1
	p.JudgeBy(verdict.RuleSet{Rules: []verdict.Rule{guarded}})
	p.Setenv("FLAKE=1")
	got := p.Run(s.Command...).Fails("looks broken")
	assert.True(t, got.Result(s.Wobbly).Attempts[1].Failed(), got.Output)
	// A cache must not take the first build for a success.
	p.Quarantine()
	// With no rule in the run, the verdict is uploaded but not printed.
	assert.Equal(t, "Build fails: 1 failure not quarantined", p.Run(s.Command...).Fails().Run.Verdict.Line)
}

func (s Suite) agreesWithReport(t *testing.T, p *Project) {
	p.Setenv("FLAKE=1")
	told := p.Flakeward(slices.Concat([]string{"run", "--report", s.Report, "--"}, s.ReportCommand)...).IsForgiven()
	reported := p.Flakeward("upload", "--exit-code=0", s.Report).Outcomes()
	assert.Contains(t, []verdict.Outcome{verdict.Failed, verdict.Skipped}, reported[s.Wobbly])
	assert.Len(t, told.Run.Results, len(reported))
	assert.ElementsMatch(t, slices.Collect(maps.Keys(reported)), slices.Collect(maps.Keys(p.Run(s.ReportCommand...).Outcomes())))
}
