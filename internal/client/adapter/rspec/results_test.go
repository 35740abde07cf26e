package rspec_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

func TestNamesAndErrorsAreThoseOfTheReport(t *testing.T) {
	t.Parallel()
	p := flaking(t, helper(`RSpec.shared_examples('a list') { it('is shared') {} }`), runnertest.Files{"spec/models/v1.2/odd_spec.rb": `
		RSpec.describe Array, '#push' do
			it_behaves_like 'a list'
			it("quotes \"<é>\" \\ & \e[1m\0 › more") {}
			it("breaks\n  lines\t") {}
			it { expect(1).to eq(1) }
			it { expect(404).to eq(200) }
			it { raise ArgumentError, 'before any matcher' }
			it('differs') { expect("a\nb\n").to eq("a\nc\n") }
			it('has no message') { raise IOError }
			it('misses a call') { expect(double('bank')).to receive(:pay) }
			it('has no body')
			xit('is off') {}
			it('is pending') { pending; raise 'later' }
			it('is fixed') { pending }
			context { it('has no context') {} }
		end`})
	told := p.Run(withJUnit()...).Fails()
	reported := p.Flakeward("upload", "--exit-code=1", "report.xml")
	assert.Len(t, told.Run.Results, 16)
	assert.Equal(t, reported.Outcomes(), told.Outcomes())
	assert.Equal(t, runnertest.ErrorLines(reported), runnertest.ErrorLines(told))
	assert.Equal(t, "spec/models/v1.2/odd_spec.rb", told.Result("spec.models.v1.2.odd_spec › Array#push behaves like a list is shared").Path)
	assert.Contains(t, told.Result(wobbly).Attempts[0].Errors[0].Stack, "> raise 'queue was slow'")
}

func TestNamesakesInOneFileAreNumberedWhateverRuns(t *testing.T) {
	t.Parallel()
	p := flaking(t, cart(`it('wobbly') {}; it('wobbly', :second) { wobble }; it('wobbly #2') {}
		it { expect(1).to eq(1) }
		it { expect(2 - 1).to eq(1) }`))
	p.Run("rspec", "--tag=second").Fails(uncovered)

	p.Quarantine(wobbly + " #3")
	const generated = "spec.cart_spec › cart is expected to eq 1"
	for _, seed := range []string{"--seed=1", "--seed=2", "--seed=3"} {
		got := p.Flakeward(slices.Concat([]string{"run", "--report=report.xml", "--"}, withJUnit(), []string{seed})...).IsForgiven()
		assert.Len(t, got.Run.Results, 5)
		assert.Equal(t, map[string]verdict.Outcome{
			wobbly: verdict.Passed, wobbly + " #2": verdict.Passed, wobbly + " #3": verdict.Failed,
			generated: verdict.Passed, generated + " #2": verdict.Passed,
		}, got.Outcomes())
		assert.Contains(t, got.Result(generated+" #2").ID, "2 - 1")
	}
}

func TestTellsEachOfManyPasses(t *testing.T) {
	t.Parallel()
	p := flaking(t, pay(`600.times { |i| it("pays \"é\" \\ #{i}") { sleep 0.02 if i == 250 } }
		it('waits') { |example| example.metadata[:full_description] += ' for long' }`))
	got := p.Run("rspec", "--order=random").IsForgiven()
	assert.Len(t, got.Outcomes(), 603)
	assert.GreaterOrEqual(t, got.Result(`spec.pay_spec › pay pays "é" \ 250`).Attempts[0].DurationMS, 20.0)
	assert.Equal(t, "pay waits", got.Result("spec.pay_spec › pay waits for long").ID)
}

func TestAnExcusedExampleStaysFailedInRSpecsFiles(t *testing.T) {
	t.Parallel()
	p := flaking(t, configure(`config.example_status_persistence_file_path = 'statuses.txt'`))
	p.Run("rspec", "--format=json", "--out=report.json").IsForgiven()
	assert.Regexp(t, `"status":"failed".*excused by Flakeward.*"message":"queue was slow"`, p.Read("report.json"))
	p.Bare("rspec", "--only-failures").Fails("1 example, 1 failure")
}

func TestPlansOnlyWhatFiltersLeave(t *testing.T) {
	t.Parallel()
	p := flaking(t, pay(`it('pays', :slow) { raise 'too slow' }`))
	assert.Len(t, p.Run("rspec", "--tag=~slow", "--order=random").IsForgiven().Run.Results, 2)
	assert.Len(t, p.Run("rspec", "spec/cart_spec.rb[1:1]").IsForgiven().Run.Results, 1)
	assert.Empty(t, p.Run("rspec", "--dry-run").Run.Results)
}

func TestReportsEachAttemptOfRSpecRetry(t *testing.T) {
	t.Parallel()
	p := flaking(t, helper(`require 'rspec/retry'`), cart(`it('wobbly', retry: 3) { wobble }
		it('steady', retry: 3) { |example| raise 'first time' if example.attempts.zero? }`))
	guarded := runnertest.QuarantineOf(wobbly)
	guarded.ConfirmReruns = 1
	p.JudgeBy(verdict.RuleSet{Rules: []verdict.Rule{guarded}})
	got := p.Run("rspec").Fails("looks broken")
	assert.Len(t, got.Result(wobbly).Attempts, 3+1)
	assert.Equal(t, verdict.Flaky, got.Result(steady).Outcome())
}

func TestRerunsOnlyTheExampleThatFailed(t *testing.T) {
	t.Parallel()
	for name, body := range map[string]string{
		"namesakes":    `it('adds') { log('steady') }; it('adds') { wobble }`,
		"no name":      "it { log('steady') }\nit { expect(wobble).to be_nil }",
		"odd name":     `it("<\"é\\\n}") { wobble }; it('steady') { log('steady') }`,
		"shared":       `shared_examples('a queue') { |act| it('acts') { act.call } }; it_behaves_like 'a queue', -> { log('steady') }; it_behaves_like 'a queue', -> { wobble }`,
		"context hook": `before(:context) { @ready = true }; context('in') { it('wobbly') { @ready && wobble } }; it('steady') { log('steady') }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := suite().Open(t)
			p.Write(cart(body))
			p.Write(pay(`log('loaded')`))
			p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
			p.Setenv("ONCE=once", "LOG=log")
			p.Run("rspec", "--order=random").Passes()
			assert.ElementsMatch(t, []string{"loaded", "steady", "wobbly", "wobbly"}, strings.Fields(p.Read("log")))
		})
	}
}

func TestARerunLeavesWholeRunChecksAndReportsAlone(t *testing.T) {
	t.Parallel()
	p := suite().Open(t)
	files := coverage("")
	files["spec/spec_helper.rb"] += `RSpec.configure { |config| config.fail_if_no_examples = true }`
	p.Write(files)
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Setenv("ONCE=once")
	got := p.Run("sh", "-c", "rspec spec/pay_spec.rb && "+strings.Join(withJUnit(), " ")).Passes()
	assert.Equal(t, verdict.Flaky, got.Result(wobbly).Outcome())
	assert.Contains(t, p.Read("report.xml"), `tests="3"`)
}
