package jvm_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit/runnertest"
)

var namesakeNumber = regexp.MustCompile(` #\d+$`)

// parallel is a system property, which both tools take from their command line.
const parallel = "junit.jupiter.execution.parallel.enabled"

func namesakes(name string) module {
	m := module{name: name, copies: []string{"NamesakesTest"}, files: runnertest.Files{
		"src/test/resources/junit-platform.properties": "junit.jupiter.execution.parallel.mode.default=concurrent",
		"build.gradle": fmt.Sprintf("test.systemProperty '%s', System.getProperty('%[1]s', 'false')", parallel),
	}}
	if runnertest.Age() == "newest" {
		m.copies = append(m.copies, "TemplateTest")
	}
	return m
}

func namesByID(got runnertest.Outcome) map[string]string {
	names := map[string]string{}
	for _, result := range got.Run.Results {
		names[result.ID] = result.Test
	}
	return names
}

// checkNamesakes checks a build of [namesakes], and returns its tests' names by id.
// The filter picks the methods that end in Later.
func checkNamesakes(t *testing.T, p *runnertest.Project, command []string, reports, filter string) map[string]string {
	t.Helper()
	p.Setenv("BREAK=1")
	p.Quarantine()
	first := p.Run(command...).Fails()
	names, later := namesByID(first), failedNames(first)
	require.Len(t, first.Outcomes(), len(names), "each test has a name of its own: %v", names)
	reported := p.Flakeward("upload", "--exit-code=1", reports).Outcomes()
	for name := range first.Outcomes() {
		switch {
		case strings.Contains(name, "Contract$Shared"):
			// No copy of an inherited class is the first, and a phrased report names all after the one that ran first.
		case slices.Contains(later, name):
			assert.Contains(t, reported, namesakeNumber.ReplaceAllString(name, ""))
		default:
			assert.Contains(t, reported, name)
		}
	}

	// A later namesake now fails before the first has come up.
	p.Setenv("BACKWARDS=1")
	p.Quarantine(later...)
	assert.Equal(t, names, namesByID(p.Run(command...).IsForgiven()))
	p.Quarantine(slices.DeleteFunc(slices.Collect(maps.Values(names)), func(name string) bool { return slices.Contains(later, name) })...)
	p.Run(command...).Fails(fmt.Sprintf("%d failures not quarantined", len(later)))
	assert.Equal(t, names, namesByID(p.Run(append(slices.Clone(command), "-D"+parallel+"=true")...).Fails()))
	filtered := p.Run(append(slices.Clone(command), filter)...).Fails("3 failures not quarantined")
	assert.Subset(t, later, failedNames(filtered))
	return names
}

func gradleNamesakes(t *testing.T, p *runnertest.Project) {
	command := []string{"gradle", ":twins:cleanTest", ":twins:test"}
	names := checkNamesakes(t, p, command, "twins/build/test-results/test/TEST-*.xml", "--tests=*NamesakesTest.*Later")

	p.Setenv("ELSEWHERE=1")
	p.Quarantine(name("twins.NamesakesTest", "row 1"))
	row := byID(t, p.Run(command...).Fails(), "rowsLater", "#1")
	assert.Equal(t, names[row.ID], row.Test)
}

func TestMavenNamesakes(t *testing.T) {
	t.Parallel()
	plain, phrased := namesakes("twins"), namesakes("twins")
	phrased.properties, phrased.surefire = junit5, phrasedReporter
	for name, m := range map[string]module{"plain": plain, "phrased": phrased} {
		t.Run(name, func(t *testing.T) {
			p := openMaven(t, m)
			checkNamesakes(t, p, []string{"mvn", "-B", "test"}, surefireReports, "-Dtest=NamesakesTest#*Later")
		})
	}
}
