package node_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

// mochaWobble is the body of the flaky test, for Mocha and node --test.
const mochaWobble = `
const fs = require('node:fs');
const { FLAKE, ONCE, LOG, BREAK } = process.env;
exports.log = (name) => LOG && fs.appendFileSync(LOG, name + '\n');
exports.wobble = () => {
  exports.log('wobbly');
  const first = ONCE && !fs.existsSync(ONCE);
  if (first) fs.writeFileSync(ONCE, '');
  if (FLAKE || first) throw new Error('queue was slow');
};
exports.fault = () => {
  if (BREAK) throw new Error('real fault');
};`

const mochaImports = "const { fault, log, wobble } = require('../plan.js');\n"

func mochaSuite(flags ...string) runnertest.Suite {
	return runnertest.Suite{
		Toolchains: []string{"mocha"},
		Files: runnertest.Files{
			"plan.js":      mochaWobble,
			"test/cart.js": mochaImports + `describe('cart', () => { it('wobbly', wobble); it('steady', () => log('steady')); });`,
		},
		Command: append([]string{"mocha", "--timeout=0"}, flags...),
		Wobbly:  "cart › cart wobbly", Steady: "cart › cart steady", Path: "test/cart.js",
	}
}

// mochaCart replaces the flaky test's file.
func mochaCart(body string) runnertest.Files {
	return runnertest.Files{"test/cart.js": mochaImports + "describe('cart', () => {" + body + "});"}
}

// mochaPay adds a file after the flaky test's.
func mochaPay(source string) runnertest.Files {
	return runnertest.Files{"test/pay.js": mochaImports + source}
}

func TestMochaContract(t *testing.T) {
	t.Parallel()
	mochaSuite("--bail").Contract(t)
}

func TestMochaParallelContract(t *testing.T) {
	t.Parallel()
	s := mochaSuite("--parallel", "--jobs=2")
	maps.Copy(s.Files, mochaCart(`it('wobbly', wobble);`))
	maps.Copy(s.Files, mochaPay(`describe('cart', () => it('steady', () => log('steady')));`))
	s.Contract(t)
}

