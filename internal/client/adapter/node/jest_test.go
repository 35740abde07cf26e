package node_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

const jestHelpers = `const fs = require('fs');` + flakyHelpers

// jestSuite has the flaky test in a.test.js, and takes any more options for jest.config.js.
func jestSuite(options string, files runnertest.Files) runnertest.Suite {
	suite := runnertest.Suite{
		Toolchains: []string{"jest"},
		Files: runnertest.Files{
			"package.json":   `{"private": true}`,
			"jest.config.js": jestHelpers + `module.exports = { transform: {}, watchman: false, cacheDirectory: '<rootDir>/.cache', ` + options + ` };`,
			"a.test.js":      jestHelpers + `describe('cart', () => { test('wobbly', wobble); test('steady', () => { log('steady'); }); });`,
		},
		Env:     []string{"JEST_JUNIT_SUITE_NAME={filepath}"},
		Command: []string{"jest", "--runInBand"},
		Wobbly:  "a.test.js › cart wobbly", Path: "a.test.js", Steady: "a.test.js › cart steady",
		Report: "junit.xml", ReportCommand: []string{"jest", "--reporters=default", "--reporters=jest-junit"},
	}
	maps.Copy(suite.Files, files)
	return suite
}

func TestJestContract(t *testing.T) {
	t.Parallel()
	jestSuite("", nil).Contract(t)
}

func TestJestFaults(t *testing.T) {
	t.Parallel()
	suite := jestSuite(`bail: 1, globalSetup: './setup.js', globalTeardown: './teardown.js',
		testResultsProcessor: './processor.js', reporters: ['default', './gate.js'], testSequencer: './order.js'`, runnertest.Files{
		"a.test.js": jestHelpers + `
			let waiting;
			test('leaves a timer', () => {
			  const timer = BREAK === 'late timer' && setInterval(() => { if (waiting) { clearInterval(timer); fault('late timer'); } }, 1);
			});
			describe('cart', () => {
			  beforeAll(async () => fault('beforeAll'));
			  afterAll(() => fault('afterAll'));
			  test('wobbly', async () => { waiting = true; await new Promise((resolve) => setTimeout(resolve, 30)); wobble(); });
			});
			test('catches', () => {
			  try { if (BREAK === 'snapshot') expect(() => { throw new Error('new'); }).toThrowErrorMatchingInlineSnapshot('"old"'); } catch {}
			  if (BREAK === 'log') global.later(() => console.log('too late'));
			  if (BREAK === 'exit') process.exit(3);
			  if (BREAK === 'exit code') global.setExitCode(4);
			});`,
		"b.test.js": jestHelpers + `fault('load'); if (BREAK !== 'empty') test('next', () => fault('later file'));`,
		"order.js": `module.exports = class {
			  constructor() {} sort(tests) { return tests.sort((a, b) => a.path.localeCompare(b.path)); } cacheResults() {} };`,
		"gate.js": `module.exports = class {
			  onTestResult() { global.waiting?.(); } getLastError() { return process.env.BREAK === 'reporter' ? new Error('no') : undefined; } };`,
		"processor.js": `module.exports = (totals) => ({ ...totals, success: totals.success && process.env.BREAK !== 'processor' });`,
		"setup.js":     jestHelpers + `module.exports = () => fault('global setup');`,
		"teardown.js":  jestHelpers + `module.exports = () => fault('global teardown');`,
		"environment.js": `module.exports = class extends require('jest-environment-node').TestEnvironment {
			  async setup() {
			    await super.setup();
			    this.global.later = (work) => { global.waiting = work; };
			    this.global.setExitCode = (code) => { process.exitCode = code; };
			  }
			  async teardown() { await super.teardown(); if (process.env.BREAK === 'environment') throw new Error('environment is broken'); } };`,
	})
	suite.Command = append(suite.Command, "--env=./environment.js")
	switchedFaults(t, suite, map[string]string{
		"beforeAll": "A hook failed around", "afterAll": "a.test.js failed outside its tests", "load": "b.test.js failed outside its tests",
		"empty": "at least one test", "later file": "later file is broken", "snapshot": "1 snapshot failed",
		"log": "Cannot log after tests are done", "exit": "process.exit called", "reporter": "an error outside a test",
		"global teardown": "global teardown is broken", "late timer": "Error outside a test: ",
		"global setup": "global setup is broken", "processor": "an error outside a test", "exit code": "an error outside a test",
		"environment": "environment is broken",
	})
}

