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

const vitestHelpers = `import fs from 'fs';` + flakyHelpers

// vitestSuite has the flaky test in a.test.js, and takes any more options for vitest.config.js.
func vitestSuite(options string, files runnertest.Files) runnertest.Suite {
	suite := runnertest.Suite{
		Toolchains: []string{"vitest"},
		Files: runnertest.Files{
			"package.json":     `{"private": true, "type": "module"}`,
			"vitest.config.js": `export default { cacheDir: '.cache', test: { globals: true, cache: false, ` + options + ` } };`,
			"a.test.js":        vitestHelpers + `describe('cart', () => { test('wobbly', wobble); test('steady', () => { log('steady'); }); });`,
		},
		Command: []string{"vitest", "run"},
		Wobbly:  "a.test.js › cart > wobbly", Path: "a.test.js", Steady: "a.test.js › cart > steady",
		Report: "junit.xml", ReportCommand: []string{"vitest", "run", "--reporter=junit", "--outputFile=junit.xml"},
	}
	maps.Copy(suite.Files, files)
	return suite
}

func TestVitestContract(t *testing.T) {
	t.Parallel()
	vitestSuite("", nil).Contract(t)
}

func TestVitestFaults(t *testing.T) {
	t.Parallel()
	suite := vitestSuite(`allowOnly: false, globalSetup: 'setup.js', reporters: ['default', './gate.js']`, runnertest.Files{
		"a.test.js": vitestHelpers + `
			fault('load');
			afterAll(() => fault('file afterAll'));
			describe('cart', () => {
			  beforeAll(() => fault('beforeAll'));
			  afterAll(() => fault('afterAll'));
			  (BREAK === 'only' ? test.only : test)('wobbly', wobble);
			});
			if (BREAK === 'empty') describe('nothing', () => {});
			test('last', async () => {
			  if (BREAK === 'rejection') Promise.reject(new Error('nobody waits'));
			  if (BREAK === 'exit') process.exit(0);
			  if (BREAK === 'uncaught') setTimeout(() => fault('uncaught'));
			  await new Promise((resolve) => setTimeout(resolve));
			});`,
		"setup.js": vitestHelpers + `export const setup = () => fault('global setup');
			export const teardown = () => { if (process.env.BREAK === 'global teardown') process.exitCode = 1; };`,
		"gate.js": `export default class { onInit() { if (process.env.BREAK === 'reporter') process.exitCode = 1; } }`,
	})
	switchedFaults(t, suite, map[string]string{
		"load": "a.test.js failed outside its tests", "file afterAll": "a.test.js failed outside its tests",
		"beforeAll": "cart failed outside its tests", "afterAll": "cart failed outside its tests", "only": "failed without running",
		"empty": "No test found in suite", "rejection": "Vitest caught an unhandled error", "exit": "process.exit",
		"global teardown": "an error outside a test", "reporter": "an error outside a test",
		"global setup": "global setup is broken", "uncaught": "Vitest caught an unhandled error",
	})
}

func TestVitestFaultsOfNewerReleases(t *testing.T) {
	if runnertest.Age() == "oldest" {
		t.Skip("Vitest 2 has no such hooks")
	}
	t.Parallel()
	suite := vitestSuite("", runnertest.Files{
		"a.test.js": vitestHelpers + `
			const it = test.extend({ shop: [async ({}, use) => { await use(1); fault('file fixture'); }, { scope: 'file' }] });
			describe('cart', () => {
			  aroundAll(async (run) => { await run(); fault('aroundAll'); });
			  beforeAll(() => () => fault('clean-up'));
			  it('wobbly', ({ shop }) => wobble());
			});`,
		"b.test.js": vitestHelpers + `test('dies', () => { if (BREAK === 'worker') process.kill(process.pid, 'SIGKILL'); });`,
	})
	switchedFaults(t, suite, map[string]string{
		"file fixture": "a.test.js failed outside its tests", "aroundAll": "cart failed outside its tests",
		"clean-up": "cart failed outside its tests", "worker": "Vitest caught an unhandled error",
	})
}