func TestMochaFaults(t *testing.T) {
	t.Parallel()
	const outside, uncovered = "an error outside a test", "1 failure not quarantined"
	with := func(flags ...string) []string { return mochaSuite(flags...).Command }
	hook := func(name string) runnertest.Fault {
		return runnertest.Fault{Files: mochaCart(name + `(fault); it('wobbly', wobble);`), Says: outside}
	}
	plugin := func(source string) runnertest.Fault {
		files := runnertest.Files{"plugin.js": "const { fault } = require('./plan.js');" + source}
		return runnertest.Fault{Files: files, Command: with("--require=./plugin.js"), Says: "real fault"}
	}
	mochaSuite().Faults(t, map[string]runnertest.Fault{
		"before":     hook("before"),
		"after":      hook("after"),
		"beforeEach": hook("beforeEach"),
		"afterEach":  hook("afterEach"),

		"root hook":       plugin(`exports.mochaHooks = { afterAll: fault };`),
		"global setup":    plugin(`exports.mochaGlobalSetup = fault;`),
		"global teardown": plugin(`exports.mochaGlobalTeardown = fault;`),

		"failure after bail": {Files: mochaPay(`describe('pay', () => it('pays', fault));`), Command: with("--bail"), Says: uncovered},
		"load error":         {Files: mochaPay(`fault();`), Says: "real fault"},
		"worker load error":  {Files: mochaPay(`fault();`), Command: with("--parallel", "--jobs=2"), Says: outside},
		"worker after bail":  {Files: mochaPay(`it('pays', fault);`), Command: with("--parallel", "--jobs=2", "--bail"), Says: uncovered},
		"worker exits": {
			Files: mochaPay(`it('pays', () => process.env.BREAK && process.exit(3));`), Command: with("--parallel", "--jobs=2"), Says: outside,
		},
		"exit in a test":      {Files: mochaPay(`describe('pay', () => it('pays', () => process.env.BREAK && process.exit(1)));`), Says: outside},
		"done twice":          {Files: mochaPay(`it('pays', (done) => { done(); if (process.env.BREAK) done(); });`), Says: uncovered},
		"forbidden skip":      {Files: mochaPay(`if (process.env.BREAK) it('pays');`), Command: with("--forbid-pending"), Says: outside},
		"forbidden only":      {Files: mochaPay(`if (process.env.BREAK) it.only('pays', () => {});`), Command: with("--forbid-only"), Says: "only"},
		"error after the end": {Files: mochaPay(`process.once('beforeExit', () => setImmediate(fault));`), Says: "real fault"},
		"not async": {
			Files:   mochaCart(`it('wobbly', async () => wobble()); it('pays', () => (process.env.BREAK ? undefined : Promise.resolve()));`),
			Command: with("--async-only"), Says: uncovered,
		},
		"reporter": {
			Files:   runnertest.Files{"gate.js": `module.exports = class { done(failures, exit) { exit(failures + (process.env.BREAK ? 1 : 0)); } };`},
			Command: with("--reporter=./gate.js"), Says: outside,
		},
		"leak by the covered test": {
			Files: mochaCart(`it('wobbly', () => { if (process.env.BREAK) global.leak = 1; wobble(); });`), Command: with("--check-leaks"), Says: outside,
		},
		"another test's timer": {
			Files: mochaCart(`let go;
				it('steady', () => { new Promise((resolve) => (go = resolve)).then(() => setImmediate(fault)); });
				it('wobbly', (done) => { go(); setTimeout(() => setImmediate(() => { wobble(); done(); }), 1); });`),
			Says: outside,
		},
		"another test's timer during an async test": {
			Files: mochaCart(`let go;
				it('steady', () => { new Promise((resolve) => (go = resolve)).then(() => setImmediate(fault)); });
				it('wobbly', () => new Promise((resolve) => { go(); setTimeout(() => setImmediate(() => resolve(wobble())), 1); }));`),
			Says: outside,
		},
		"error that Mocha ignores after a failure": {Files: mochaCart(`it('wobbly', () => { setImmediate(fault); wobble(); });`), Says: outside},
		"coverage by c8":  mochaCoverage("c8"),
		"coverage by nyc": mochaCoverage("nyc"),
	})
}

// Mocha's current test stays the failed one for some turns of the event loop, even after the next has been announced.
func TestMochaCountsAStrayErrorWheneverItComes(t *testing.T) {
	t.Parallel()
	s := mochaSuite()
	p := s.Open(t)
	p.Write(mochaCart(`const after = (turns) => setImmediate(turns > 1 ? () => after(turns - 1) : fault);
		it('wobbly', () => { after(process.env.BREAK); wobble(); }); it('later'); it('steady', () => {});`))
	for turns := 1; turns <= 5; turns++ {
		p.Setenv("FLAKE=1", fmt.Sprint("BREAK=", turns))
		p.Run(s.Command...).Fails("real fault")
	}
}

func mochaCoverage(tool string) runnertest.Fault {
	files := mochaPay(`it('pays', () => process.env.BREAK || require('../shop.js').pay());`)
	files["shop.js"] = "exports.pay = () => {\n  return 1;\n};\n"
	return runnertest.Fault{
		Files: files, Command: []string{tool, "--all", "--include=shop.js", "--check-coverage", "--lines=100", "mocha", "--timeout=0"},
		Says: "does not meet",
	}
}

