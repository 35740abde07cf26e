package jvm_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

// openGradle returns a build with a Gradle home of its own, whose daemon ends with the test.
func openGradle(t testing.TB, jvmArgs string, modules ...module) *runnertest.Project {
	p := runnertest.New(t, "jvm")
	p.Setenv(toolchainEnv(t)...)
	p.Setenv("GRADLE_USER_HOME="+filepath.Join(p.Root, ".home"), "GRADLE_OPTS="+jvmArgs)
	files := runnertest.Files{
		"build.gradle":      testdata(t, "build.gradle"),
		"gradle.properties": "org.gradle.jvmargs=" + jvmArgs + "\norg.gradle.daemon.idletimeout=300000\norg.gradle.vfs.watch=false",
	}
	for _, m := range modules {
		m.sources(t, files)
		files["settings.gradle"] += "include '" + m.name + "'\n"
	}
	p.Write(files)
	stop := exec.CommandContext(context.WithoutCancel(t.Context()), filepath.Join(runnertest.Toolchain(t, "jvm"), "bin", "gradle"), "--stop")
	stop.Env = p.Env
	t.Cleanup(func() {
		output, err := stop.CombinedOutput()
		assert.NoError(t, err, "%s", output)
	})
	return p
}

func gradleName(module, class, method string) string { return name(module+"."+class, method+"()") }

const gradleCoverage = `apply plugin: 'jacoco'
jacoco.toolVersion = System.getenv('JACOCO')
jacocoTestCoverageVerification {
    dependsOn test
    violationRules { rule { limit { counter = 'METHOD'; minimum = 1 } } }
}
check.dependsOn jacocoTestCoverageVerification
test.systemProperty 'theirs', 'true'
test.failFast = true`

// The steps share one daemon, which so has to follow each build's variables.
func TestGradle(t *testing.T) {
	t.Parallel()
	core := measured("core")
	core.files["build.gradle"] = gradleCoverage
	p := openGradle(t, quickJVM, core,
		module{name: "shop", copies: cart}, namesakes("twins"),
		module{name: "names", copies: []string{"NamesTest", "VintageTest"}, files: runnertest.Files{
			"build.gradle": `dependencies { testImplementation "org.junit.vintage:junit-vintage-engine:${System.getenv('JUNIT')}" }`,
		}},
		module{name: "forks", copies: []string{"CartTest", "OwnFailuresTest"}, files: runnertest.Files{"build.gradle": "test.maxParallelForks = 2"}},
		module{name: "hooks", copies: []string{"FaultsTest"}}, crashing("crash"),
		module{name: "exits", tests: map[string]string{"ExitTest": test + "void exits() { System.exit(0); }"}})
	for _, step := range []struct {
		name string
		run  func(*testing.T, *runnertest.Project)
	}{
		{"names", gradleNames}, {"namesakes", gradleNamesakes}, {"own failures", gradleOwnFailures}, {"faults", gradleFaults},
		{"caches", gradleCaches}, {"reruns", gradleReruns}, {"wrapper", gradleWrapper},
	} {
		t.Run(step.name, func(t *testing.T) { step.run(t, p.In(t)) })
	}
}

func gradleNames(t *testing.T, p *runnertest.Project) {
	p.Quarantine()
	// Gradle 7 does not list a disabled method that would have made tests.
	checkAgreesWithReports(t, p, p.Run("gradle", ":names:test").Fails(), "names/build/test-results/test/TEST-*.xml",
		name("names.NamesTest", "disabledParameterized(int)"))
}

func gradleOwnFailures(t *testing.T, p *runnertest.Project) {
	p.Setenv("FLAKE=1")
	p.Quarantine()
	p.Quarantine(append(failedNames(p.Run("gradle", ":forks:test").Fails()), gradleName("core", "CartTest", "wobbly"))...)
	got := p.Run("gradle", ":forks:test", ":core:check").IsForgiven().Says(":core:jacocoTestCoverageVerification", "own: dynamic")
	checkOwnFailures(t, got, "forks")
	assert.Equal(t, verdict.Passed, got.Result(gradleName("core", "PriceTest", "totals")).Outcome())
	assert.Regexp(t, `(?s)<skipped.*uarantine`, p.Read("core/build/test-results/test/TEST-core.CartTest.xml"))
}

