package jvm_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

const (
	surefireReports = "**/surefire-reports/TEST-*.xml"
	test            = "@org.junit.jupiter.api.Test "
	failsIfBroken   = `if (System.getenv("BREAK") != null) throw new AssertionError("really broken");`
	failsIfFlaky    = `if (System.getenv("FLAKE") != null) throw new AssertionError("queue was slow");`
)

var cart = []string{"CartTest"}

func wobbly(module string) string { return name(module+".CartTest", "wobbly") }

func TestMavenContract(t *testing.T) {
	command := []string{"mvn", "-B", "test"}
	runnertest.Suite{
		Toolchains: []string{"jvm"}, Env: toolchainEnv(t), Command: command,
		Files:  mavenFiles(t, module{name: "shop", copies: cart}),
		Wobbly: wobbly("shop"), Steady: name("shop.CartTest", "steady"), Path: "shop/src/test/java/shop/CartTest.java",
		Report: surefireReports, ReportCommand: command,
	}.Contract(t)
}

const phrasedReporter = `<statelessTestsetReporter
implementation="org.apache.maven.plugin.surefire.extensions.junit5.JUnit5Xml30StatelessReporter">
<usePhrasedTestSuiteClassName>true</usePhrasedTestSuiteClassName><usePhrasedTestCaseMethodName>true</usePhrasedTestCaseMethodName>
</statelessTestsetReporter>`

func TestMavenNamesAndErrorsAreThoseOfItsReports(t *testing.T) {
	t.Parallel()
	copies := []string{"NamesTest", "VintageTest"}
	modules := []module{
		{name: "plain", copies: copies, dependencies: vintage},
		{name: "suffixed", copies: copies[:1], properties: junit5, surefire: "<reportNameSuffix>linux</reportNameSuffix>"},
		{name: "phrased", copies: copies[:1], properties: junit5, surefire: phrasedReporter},
	}
	p := openMaven(t, modules...)
	// Surefire 2 lists a disabled class, but not its tests.
	checkAgreesWithReports(t, p, p.Run("mvn", "-B", "--fail-at-end", "test").Fails(), surefireReports, name("plain.DisabledTest", "plain"))
}

const jacoco = `<plugin><groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>${env.JACOCO}</version>
<executions><execution><goals><goal>prepare-agent</goal><goal>check</goal></goals><configuration><rules><rule><limits><limit>
<counter>METHOD</counter><minimum>1</minimum></limit></limits></rule></rules></configuration></execution></executions></plugin>`

const failsafe = `<plugin><artifactId>maven-failsafe-plugin</artifactId><version>${surefire}</version>
<executions><execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution></executions></plugin>`

// measured has a method that only its test covers, unless BREAK is set.
func measured(name string) module {
	return module{
		name: name, copies: cart, plugins: jacoco,
		surefire: "<runOrder>alphabetical</runOrder><skipAfterFailureCount>1</skipAfterFailureCount><argLine>@{argLine} -Dtheirs=true</argLine>",
		files:    runnertest.Files{"src/main/java/Price.java": "package " + name + "; interface Price { static int total() { return 1; } }"},
		tests: map[string]string{"PriceTest": test + `void totals() {
			if (Boolean.getBoolean("theirs") && System.getenv("BREAK") == null) Price.total(); }`},
	}
}

func dependent(on string) module {
	return module{
		name: "app", dependencies: jupiter + dependency("shop", on, "1"), copies: cart,
		tests: map[string]string{"AppTest": test + "void starts() {" + failsIfBroken + "}"},
	}
}