func TestJestWithWorkersAndCoverage(t *testing.T) {
	t.Parallel()
	death := `process.kill(process.pid, 'SIGKILL')`
	if runnertest.Age() == "oldest" {
		// Jest 29.0 waits for ever on a worker that a signal ended.
		death = `process.exit(3)`
	}
	suite := jestSuite(`coverageProvider: 'v8', coverageThreshold: { global: { functions: 100 } }, collectCoverageFrom: ['shop.js'],
		workerIdleMemoryLimit: '4GB'`, runnertest.Files{
		"shop.js": `exports.total = () => 1;`,
		"b.test.js": jestHelpers + `test('total', () => { const shop = require('./shop'); if (BREAK !== 'coverage') shop.total(); });
			test('dies', () => { if (BREAK === 'worker') ` + death + `; });`,
	})
	suite.Command = []string{"jest", "--coverage", "--maxWorkers=2", "--no-cache"}
	switchedFaults(t, suite, map[string]string{"coverage": "for functions", "worker": "b.test.js failed outside its tests"})
}

func TestJestTellsAnotherTestsUncaughtErrorFromThatOfATestWithDone(t *testing.T) {
	t.Parallel()
	suite := jestSuite("", runnertest.Files{"a.test.js": jestHelpers + `describe('cart', () => {
		let go;
		test('steady', () => {
			new Promise((resolve) => (go = resolve)).then(() => setImmediate(() => { if (BREAK) throw new Error('real fault'); }));
		});
		test('wobbly', function (done) {
			go();
			setTimeout(() => setImmediate(() => { if (!BREAK) wobble(); done(); }), 1);
		});
	});`})
	p := suite.Open(t)
	p.Setenv("FLAKE=1")
	p.Run(suite.Command...).IsForgiven().Says("queue was slow")
	p.Setenv("BREAK=1")
	p.Run(suite.Command...).Fails("real fault")
}

func TestJestObsoleteSnapshotCountsAsWithoutFlakeward(t *testing.T) {
	t.Parallel()
	p := jestSuite("", runnertest.Files{
		"__snapshots__/a.test.js.snap": "// Jest Snapshot v1, " + snapshotGuide() + "\n\nexports[`a test that is gone 1`] = `0`;\n",
	}).Open(t)
	bare := p.Bare("jest", "--ci").Says("1 snapshot obsolete")
	p.Setenv("FLAKE=1")
	assert.Equal(t, bare.Code, p.Run("jest", "--ci").Says("Flakeward excused").Code)
}

func TestJestExcusesEveryKindOfOwnFailure(t *testing.T) {
	t.Parallel()
	suite := jestSuite(`fakeTimers: { enableGlobally: true, doNotFake: ['performance'] }`, runnertest.Files{
		"a.test.js": `
			describe('before', () => { beforeEach(() => { throw new Error('no queue'); }); test('each', () => {}); });
			describe('after', () => { afterEach(() => { throw new Error('no queue'); }); test('each', () => {}); });
			test('timeout', () => new Promise(() => {}), 1);
			test('count', () => { expect.assertions(1); });
			test('assert', () => { require('assert').strictEqual(1, 2); });
			test('snapshots', () => { expect(1).toMatchSnapshot(); expect(2).toMatchSnapshot(); });
			test('unwritten', () => { expect(1).toMatchSnapshot(); });
			test('callback', (done) => { require('fs').stat('.', () => { done(); expect(1).toBe(2); }); }, 60000);
			test.failing('failing', () => {});
			test.concurrent('concurrent', async () => { throw new Error('no queue'); });
			test('mocks', () => { jest.spyOn(require('fs'), 'writeSync').mockImplementation(() => 0); throw 'text'; });
			test('restores', () => { jest.restoreAllMocks(); });
			test.todo('todo');`,
		"__snapshots__/a.test.js.snap": "// Jest Snapshot v1, " + snapshotGuide() + "\n\nexports[`snapshots 1`] = `0`;\n\nexports[`snapshots 2`] = `0`;\n",
	})
	p := suite.Open(t)
	command := slices.Concat(suite.ReportCommand, []string{"--ci"})
	p.Bare(command...).Fails()
	reported := p.Flakeward("upload", "junit.xml").Run.Results

	p.JudgeBy(quarantinesOfFailures(reported))
	got := p.Run(command...).IsForgiven().Says("Flakeward excused")
	assert.Equal(t, "> test('count', () => { expect.assertions(1); });", verdict.FirstLine(got.Result("a.test.js › count").Attempts[0].Errors[0].Stack))
	assert.Equal(t, verdict.Skipped, got.Result("a.test.js › todo").Outcome())
}