func TestMochaForgivesATestsOwnFailures(t *testing.T) {
	t.Parallel()
	for name, body := range map[string]string{
		"timeout":         `it('wobbly', (done) => {}).timeout(1);`,
		"done twice":      `it('wobbly', (done) => { done(); done(); }); it('steady', () => {});`,
		"done again late": `let again; it('wobbly', (done) => (again = done)()); it('steady', () => again());`,
		"thrown text":     `it('wobbly', () => { throw 'text'; });`,
		"own retries":     `it('wobbly', wobble).retries(2);`,
		"error from hook": `afterEach(function () { this.test.error(new Error('mocks unmet')); }); it('wobbly', () => {});`,
		"patched globals": `it('wobbly', () => { JSON.stringify = Date.now = null; process.chdir('/'); wobble(); });`,
		"nested Mocha": `it('wobbly', wobble); it('steady', () => require('node:assert').equal(
			require('node:child_process').spawnSync('mocha', ['--fgrep=wobbly']).status, 1));`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := mochaSuite("--bail", "--exit")
			p := s.Open(t)
			p.Write(mochaCart(body))
			p.Setenv("FLAKE=1")
			p.Run(s.Command...).IsForgiven().Says("1 failing")
		})
	}
}

func TestMochaGivesTheFailingSourceLine(t *testing.T) {
	t.Parallel()
	s := mochaSuite()
	p := s.Open(t)
	p.Setenv("FLAKE=1")
	assert.Contains(t, p.Run(s.Command...).Result(s.Wobbly).Attempts[0].Errors[0].Stack, "> if (FLAKE || first) throw")
}

func TestMochaPlansWhatItWillRun(t *testing.T) {
	t.Parallel()
	p := mochaSuite().Open(t)
	p.Write(runnertest.Files{"test/pay.mjs": `describe('pay', () => {
		it('later'); it('slow', () => {});
		describe('abroad', () => { before(function () { this.skip(); }); it('converts', () => {}); });
		it('retries', function () { this.retries(1); if (!this.test.currentRetry()) throw new Error('first time'); });
	});`})
	p.Setenv("FLAKE=1")
	// A flag for Node makes Mocha start itself again.
	assert.Equal(t, map[string]verdict.Outcome{
		"cart › cart wobbly": verdict.Failed, "cart › cart steady": verdict.Passed, "pay › pay later": verdict.Skipped,
		"abroad › pay abroad converts": verdict.Skipped, "pay › pay retries": verdict.Flaky,
	}, p.Run("mocha", "--timeout=0", "--no-warnings", "--fgrep=slow", "--invert").IsForgiven().Outcomes())

	p.Run("mocha", "--fgrep=nothing").Passes()
	p.Run("mocha", "--fgrep=nothing", "--fail-zero").Fails()
	assert.Empty(t, p.Run("mocha", "--dry-run").Run.Results)

	p.Write(mochaPay(`describe('last', () => { it('exits', () => process.exit(0)); it('waits', () => {}); });`))
	p.Run("mocha", "--timeout=0").Fails()
}

// manyPasses has more than an adapter holds back, before and after the flaky test, and then ends its process as END says.
const manyPasses = `describe('cart', () => {
	for (let i = 0; i < 600; i++) i === 300 ? it('wobbly', wobble) : it('row ' + i, () => {});
	it('ends', () => { eval(process.env.END); });
});`

// assertHeldBackPassesAreSafe expects manyPasses in the flaky test's file.
func assertHeldBackPassesAreSafe(t *testing.T, s runnertest.Suite, p *runnertest.Project) {
	p.Setenv("FLAKE=1")
	assert.Len(t, p.Run(s.Command...).IsForgiven().Outcomes(), 601)
	for _, end := range []string{"process.exit(0)", "process.kill(process.pid, 'SIGKILL')"} {
		p.Setenv("END=" + end)
		got := p.Run("sh", "-c", strings.Join(s.Command, " ")+"; true").Fails()
		assert.Equal(t, verdict.Failed, got.Result(s.Wobbly).Outcome())
	}
}

func TestMochaHoldsPassesBackSafely(t *testing.T) {
	t.Parallel()
	s := mochaSuite()
	p := s.Open(t)
	p.Write(runnertest.Files{"test/cart.js": mochaImports + manyPasses})
	assertHeldBackPassesAreSafe(t, s, p)
}