func TestMavenGoesOnAsIfExcusedTestsHadPassed(t *testing.T) {
	t.Parallel()
	p := openMaven(t, measured("core"), dependent("core"),
		module{name: "forks", copies: []string{"CartTest", "OwnFailuresTest"}, surefire: "<forkCount>2</forkCount><reuseForks>false</reuseForks>"},
		module{name: "threads", copies: []string{"OwnFailuresTest"}, properties: junit5, files: runnertest.Files{
			"src/test/resources/junit-platform.properties": "junit.jupiter.execution.parallel.enabled=true\n" +
				"junit.jupiter.execution.parallel.mode.default=concurrent",
		}},
		module{name: "modular", copies: cart, properties: junit5, files: runnertest.Files{
			"src/main/java/module-info.java": "module modular {}", "src/main/java/modular/Cart.java": "package modular; class Cart {}",
		}},
		module{name: "old", dependencies: vintage, plugins: failsafe, tests: map[string]string{
			"OldIT": "@org.junit.Test public void wobbly() {" + failsIfFlaky + "}",
		}})
	p.Setenv("FLAKE=1")
	// The user's cache may be anywhere.
	p.Setenv("XDG_CACHE_HOME=" + filepath.Join(t.TempDir(), "my cache"))
	p.Write(runnertest.Files{"Makefile": "check:\n\tmvn -B verify\n"})
	failing := failedNames(p.Run("mvn", "-B", "test", "--threads=2", "--projects=forks,threads", "-Dmaven.test.failure.ignore").Fails())
	assert.Len(t, failing, 21)
	failing = append(failing, wobbly("core"), wobbly("app"), wobbly("modular"), name("old.OldIT", "wobbly"))
	p.Quarantine(failing...)

	got := p.Run("make").IsForgiven().Says("All coverage checks have been met", "BUILD SUCCESS", "own: dynamic").Omits("Picked up")
	assert.ElementsMatch(t, failing, failedNames(got))
	assert.Equal(t, verdict.Passed, got.Result(name("app.AppTest", "starts")).Outcome())
	checkOwnFailures(t, got, "forks")
	checkOwnFailures(t, got, "threads")
	assert.Regexp(t, `(?s)<skipped.*uarantine.*queue was slow`, p.Read("core/target/surefire-reports/TEST-core.CartTest.xml"))
}

func TestMavenFaultsFailTheBuild(t *testing.T) {
	t.Parallel()
	p := openMaven(t, module{name: "shop", copies: cart}, dependent("shop"), measured("uncovered"),
		module{name: "hooks", copies: []string{"FaultsTest"}},
		module{name: "exits", tests: map[string]string{"ExitTest": test + "void exits() { System.exit(0); }"}},
		module{name: "typo", tests: map[string]string{"TypoTest": "int number = true;"}})
	p.Quarantine(wobbly("shop"), wobbly("app"), wobbly("uncovered"), name("exits.ExitTest", "exits"), name("hooks.BeforeAllTest", "neverRuns"))
	for _, variable := range []string{"BREAK=1", "FLAKE=1"} {
		p.Setenv(variable)
		got := p.Run("mvn", "-B", "--fail-at-end", "verify").Fails("really broken")
		checkFaults(t, got)
		assert.Equal(t, verdict.Failed, got.Result(name("app.AppTest", "starts")).Outcome())
		assert.Equal(t, verdict.NotRun, got.Result(name("exits.ExitTest", "exits")).Outcome())
		for _, text := range []string{"jacoco-maven-plugin:check in uncovered", "testCompile in typo", "A JVM exited"} {
			assert.Contains(t, outsideErrors(got), text)
		}
	}
}

// Each has a build of its own, so that no other failure can be what keeps it red.
func TestMavenCrashVerifyAndFlakeLimitFailTheBuild(t *testing.T) {
	t.Parallel()
	p := openMaven(t, crashing("crash"),
		module{name: "late", copies: cart, plugins: failsafe, tests: map[string]string{"PayIT": test + "void pays() {" + failsIfBroken + "}"}},
		module{
			name: "flakes", copies: cart, properties: junit5,
			surefire: "<rerunFailingTestsCount>1</rerunFailingTestsCount><failOnFlakeCount>1</failOnFlakeCount>",
			tests:    map[string]string{"OnceTest": "static int runs;" + test + "void once() { if (runs++ == 0) throw new AssertionError(); }"},
		})
	p.Quarantine(wobbly("crash"), wobbly("late"), wobbly("flakes"), name("crash.HaltTest", "passes"))
	for _, variable := range []string{"BREAK=1", "FLAKE=1"} {
		p.Setenv(variable)
		p.Run("mvn", "-B", "test", "--projects=crash").Fails("The forked VM terminated", "an error outside a test")
		p.Run("mvn", "-B", "verify", "--projects=late").Fails(":verify", "BUILD FAILURE", "1 failure not quarantined")
		if runnertest.Age() == "newest" {
			p.Run("mvn", "-B", "test", "--projects=flakes").Fails("failOnFlakeCount", "an error outside a test")
		}
	}
}