func snapshotGuide() string {
	if runnertest.Age() == "oldest" {
		return "https://goo.gl/fbAQLP"
	}
	return "https://jestjs.io/docs/snapshot-testing"
}

// quarantinesOfFailures covers each failed result by its name and the first lines of its errors.
func quarantinesOfFailures(results []verdict.Result) (set verdict.RuleSet) {
	for _, result := range results {
		var known []verdict.KnownError
		for _, err := range result.Attempts[0].Errors {
			known = append(known, verdict.KnownError{Line: verdict.FirstLine(err.Message)})
		}
		if known != nil {
			set.Rules = append(set.Rules, runnertest.QuarantineOf(result.Test).WithErrors(known))
		}
	}
	return set
}

func TestJestNamesFollowJestJunit(t *testing.T) {
	t.Parallel()
	tests := runnertest.Files{"a.test.js": `test('top $& one', () => {}); describe('a', () => { describe('b', () => { test('c', () => {}); }); });`}
	for name, settings := range map[string]struct{ options, manifest, variable string }{
		"defaults":   {"{}", "{}", "JEST_JUNIT_SUITE_NAME="},
		"with files": {"{}", "{}", "JEST_JUNIT_ADD_FILE_ATTRIBUTE=true"},
		"all three places": {
			`{ usePathForSuiteName: 'true', classNameTemplate: (v) => v.displayName + v.filename, titleTemplate: 'x', ancestorSeparator: '!' }`,
			`{"jest-junit": {"titleTemplate": "{classname}: {title}", "ancestorSeparator": "?"}}`, "JEST_JUNIT_ANCESTOR_SEPARATOR=/",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := jestSuite(`displayName: 'web', reporters: [['jest-junit', `+settings.options+`]]`, tests).Open(t)
			p.Write(runnertest.Files{"package.json": settings.manifest})
			p.Setenv("JEST_JUNIT_SUITE_NAME=", settings.variable)
			told := p.Run("jest").Passes().Outcomes()
			assert.Equal(t, p.Flakeward("upload", "junit.xml").Outcomes(), told)
		})
	}
}

func TestJestsOwnRetries(t *testing.T) {
	t.Parallel()
	p := jestSuite("", runnertest.Files{"a.test.js": `
		jest.retryTimes(1);
		let tries = 0;
		test('recovers', () => { if (!tries++) throw new Error('queue was slow'); });
		test('hangs', () => new Promise(() => {}), 1);`}).Open(t)
	p.Quarantine("a.test.js › recovers", "a.test.js › hangs")
	got := p.Run("jest").IsForgiven()
	assert.Equal(t, verdict.Flaky, got.Result("a.test.js › recovers").Outcome())
	hangs := got.Result("a.test.js › hangs").Attempts
	require.Len(t, hangs, 2)
	assert.Equal(t, verdict.FirstLine(hangs[1].Errors[0].Message), verdict.FirstLine(hangs[0].Errors[0].Message))
}