func gradleFaults(t *testing.T, p *runnertest.Project) {
	p.Quarantine(gradleName("core", "CartTest", "wobbly"), gradleName("shop", "CartTest", "wobbly"), gradleName("crash", "CartTest", "wobbly"))
	for _, variable := range []string{"BREAK=1", "FLAKE=1"} {
		p.Setenv(variable)
		p.Run("gradle", ":core:cleanTest", ":core:check").Fails("Rule violated")
		p.Run("gradle", ":crash:test").Fails("non-zero exit value 1", "an error outside a test")
		got := p.Run("gradle", "--continue", "cleanTest", ":shop:test", ":hooks:test", ":exits:test").Fails()
		checkFaults(t, got)
		assert.Contains(t, outsideErrors(got), "A JVM exited")
	}
}

func gradleCaches(t *testing.T, p *runnertest.Project) {
	cached := []string{"gradle", "--build-cache", "--configuration-cache"}
	check, afresh := slices.Concat(cached, []string{":shop:test"}), slices.Concat(cached, []string{":shop:cleanTest", ":shop:test"})
	// The variable is not one of the task's inputs, so only Flakeward makes the task run again.
	steady := slices.Clone(p.Env)
	p.Setenv("FLAKE=1")
	p.Quarantine(gradleName("shop", "CartTest", "wobbly"))
	p.Run(afresh...).IsForgiven()
	p.Run(check...).IsForgiven()
	p.Run(check...).IsForgiven().Says("Reusing configuration cache")
	p.Quarantine()
	assert.Equal(t, "Build fails: 1 failure not quarantined", p.Run(afresh...).Fails().Run.Verdict.Line)

	p.Quarantine(gradleName("shop", "CartTest", "wobbly"))
	p.Run(check...).IsForgiven()
	p.Bare(check...).Fails("wobbly() FAILED")

	p.Env = steady
	p.Run("gradle", ":shop:test").Passes()
	p.Run("gradle", ":shop:test").Passes(":shop:test UP-TO-DATE")
}

func gradleReruns(t *testing.T, p *runnertest.Project) {
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Setenv("ONCE="+filepath.Join(p.Root, "once"), "LOG="+filepath.Join(p.Root, "log"))
	check := []string{"gradle", "--build-cache", "--configuration-cache", ":core:check"}
	got := p.Run(slices.Insert(slices.Clone(check), 1, ":core:clean")...).Passes().Omits(runnertest.ReportOnly, "BUILD FAILED")
	assert.Equal(t, verdict.Flaky, got.Result(gradleName("core", "CartTest", "wobbly")).Outcome())
	assert.ElementsMatch(t, []string{"wobbly", "steady", "wobbly"}, strings.Fields(p.Read("log")))
	assert.Contains(t, p.Read("core/build/test-results/test/TEST-core.CartTest.xml"), "queue was slow")
	// One test's pass must not stand for the whole task.
	assert.Len(t, p.Run(check...).Passes().Run.Results, 3)
}

// gradleWrapper gives the wrapper the installed Gradle as if it had downloaded that.
func gradleWrapper(t *testing.T, p *runnertest.Project) {
	p.Bare("gradle", "--offline", "wrapper").Passes()
	p.Write(runnertest.Files{"gradle/wrapper/gradle-wrapper.properties": "distributionUrl=file:/missing/gradle.zip"})
	p.Bare("./gradlew", "--version").Fails()
	places, err := filepath.Glob(filepath.Join(p.Root, ".home/wrapper/dists/gradle/*"))
	require.NoError(t, err)
	require.Len(t, places, 1)
	program, err := filepath.EvalSymlinks(filepath.Join(runnertest.Toolchain(t, "jvm"), "bin", "gradle"))
	require.NoError(t, err)
	require.NoError(t, os.Symlink(filepath.Dir(filepath.Dir(program)), filepath.Join(places[0], "gradle")))
	require.NoError(t, os.WriteFile(filepath.Join(places[0], "gradle.zip.ok"), nil, 0o600))

	p.Setenv("FLAKE=1")
	p.Quarantine(gradleName("shop", "CartTest", "wobbly"))
	p.Run("./gradlew", ":shop:cleanTest", ":shop:test").IsForgiven()
}

func BenchmarkOverheadGradle(b *testing.B) {
	p := openGradle(b, "-Xmx512m", emptyTests())
	runnertest.Overhead(b, p, "gradle", "cleanTest", "test")
}
