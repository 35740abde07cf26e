package jvm_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

// quickJVM spares the CPU that optimizing would cost a short-lived JVM.
const quickJVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

// toolchainEnv returns the variables that name the installed versions.
func toolchainEnv(t testing.TB) []string {
	versions, err := os.ReadFile(filepath.Join(runnertest.Toolchain(t, "jvm"), "versions"))
	require.NoError(t, err)
	return append(strings.Split(strings.TrimSpace(string(versions)), "\n"), "MAVEN_OPTS="+quickJVM)
}

func testdata(t testing.TB, name string) string {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return string(content)
}

// module is a Maven module, or a Gradle project, whose package has its name.
type module struct {
	name string
	// copies names test sources in testdata. tests holds the bodies of further test classes, by name.
	copies []string
	tests  map[string]string
	files  runnertest.Files
	// The rest goes into the pom. Without dependencies, the module gets Jupiter.
	properties, dependencies, surefire, plugins string
}

func (m module) sources(t testing.TB, into runnertest.Files) {
	folder := m.name + "/src/test/java/" + m.name + "/"
	for _, name := range m.copies {
		into[folder+name+".java"] = strings.Replace(testdata(t, name+".java"), "package shop;", "package "+m.name+";", 1)
	}
	for name, body := range m.tests {
		into[folder+name+".java"] = fmt.Sprintf("package %s;\npublic class %s {\n%s\n}", m.name, name, body)
	}
	for name, content := range m.files {
		into[m.name+"/"+name] = content
	}
}

// crashing is a module whose JVM dies, with no shutdown hook, once its last test has passed.
func crashing(name string) module {
	return module{name: name, copies: cart, surefire: "<runOrder>alphabetical</runOrder>", tests: map[string]string{
		"HaltTest": test + "void passes() {} @org.junit.jupiter.api.AfterAll static void dies() { Runtime.getRuntime().halt(1); }",
	}}
}

func dependency(group, artifact, version string) string {
	return fmt.Sprintf("<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><scope>test</scope></dependency>",
		group, artifact, version)
}

var (
	jupiter = dependency("org.junit.jupiter", "junit-jupiter", "${junit}")
	vintage = jupiter + dependency("org.junit.vintage", "junit-vintage-engine", "${junit}")
)

// junit5 picks the last JUnit 5, and a Surefire that still has a provider for JUnit 4.
const junit5 = "<junit>${env.JUNIT5}</junit><surefire>${env.SUREFIRE35}</surefire>"

func mavenFiles(t testing.TB, modules ...module) runnertest.Files {
	files, listed := runnertest.Files{}, ""
	for _, m := range modules {
		m.sources(t, files)
		listed += "<module>" + m.name + "</module>"
		files[m.name+"/pom.xml"] = fmt.Sprintf(`<project><modelVersion>4.0.0</modelVersion>
<parent><groupId>shop</groupId><artifactId>parent</artifactId><version>1</version></parent><artifactId>%s</artifactId>
<properties>%s</properties><dependencies>%s</dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>%s</configuration></plugin>%s</plugins></build>
</project>`, m.name, m.properties, cmp.Or(m.dependencies, jupiter), m.surefire, m.plugins)
	}
	files["pom.xml"] = strings.Replace(testdata(t, "parent.xml"), "<!-- modules -->", listed, 1)
	return files
}

func openMaven(t testing.TB, modules ...module) *runnertest.Project {
	p := runnertest.New(t, "jvm")
	p.Setenv(toolchainEnv(t)...)
	p.Write(mavenFiles(t, modules...))
	return p
}

func name(parts ...string) string { return strings.Join(parts, verdict.Separator) }

func failedNames(got runnertest.Outcome) (names []string) {
	for _, result := range got.Run.Results {
		if result.Outcome() == verdict.Failed {
			names = append(names, result.Test)
		}
	}
	return names
}

// byID returns the only result whose id holds all the pieces.
func byID(t *testing.T, got runnertest.Outcome, pieces ...string) verdict.Result {
	t.Helper()
	var found []verdict.Result
	for _, result := range got.Run.Results {
		matches := true
		for _, piece := range pieces {
			matches = matches && strings.Contains(result.ID, piece)
		}
		if matches {
			found = append(found, result)
		}
	}
	require.Len(t, found, 1, "%v\n%s", pieces, got.Output)
	return found[0]
}

func outsideErrors(got runnertest.Outcome) (text string) {
	for _, err := range got.Run.Errors {
		text += err.Message + "\n"
	}
	return text
}

// lines describes each result by its name, its outcome and the first line of its error.
func lines(got runnertest.Outcome) (lines []string) {
	for _, result := range got.Run.Results {
		line := fmt.Sprintf("%s: %s", result.Test, result.Outcome())
		if errors := result.Attempts[0].Errors; len(errors) > 0 {
			line += ": " + verdict.FirstLine(errors[0].Message)
		}
		lines = append(lines, line)
	}
	return lines
}

// checkAgreesWithReports takes the one skipped test that the oldest version leaves out of its reports.
func checkAgreesWithReports(t *testing.T, p *runnertest.Project, told runnertest.Outcome, reports, unlistedByOldest string) {
	t.Helper()
	require.Greater(t, len(told.Run.Results), 20, told.Output)
	want := lines(p.Flakeward("upload", "--exit-code=1", reports))
	if runnertest.Age() == "oldest" {
		want = append(want, unlistedByOldest+": skipped")
	}
	assert.ElementsMatch(t, want, lines(told))
}

// checkFaults checks a run of FaultsTest.java.
func checkFaults(t *testing.T, got runnertest.Outcome) {
	t.Helper()
	for _, text := range []string{"no database", "leaked a connection", "server did not stop", "no rows", "no tests made"} {
		assert.Contains(t, outsideErrors(got), text, got.Output)
	}
	assert.Equal(t, verdict.NotRun, byID(t, got, "neverRuns").Outcome())
}

// checkOwnFailures checks a run of OwnFailuresTest.java in the package.
func checkOwnFailures(t *testing.T, got runnertest.Outcome, pkg string) {
	t.Helper()
	class := "class:" + pkg + ".OwnFailuresTest"
	for _, method := range []string{"inBefore", "inAfter", "inExtension", "slow", "interrupted", "factory", "method:nested"} {
		result := byID(t, got, class, method)
		assert.Equal(t, verdict.Failed, result.Outcome(), method)
		assert.Len(t, result.Attempts[0].Errors, 1, method)
		assert.Equal(t, pkg+"/src/test/java/"+pkg+"/OwnFailuresTest.java", result.Path)
	}
	for _, method := range []string{"numbers", "repeated"} {
		assert.Equal(t, verdict.Failed, byID(t, got, class, method, "#1").Outcome(), method)
		assert.Equal(t, verdict.Passed, byID(t, got, class, method, "#2").Outcome(), method)
	}
	assert.Equal(t, verdict.Skipped, byID(t, got, class, "disabled").Outcome())
	assert.Equal(t, verdict.Skipped, byID(t, got, class, "assumes").Outcome())
	assert.Equal(t, verdict.Passed, byID(t, got, class, "childrenSeeNoAdapter").Outcome())
	twice := byID(t, got, class, "twice").Attempts[0].Errors
	require.Len(t, twice, 2)
	assert.Contains(t, twice[0].Stack, `> @Test @Tag("after") void twice()`)
	assert.Contains(t, twice[1].Message, "own: after")
}