func TestJestRerunsOneRowInEachProject(t *testing.T) {
	t.Parallel()
	p := jestSuite(`projects: ['one', 'two'].map((name) => ({ displayName: name, transform: {}, globals: { name } }))`, runnertest.Files{
		"a.test.js": jestHelpers + `test.each([1, 2])('row (a+b)', (n) => { log(name + n); if (name + n === 'two2') wobble(); });`,
		"b.test.js": jestHelpers + `log('loaded'); test('other', () => {});`,
	}).Open(t)
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Setenv("ONCE=once", "LOG=log")
	p.Run("jest", "--runInBand", "--shard=1/1", "--reporters=jest-junit").Passes()
	assert.ElementsMatch(t, []string{"one1", "one2", "one2", "two1", "two2", "two2", "wobbly", "wobbly", "loaded", "loaded"}, wordsOf(p, "log"))
	assert.Contains(t, p.Read("junit.xml"), "queue was slow")
}

func TestJestEnvironmentThatSkipsAfterAFailure(t *testing.T) {
	t.Parallel()
	p := jestSuite(`testEnvironment: './environment.js'`, runnertest.Files{
		"environment.js": `module.exports = class extends require('jest-environment-node').TestEnvironment {
			  async handleTestEvent({ name, test }) {
			    if (name === 'test_fn_failure') this.failed = true;
			    if (name === 'test_start' && this.failed) test.mode = 'skip';
			  } };`,
	}).Open(t)
	p.Setenv("FLAKE=1")
	got := p.Run("jest").Fails()
	assert.Equal(t, verdict.StatusNotRun, got.Result("a.test.js › cart steady").Attempts[0].Status)
}

func TestJestBehindScripts(t *testing.T) {
	t.Parallel()
	p := jestSuite("", runnertest.Files{
		"package.json": `{"scripts": {"test": "node start.js && jest --passWithNoTests none && jest --listTests", "posttest": "echo linted $OWN"}}`,
		"start.js":     `require('jest').run(['--runInBand']);`,
		"b.test.mjs": `import { execSync } from 'child_process';
			test.only('hides run', () => { expect(execSync('printenv').toString()).not.toContain('FLAKEWARD_ADAPTER'); });
			test('unfocused', () => { throw new Error('ran'); });`,
	}).Open(t)
	p.Write(runnertest.Files{"jest.config.js": `module.exports = { transform: {}, watchman: false, testRegex: 'test.m?js$' };`})
	p.Setenv("FLAKE=1", "OWN=all", "NODE_OPTIONS=--experimental-vm-modules", "XDG_CACHE_HOME="+filepath.Join(p.Root, `a "cache"`))
	got := p.Run("npm", "test").IsForgiven().Says("linted all")
	assert.Len(t, got.Run.Results, 4)
}

func TestJestInACachedTask(t *testing.T) {
	t.Parallel()
	p := jestSuite("", nil).Open(t)
	p.Setenv("FLAKE=1")
	p.Run("sh", "-c", "TURBO_HASH=1f jest && touch cached").Fails("Turborepo could cache a forgiven failure")
	assert.NoFileExists(t, filepath.Join(p.Root, "cached"))

	p.Setenv("TURBO_HASH=1f")
	p.Run("jest").IsForgiven()
}

func TestJestWithAnotherTestRunner(t *testing.T) {
	t.Parallel()
	suite := jestSuite(`testRunner: './own.js'`, runnertest.Files{"own.js": `module.exports = require('jest-circus/runner');`})
	p := suite.Open(t)
	p.Setenv("FLAKE=1")
	p.Flakeward(slices.Concat([]string{"run", "--report=junit.xml", "--"}, suite.ReportCommand)...).Passes("only with jest-circus", runnertest.ReportOnly)
}

func BenchmarkOverheadJest(b *testing.B) {
	suite := jestSuite("", emptyTests())
	p := suite.Open(b)
	require.NoError(b, os.Remove(filepath.Join(p.Root, "a.test.js")))
	runnertest.Overhead(b, p, "jest")
}