func TestVitestCoverage(t *testing.T) {
	t.Parallel()
	suite := vitestSuite(`coverage: { include: ['shop.js'], reporter: 'json', thresholds: { functions: 100 } }`, runnertest.Files{
		"shop.js": `export function total() { return 1; }`,
		"a.test.js": vitestHelpers + `import { total } from './shop.js';
			describe('cart', () => { test('wobbly', wobble); test('total', () => { if (!BREAK) total(); }); });`,
	})
	suite.Command = append(suite.Command, "--coverage")
	switchedFaults(t, suite, map[string]string{"threshold": "does not meet global threshold"})

	t.Run("a rerun keeps the reports", func(t *testing.T) {
		t.Parallel()
		p := suite.Open(t)
		p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
		p.Setenv("ONCE=once")
		p.Run(slices.Concat(suite.ReportCommand, []string{"--coverage"})...).Passes()
		assert.Contains(t, p.Read("coverage/coverage-final.json"), "shop.js")
		assert.Contains(t, p.Read("junit.xml"), "queue was slow")
	})
}

func TestVitestBailsOnlyAtAFailureThatCounts(t *testing.T) {
	t.Parallel()
	pools := []string{"forks", "threads", "vmForks"}
	// Even with no adapter, Vitest 2.0's vmThreads often crash Node 20 with a segmentation fault.
	if runnertest.Age() == "newest" {
		pools = append(pools, "vmThreads")
	}
	for _, pool := range pools {
		t.Run(pool, func(t *testing.T) {
			t.Parallel()
			p := vitestSuite("", runnertest.Files{"a.test.js": vitestHelpers + `
				describe('cart', () => {
				  test('wobbly', wobble);
				  test('broken', () => { log('broken'); throw new Error('real'); });
				  test('last', () => { log('last'); });
				});`}).Open(t)
			p.Setenv("FLAKE=1", "LOG=log")
			p.Run("vitest", "run", "--bail=1", "--pool="+pool).Fails("1 failure not quarantined")
			assert.Equal(t, []string{"wobbly", "broken"}, wordsOf(p, "log"))
		})
	}
}

func TestVitestBailsInNoFileOfASharedWorker(t *testing.T) {
	t.Parallel()
	file := vitestHelpers + `test('wobbly', wobble); test('steady', () => {});`
	p := vitestSuite(`bail: 1, isolate: false, fileParallelism: false`, runnertest.Files{"a.test.js": file, "b.test.js": file}).Open(t)
	p.Quarantine("a.test.js › wobbly", "b.test.js › wobbly")
	p.Setenv("FLAKE=1")
	p.Run("vitest", "run").IsForgiven()
}

func TestVitestExcusesEveryKindOfOwnFailure(t *testing.T) {
	t.Parallel()
	suite := vitestSuite(`bail: 20`, runnertest.Files{
		"a.test.js": `
			describe('before', () => { beforeEach(() => { throw new Error('no queue'); }); test('each', () => {}); });
			describe('after', () => { afterEach(() => { throw new TypeError('no queue'); }); test('each', () => {}); });
			test('timeout', () => new Promise(() => {}), 1);
			test('count', () => { expect.assertions(1); });
			test('soft', () => { expect.soft(1).toBe(2); expect.soft({ a: 1 }).toEqual({}); });
			test('snapshots', () => { expect(1).toMatchSnapshot(); expect(2).toMatchSnapshot(); });
			test.fails('fails', () => {});
			test.concurrent('concurrent', async () => { throw new Error('no queue'); });
			test('repeats', { repeats: 1 }, () => { throw new Error('no queue'); });
			test('timers', () => { vi.useFakeTimers(); throw 'text'; });
			test('hides run', () => { expect(process.env.FLAKEWARD_ADAPTER).toBeUndefined(); });
			test.todo('todo');`,
		"__snapshots__/a.test.js.snap": vitestSnapshots,
	})
	p := suite.Open(t)
	p.Setenv("CI=1")
	p.Bare(suite.ReportCommand...).Fails()
	reported := p.Flakeward("upload", "junit.xml").Run.Results

	p.JudgeBy(quarantinesOfFailures(reported))
	got := p.Run(suite.ReportCommand...).IsForgiven()
	soft := got.Result("a.test.js › soft").Attempts[0].Errors
	require.Len(t, soft, 2)
	assert.Contains(t, verdict.FirstLine(soft[0].Stack), "> test('soft'")
	assert.Contains(t, p.Read("junit.xml"), "Flakeward excused it")

	p.Write(runnertest.Files{"__snapshots__/a.test.js.snap": vitestSnapshots + "\nexports[`a test that is gone 1`] = `0`;\n"})
	if got = p.Run(suite.ReportCommand...); runnertest.Age() == "newest" {
		got.Fails("a.test.js failed outside its tests")
	}
}

