package node_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

const nodeTestImports = "const { test, describe, it, before, after, beforeEach, afterEach } = require('node:test');\n"

var nodeTestReport = []string{"node", "--test", "--test-reporter=junit", "--test-reporter-destination=report.xml"}

// nodeTestCart replaces the flaky test's file.
func nodeTestCart(source string) runnertest.Files {
	return runnertest.Files{"test/cart.js": nodeTestImports + mochaImports + source}
}

func nodeTestSuite(toolchains ...string) runnertest.Suite {
	files := nodeTestCart(`describe('cart', () => { it('wobbly', wobble); it('steady', () => log('steady')); });`)
	files["plan.js"] = mochaWobble
	return runnertest.Suite{
		Toolchains: toolchains, Files: files, Command: []string{"node", "--test"},
		Wobbly: "cart › test › wobbly", Steady: "cart › test › steady", Path: "test/cart.js",
		Report: "report.xml", ReportCommand: nodeTestReport,
	}
}

// onEachNode tries the machine's own Node, and the toolchain's.
func onEachNode(t *testing.T, check func(*testing.T, runnertest.Suite)) {
	t.Parallel()
	for name, toolchains := range map[string][]string{"own": nil, runnertest.Age(): {"node-test"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, nodeTestSuite(toolchains...))
		})
	}
}

func TestNodeTestContract(t *testing.T) {
	onEachNode(t, func(t *testing.T, s runnertest.Suite) { s.Contract(t) })
}

func TestNodeTestFaults(t *testing.T) {
	const outside, uncovered = "an error outside a test", "1 failure not quarantined"
	inSuite := func(source, says string) runnertest.Fault {
		return runnertest.Fault{Files: nodeTestCart(`describe('cart', () => { it('wobbly', wobble);` + source + `});`), Says: says}
	}
	inFile := func(source string) runnertest.Fault {
		return runnertest.Fault{Files: nodeTestCart(`describe('cart', () => it('wobbly', wobble));` + source), Says: outside}
	}
	inParent := func(source string) runnertest.Fault {
		return runnertest.Fault{Files: nodeTestCart(`test('cart', async (t) => { await t.test('wobbly', wobble);` + source + `});`), Says: outside}
	}
	onEachNode(t, func(t *testing.T, s runnertest.Suite) {
		s.Faults(t, map[string]runnertest.Fault{
			"another test":   inSuite(`it('pays', fault);`, uncovered),
			"before":         inSuite(`before(fault);`, outside),
			"after":          inSuite(`after(fault);`, outside),
			"suite's body":   inSuite(`fault();`, outside),
			"root before":    inFile(`before(fault);`),
			"root after":     inFile(`after(fault);`),
			"exit code":      inFile(`if (process.env.BREAK) process.exitCode = 1;`),
			"late error":     inFile(`test('pays', () => { process.once('beforeExit', () => setImmediate(fault)); });`),
			"killed":         inFile(`test('pays', () => process.env.BREAK && process.kill(process.pid, 'SIGKILL'));`),
			"parent's body":  inParent(`fault();`),
			"parent's after": inParent(`t.after(fault);`),
			"cancelled":      inSuite(`it('pays', { signal: process.env.BREAK && AbortSignal.abort() }, () => {});`, uncovered),
			"never settles":  inSuite(`it('pays', { timeout: process.env.BREAK ? 50 : Infinity }, () => process.env.BREAK && new Promise(() => {}));`, ""),
			"unmet plan":     inSuite(`it('pays', (t) => { if (process.env.BREAK) t.plan(1); });`, uncovered),
			"forced exit": {
				Files:   nodeTestCart(`describe('cart', () => { it('wobbly', wobble); after(fault); });`),
				Command: []string{"node", "--test", "--test-force-exit"}, Says: outside,
			},
			"reporter": {
				Files:   runnertest.Files{"gate.js": `module.exports = async function* (events) { for await (const _ of events); require('./plan.js').fault(); };`},
				Command: []string{"node", "--test", "--test-reporter=./gate.js"}, Says: outside,
			},
			"file's loading":  {Files: runnertest.Files{"test/pay.js": mochaImports + `fault();`}, Says: outside},
			"covered's timer": {Files: nodeTestCart(`describe('cart', () => it('wobbly', () => { setImmediate(fault); wobble(); }));`), Says: outside},
		})
	})
}

func TestNodeTestFaultsOfNewerReleases(t *testing.T) {
	if runnertest.Age() == "oldest" {
		t.Skip("Node 20 has none of these options")
	}
	t.Parallel()
	const outside = "an error outside a test"
	global := func(hook string) runnertest.Fault {
		files := runnertest.Files{"setup.js": "exports." + hook + " = require('./plan.js').fault;"}
		return runnertest.Fault{Files: files, Command: []string{"node", "--test", "--test-global-setup=./setup.js"}, Says: "real fault"}
	}
	nodeTestSuite("node-test").Faults(t, map[string]runnertest.Fault{
		"global setup":    global("globalSetup"),
		"global teardown": global("globalTeardown"),
		"coverage": {
			Files: runnertest.Files{
				"shop.js":     "exports.pay = () => {\n  return 1;\n};\n",
				"test/pay.js": nodeTestImports + `const { pay } = require('../shop.js'); test('pays', () => { if (!process.env.BREAK) pay(); });`,
			},
			Command: []string{"node", "--test", "--experimental-test-coverage", "--test-coverage-include=shop.js", "--test-coverage-functions=100"},
			Says:    "does not meet threshold",
		},
		"one process": {
			Files:   nodeTestCart(`describe('cart', () => { it('wobbly', wobble); after(fault); });`),
			Command: []string{"node", "--test", "--test-isolation=none"}, Says: outside,
		},
	})
}