func TestATestSkippedAfterAnExcusedFailureKeepsTheBuildRed(t *testing.T) {
	t.Parallel()
	p := openMaven(t, module{name: "shop", copies: []string{"StepsTest"}})
	p.Quarantine(name("shop.StepsTest", "first"), name("shop.AssumedStepsTest", "first"))
	got := p.Run("mvn", "-B", "test").Fails("BUILD SUCCESS")
	assert.Equal(t, verdict.NotRun, got.Result(name("shop.StepsTest", "second")).Outcome())
	assert.Equal(t, verdict.NotRun, got.Result(name("shop.AssumedStepsTest", "second")).Outcome())
}

func TestAnAssumptionAfterAnExcusedFailureIsCheckedByARerun(t *testing.T) {
	t.Parallel()
	// Jupiter's default order is that of the names' hash codes.
	p := openMaven(t, module{name: "shop", tests: map[string]string{"PayTest": "static boolean failed;" +
		test + "void a() { failed = true; throw new AssertionError(); }" +
		test + "void b() { org.junit.jupiter.api.Assumptions.assumeFalse(failed);" + failsIfBroken + "}" +
		test + "void c() { org.junit.jupiter.api.Assumptions.assumeTrue(false); }",
	}})
	p.Quarantine(name("shop.PayTest", "a"))
	got := p.Run("mvn", "-B", "test").IsForgiven()
	assert.Equal(t, verdict.Passed, got.Result(name("shop.PayTest", "b")).Outcome())
	assert.Equal(t, verdict.Skipped, got.Result(name("shop.PayTest", "c")).Outcome())
	p.Setenv("BREAK=1")
	p.Run("mvn", "-B", "test").Fails("1 failure not quarantined", "really broken")
}

func TestSurefiresOwnRerunsAreAttempts(t *testing.T) {
	t.Parallel()
	p := openMaven(t, module{
		name: "shop", copies: cart, properties: junit5, surefire: "<rerunFailingTestsCount>2</rerunFailingTestsCount>",
		tests: map[string]string{"DriftTest": "static int runs;" + test + `void drifts() {
			if (System.getenv("BREAK") != null) throw new AssertionError(runs++ == 0 ? "new error" : "queue was slow"); }`},
	})
	p.Setenv("ONCE=" + filepath.Join(p.Root, "once"))
	flaky := p.Run("mvn", "-B", "test").Passes().Result(wobbly("shop"))
	assert.Equal(t, verdict.Flaky, flaky.Outcome())
	assert.Len(t, flaky.Attempts, 2)

	drifts := name("shop.DriftTest", "drifts")
	known := []verdict.KnownError{{Line: "java.lang.AssertionError: queue was slow"}}
	p.JudgeBy(verdict.RuleSet{Rules: []verdict.Rule{runnertest.QuarantineOf(drifts).WithErrors(known)}})
	p.Setenv("BREAK=1")
	assert.Len(t, p.Run("mvn", "-B", "test").Fails().Result(drifts).Attempts, 3)
}

func TestARerunLeavesOtherModulesCoverageAndReportsAlone(t *testing.T) {
	t.Parallel()
	core := measured("core")
	core.plugins += failsafe
	p := openMaven(t, core, module{name: "other", copies: cart})
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Setenv("ONCE="+filepath.Join(p.Root, "once"), "LOG="+filepath.Join(p.Root, "log"))
	got := p.Run("mvn", "-B", "clean", "verify").Passes().Omits(runnertest.ReportOnly, "BUILD FAILURE")
	assert.Equal(t, verdict.Flaky, got.Result(wobbly("core")).Outcome())
	assert.ElementsMatch(t, []string{"wobbly", "steady", "wobbly", "steady", "wobbly"}, strings.Fields(p.Read("log")))
	assert.Contains(t, p.Read("core/target/surefire-reports/TEST-core.CartTest.xml"), "queue was slow")
}