func TestMochaRerunKeepsRootHooksOfOtherFiles(t *testing.T) {
	t.Parallel()
	p := mochaSuite().Open(t)
	p.Write(mochaCart(`it('wobbly', () => { require('node:assert').ok(process.ready); wobble(); });`))
	p.Write(mochaPay(`before(() => { process.ready = true; });`))
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Setenv("ONCE=once")
	p.Run("sh", "-c", "mocha --timeout=0 && mocha --fail-zero test/pay.js --file test/cart.js --fgrep=cart").Passes("No failures")
}

func TestMochaRerunIsNotHeldToACoverageThreshold(t *testing.T) {
	t.Parallel()
	covered := mochaCoverage("c8")
	p := mochaSuite().Open(t)
	p.Write(covered.Files)
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Setenv("ONCE=once")
	p.Run(covered.Command...).Passes("No failures")
}

func TestMochaNamesAndErrorsAreThoseOfItsReports(t *testing.T) {
	t.Parallel()
	junit := []string{"--reporter=mocha-junit-reporter", "-O", "mochaFile=report.xml"}
	for name, flags := range map[string][]string{
		"xunit":          {"--reporter=xunit", "-O", "output=report.xml"},
		"xunit's name":   {"--reporter=xunit", "-O", "output=report.xml,suiteName=Shop"},
		"junit":          junit,
		"junit's titles": append(slices.Clone(junit), "-O", "testsuitesTitle=Shop,rootSuiteTitle=All,useFullSuiteTitle=true"),
		"switched":       append(slices.Clone(junit), "-O", "testCaseSwitchClassnameAndName=true"),
		"Jenkins":        append(slices.Clone(junit), "-O", "jenkinsMode=true,jenkinsClassnamePrefix=web"),
		"several":        {"--reporter=mocha-multi-reporters", "-O", "configFile=reporters.json"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := runnertest.New(t, "mocha-junit")
			p.Write(runnertest.Files{
				"reporters.json": `{"reporterEnabled": "dot, mocha-junit-reporter",
					"mochaJunitReporterReporterOptions": {"mochaFile": "report.xml", "useFullSuiteTitle": true}}`,
				"test/cart.js": `it('at the root', () => { throw 'text'; });
					describe('cart', () => {
						it('counts', () => {}); it('adds to cart', () => require('node:assert').strictEqual(1, 2));
						describe('with "codes"', () => { it('pays', () => null.total); it('times out', (done) => {}).timeout(1); });
					});`,
			})
			assertAgreesWithReport(t, p, append([]string{"mocha", "--timeout=0"}, flags...))
		})
	}
}

// assertAgreesWithReport compares the names and errors that an adapter tells with those read from report.xml.
func assertAgreesWithReport(t *testing.T, p *runnertest.Project, command []string) {
	describe := func(got runnertest.Outcome) (lines []string) {
		for _, result := range got.Run.Results {
			line := result.Test
			if errors := result.Attempts[0].Errors; len(errors) > 0 {
				line += ": " + verdict.FirstLine(errors[0].Message)
			}
			lines = append(lines, line)
		}
		return lines
	}
	told := describe(p.Run(command...).Fails())
	assert.NotEmpty(t, told)
	assert.ElementsMatch(t, describe(p.Flakeward("upload", "--exit-code=1", "report.xml")), told)
}

// mochaEmptyTests returns 20 files of 100 tests each.
func mochaEmptyTests(header string) runnertest.Files {
	files := runnertest.Files{}
	for file := range 20 {
		var tests strings.Builder
		for test := range 100 {
			fmt.Fprintf(&tests, "it('row %d', () => {});\n", test)
		}
		files[fmt.Sprintf("test/%d.js", file)] = fmt.Sprintf("%sdescribe('table %d', () => {\n%s});", header, file, &tests)
	}
	return files
}

func BenchmarkOverheadMocha(b *testing.B) {
	p := runnertest.New(b, "mocha")
	p.Write(mochaEmptyTests(""))
	runnertest.Overhead(b, p, "mocha")
}