func TestNodeTestRerunKeepsTheReports(t *testing.T) {
	onEachNode(t, func(t *testing.T, s runnertest.Suite) {
		p := s.Open(t)
		p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
		p.Setenv("ONCE=once", `NODE_OPTIONS=--test-reporter=tap --test-reporter-destination "all tests.tap"`)
		p.Run(nodeTestReport...).Passes("No failures")
		assert.Contains(t, p.Read("report.xml"), "queue was slow")
		assert.Contains(t, p.Read("all tests.tap"), "queue was slow")
	})
}

func TestNodeTestForgivesATestsOwnFailures(t *testing.T) {
	onEachNode(t, func(t *testing.T, s runnertest.Suite) {
		for name, body := range map[string]string{
			"timeout":    `it('wobbly', { timeout: 1 }, () => new Promise((resolve) => setTimeout(resolve, 200)));`,
			"uncaught":   `it('wobbly', (t, done) => { setImmediate(wobble); });`,
			"beforeEach": `beforeEach(wobble); it('wobbly', () => {});`,
			"own after":  `it('wobbly', (t) => t.after(wobble));`,
			"a todo":     `it('wobbly', wobble); it.todo('later', wobble);`,
			"a pattern":  `it('wobbly', (t) => { const slow = /slow/; slow.test('fast'); wobble(); });`,
			"nested runner": `it('wobbly', wobble); it('steady', () => require('node:assert').equal(require('node:child_process').spawnSync(
				'node', ['--test', '--test-name-pattern=wobbly'], { env: { ...process.env, NODE_TEST_CONTEXT: undefined } }).status, 1));`,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				p := s.Open(t)
				p.Write(nodeTestCart(`describe('cart', () => {` + body + `});`))
				p.Setenv("FLAKE=1")
				p.Run(s.Command...).IsForgiven().Says("Excused by Flakeward")
			})
		}
	})
}

func TestNodeTestKeepsRedWhatAFailureHides(t *testing.T) {
	onEachNode(t, func(t *testing.T, s runnertest.Suite) {
		p := s.Open(t)
		p.Setenv("FLAKE=1", "BREAK=1")
		p.Write(nodeTestCart(`describe('cart', () => it('wobbly', async (t) => { wobble(); await t.test('pays', fault); }));`))
		p.Run(s.Command...).Fails("an error outside a test")

		p.Write(nodeTestCart(`describe('cart', () => { it('wobbly', wobble); it('exits', () => process.exit(0)); it('pays', fault); });`))
		p.Run(s.Command...).Fails("did not run")

		p.Write(nodeTestCart(`describe('cart', () => { afterEach(fault); it('wobbly', wobble); });`))
		errors := p.Run(s.Command...).IsForgiven().Result(s.Wobbly).Attempts[0].Errors
		assert.Len(t, errors, 2, "a known error must also match the hook's, which Node drops")
	})
}

func TestNodeTestHoldsPassesBackSafely(t *testing.T) {
	onEachNode(t, func(t *testing.T, s runnertest.Suite) {
		p := s.Open(t)
		p.Write(nodeTestCart(manyPasses))
		assertHeldBackPassesAreSafe(t, s, p)
	})
}

func TestNodeTestRerunsASubtestWithItsSteps(t *testing.T) {
	onEachNode(t, func(t *testing.T, s runnertest.Suite) {
		p := s.Open(t)
		p.Write(nodeTestCart(`describe('other', () => { before(() => log('other')); it('pays', () => {}); });
			test('cart', async (t) => { await t.test('opens', () => log('opens')); await t.test('wobbly', wobble); });`))
		p.Write(runnertest.Files{"test/pay.js": mochaImports + `log('script');`})
		p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
		p.Setenv("ONCE=once", "LOG=log")
		got := p.Run("node", "--test", "--test-concurrency=1", "--experimental-test-coverage").Passes("No failures").Omits(".cjs")
		assert.Len(t, got.Run.Results, 4)
		assert.Equal(t, "other\nopens\nwobbly\nscript\nopens\nwobbly\n", p.Read("log"))
	})
}

func TestNodeTestNamesAndErrorsAreThoseOfItsReport(t *testing.T) {
	onEachNode(t, func(t *testing.T, s runnertest.Suite) {
		p := s.Open(t)
		p.Write(nodeTestCart(`const assert = require('node:assert');
			test('says "hi" & <more>', () => { throw new Error('no "reply"'); });
			test('throws', () => null.total);
			test('rejects', async () => { await 0; throw new Error('late'); });
			test('throws text', () => { throw 'text'; });
			test('parent', async (t) => { await t.test('compares', () => assert.strictEqual(1, 2)); });
			describe('outer', () => describe('inner', () => {
				it('times out', { timeout: 1 }, () => new Promise((resolve) => setTimeout(resolve, 200)));
				it('is uncaught', (t, done) => { setImmediate(() => assert.fail('stray')); });
				it('throws', () => null.total);
				it.skip('later');
				it('passes', () => {}); it('passes "too"', () => {});
			}));
			describe('hooks', () => { beforeEach(() => null.total); it('pays', () => {}); });`))
		p.Write(runnertest.Files{"test/script.js": ""})
		assertAgreesWithReport(t, p, nodeTestReport)
	})
}

func BenchmarkOverheadNodeTest(b *testing.B) {
	p := runnertest.New(b)
	p.Write(mochaEmptyTests(nodeTestImports))
	runnertest.Overhead(b, p, "node", "--test")
}