// With these settings Surefire looks for tests in Maven's own JVM, before it forks.
func TestARerunWithSeveralForks(t *testing.T) {
	t.Parallel()
	for name, forks := range map[string]string{"at once": "<forkCount>2</forkCount>", "in turn": "<reuseForks>false</reuseForks>"} {
		t.Run(name, func(t *testing.T) {
			p := openMaven(t, module{name: "shop", copies: cart, surefire: forks, tests: map[string]string{"OtherTest": test + "void passes() {}"}})
			p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
			p.Setenv("ONCE="+filepath.Join(p.Root, "once"), "LOG="+filepath.Join(p.Root, "log"))
			got := p.Run("mvn", "-B", "test").Passes().Omits("gave up")
			assert.Equal(t, verdict.Flaky, got.Result(wobbly("shop")).Outcome())
			assert.ElementsMatch(t, []string{"wobbly", "steady", "wobbly"}, strings.Fields(p.Read("log")))
		})
	}
}

func TestJUnit4sProviderIsJudgedFromItsReport(t *testing.T) {
	t.Parallel()
	old := module{name: "old", properties: junit5, dependencies: dependency("junit", "junit", "4.13.2"), tests: map[string]string{
		"OldTest": "@org.junit.Test public void wobbly() {" + failsIfFlaky + "}",
	}}
	p := openMaven(t, old, dependent("old"))
	p.Quarantine(name("old.OldTest", "wobbly"))
	p.Setenv("FLAKE=1")
	p.Flakeward("run", "--allow-partial", "--report", surefireReports, "--", "mvn", "-B", "test", "--projects", "old").Passes(runnertest.ReportOnly)
	p.Flakeward("run", "--report", surefireReports, "--", "mvn", "-B", "--fail-at-end", "test").Fails("Maven left out modules")
}

func TestTestsInMavensOwnJVMAreJudgedFromTheirReport(t *testing.T) {
	t.Parallel()
	p := openMaven(t, module{name: "shop", copies: cart, surefire: "<forkCount>0</forkCount>"})
	p.Quarantine(wobbly("shop"))
	p.Setenv("FLAKE=1")
	got := p.Flakeward("run", "--report", surefireReports, "--", "mvn", "-B", "test")
	got.Passes("the adapter for junit gave up", runnertest.ReportOnly)
}

func TestALauncherInsideATestIsNotPartOfTheSuite(t *testing.T) {
	t.Parallel()
	launcher := dependency("org.junit.platform", "junit-platform-launcher", "${env.LAUNCHER}")
	p := openMaven(t, module{name: "shop", dependencies: jupiter + launcher, tests: map[string]string{
		"Sample": test + `void fails() { throw new AssertionError("on purpose"); }`,
		"ToolTest": test + `void seesTheFailure() {
			var summary = new org.junit.platform.launcher.listeners.SummaryGeneratingListener();
			org.junit.platform.launcher.core.LauncherFactory.create().execute(
				org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder.request().selectors(
					org.junit.platform.engine.discovery.DiscoverySelectors.selectClass(Sample.class)).build(), summary);
			org.junit.jupiter.api.Assertions.assertEquals(1, summary.getSummary().getTestsFailedCount()); }`,
	}})
	p.Quarantine(name("shop.Sample", "fails"))
	assert.Equal(t, map[string]verdict.Outcome{name("shop.ToolTest", "seesTheFailure"): verdict.Passed}, p.Run("mvn", "-B", "test").Passes().Outcomes())
}

// emptyTests is a module of 2,000 tests.
func emptyTests() module {
	m := module{name: "shop", tests: map[string]string{}}
	for i := range 2000 {
		m.tests[fmt.Sprintf("Empty%dTest", i/100)] += fmt.Sprintf("%svoid empty%d() {}\n", test, i)
	}
	return m
}

func BenchmarkOverheadMaven(b *testing.B) {
	p := openMaven(b, emptyTests())
	p.Setenv("MAVEN_OPTS=")
	runnertest.Overhead(b, p, "mvn", "-B", "-DargLine=", "test")
}