const vitestSnapshots = "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`snapshots 1`] = `0`;\n\nexports[`snapshots 2`] = `0`;\n"

func TestVitestsOwnRetries(t *testing.T) {
	t.Parallel()
	p := vitestSuite(`retry: 1`, runnertest.Files{"a.test.js": `
		let tries = 0, calls = 0;
		test('recovers', () => { if (!tries++) throw new Error('queue was slow'); });
		test('changes', () => { throw new Error(calls++ ? 'queue was slow' : 'total is wrong'); });`}).Open(t)
	known := []verdict.KnownError{{Line: "Error: queue was slow"}}
	p.JudgeBy(verdict.RuleSet{Rules: []verdict.Rule{runnertest.QuarantineOf("a.test.js › changes").WithErrors(known)}})
	got := p.Run("vitest", "run").Fails()
	assert.Equal(t, verdict.Flaky, got.Result("a.test.js › recovers").Outcome())
	assert.Len(t, got.Result("a.test.js › changes").Attempts, 2)
}

func TestVitestRerunsByTitleInEachProject(t *testing.T) {
	t.Parallel()
	projects := `['one', 'two'].map((name) => ({ cacheDir: '.cache', test: { name, globals: true, env: { NAME: name } } }))`
	suite := vitestSuite(`projects: `+projects+`, reporters: ['dot', ['junit', { outputFile: 'junit.xml', classname: 'shop', classnameTemplate: 'web {filename}' }]]`, runnertest.Files{
		"vitest.workspace.js": `export default ` + projects,
		"a.test.js": vitestHelpers + `const { NAME } = process.env;
			describe('a > b', () => { test.each([1, 2])('row (a+b)', (n) => { log(NAME + n); if (NAME + n === 'two2') wobble(); }); });
			test('other', () => { log('other'); });`,
	})
	p := suite.Open(t)
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Setenv("ONCE=once", "LOG=log")
	told := p.Run("vitest", "run", "--shard=1/1").Passes().Outcomes()
	assert.ElementsMatch(t, []string{"one1", "one1", "one2", "one2", "two1", "two1", "two2", "two2", "wobbly", "wobbly", "other", "other"}, wordsOf(p, "log"))
	assert.Subset(t, slices.Collect(maps.Keys(told)), slices.Collect(maps.Keys(p.Flakeward("upload", "junit.xml").Outcomes())))
}

func TestVitestBesideRunsWithNoTests(t *testing.T) {
	t.Parallel()
	p := vitestSuite("", nil).Open(t)
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Setenv("ONCE=once")
	got := p.Run("sh", "-c", "vitest run && vitest run --passWithNoTests none").Passes().Omits("flakeward: warning")
	assert.Len(t, got.Run.Results, 2)
}

func TestVitestNeverExcusesATypeError(t *testing.T) {
	t.Parallel()
	p := vitestSuite("", runnertest.Files{
		"tsconfig.json": `{"compilerOptions": {"noEmit": true, "types": [], "lib": ["es5"], "skipLibCheck": true}, "include": ["*.ts"]}`,
		"b.test-d.ts":   "declare const test: (name: string, body: () => void) => void;\ntest('types', () => { const n: number = 'text'; });",
	}).Open(t)
	p.Quarantine("a.test.js › cart > wobbly", "b.test-d.ts › types")
	p.Setenv("FLAKE=1")
	p.Run("vitest", "run", "--typecheck").Fails("types failed without running")
}

func TestVitestOfAnUnknownVersion(t *testing.T) {
	t.Parallel()
	p := runnertest.New(t, "vitest")
	p.Write(runnertest.Files{"vitest/package.json": `{"version": "99.0.0"}`, "vitest/vitest.mjs": `console.log('left', 'alone'); process.exit(1);`})
	p.Run("node", "vitest/vitest.mjs").Fails("left alone", "it does not know Vitest 99.0.0")
}

func BenchmarkOverheadVitest(b *testing.B) {
	p := vitestSuite("", emptyTests()).Open(b)
	require.NoError(b, os.Remove(filepath.Join(p.Root, "a.test.js")))
	runnertest.Overhead(b, p, "vitest", "run")
}
