package node_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

// withCart returns each runner's suite with other tests in the flaky one's describe. They can call log, wobble and skip.
func withCart(tests string) map[string]runnertest.Suite {
	cart := "describe('cart', () => {" + tests + "});"
	mocha, node, ownNode := mochaSuite(), nodeTestSuite("node-test"), nodeTestSuite()
	maps.Copy(mocha.Files, mochaCart("const skip = (self) => self.skip();"+tests))
	for _, s := range []runnertest.Suite{node, ownNode} {
		maps.Copy(s.Files, nodeTestCart("const skip = (_, t) => t.skip();"+cart))
	}
	return map[string]runnertest.Suite{
		"jest":   jestSuite("", runnertest.Files{"a.test.js": jestHelpers + cart}),
		"vitest": vitestSuite("", runnertest.Files{"a.test.js": vitestHelpers + "const skip = (_, t) => t.skip();" + cart}),
		"mocha":  mocha, "node": node, "own node": ownNode,
	}
}

func TestNamesakesInOneFileHaveTheirOwnRulesAndReruns(t *testing.T) {
	t.Parallel()
	for runner, s := range withCart(`it('wobbly', () => { log('first'); }); it('wobbly', () => { wobble(); }); it.skip('wobbly', () => {});`) {
		t.Run(runner, func(t *testing.T) {
			t.Parallel()
			p, second := s.Open(t), s.Wobbly+" #2"
			p.Setenv("FLAKE=1")
			p.Run(s.Command...).Fails("1 failure not quarantined")

			p.Quarantine(second)
			want := map[string]verdict.Outcome{s.Wobbly: verdict.Passed, second: verdict.Failed, s.Wobbly + " #3": verdict.Skipped}
			assert.Equal(t, want, p.Run(s.Command...).IsForgiven().Outcomes())
			if s.Report != "" {
				got := p.Flakeward(slices.Concat([]string{"run", "--report", s.Report, "--"}, s.ReportCommand)...).IsForgiven()
				assert.Len(t, got.Run.Results, 3)
			}

			p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
			p.Setenv("FLAKE=", "ONCE=once", "LOG=log")
			want[second] = verdict.Flaky
			assert.Equal(t, want, p.Run(s.Command...).Passes().Outcomes())
			assert.Equal(t, 2, strings.Count(p.Read("log"), "wobbly"))
		})
	}
}

func TestOnlyDoesNotGiveATestItsNamesakesQuarantine(t *testing.T) {
	t.Parallel()
	for runner, s := range withCart(`it('wobbly', () => {}); it.only('wobbly', () => { wobble(); });`) {
		t.Run(runner, func(t *testing.T) {
			t.Parallel()
			p := s.Open(t)
			p.Setenv("FLAKE=1")
			assert.Equal(t, verdict.Failed, p.Run(s.Command...).Fails("1 failure not quarantined").Result(s.Wobbly+" #2").Outcome())
		})
	}
}

func TestNodeTestNumbersNamesakesAsTheyAreDeclared(t *testing.T) {
	onEachNode(t, func(t *testing.T, s runnertest.Suite) {
		p := s.Open(t)
		p.Write(nodeTestCart(`describe('cart', { concurrency: true }, () => {
			let go;
			it('wobbly', () => new Promise((resolve) => (go = resolve)));
			it('wobbly', () => { setImmediate(() => go()); wobble(); });
		});`))
		p.Setenv("FLAKE=1")
		assert.Equal(t, verdict.Failed, p.Run(s.Command...).Fails().Result(s.Wobbly+" #2").Outcome())
	})
}

func TestSelfSkips(t *testing.T) {
	t.Parallel()
	suites := withCart(`let state;
		it('wobbly', () => { state = 'failed'; wobble(); state = 'passed'; });
		it.skip('later', () => {});
		it('steady', function () {
			const skips = { 'after a failure': state === 'failed', 'without a pass': state !== 'passed', always: true };
			if (skips[process.env.SKIP]) return skip(this, arguments[0]);
			if (process.env.BREAK) throw new Error('real fault');
		});`)
	delete(suites, "jest") // Its tests cannot skip themselves.
	for runner, s := range suites {
		t.Run(runner, s.SelfSkips)
	}
}
