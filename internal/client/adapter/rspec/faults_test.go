package rspec_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

const outside, uncovered = "an error outside a test", "1 failure not quarantined"

// withoutResults is printed in place of a verdict when no example ran.
const withoutResults = "Error outside a test"

func configure(body string) runnertest.Files {
	return helper("RSpec.configure do |config|\n" + body + "\nend\n")
}

func coverage(settings string) runnertest.Files {
	files := pay(`it('pays') { Shop.pay unless broken? }`)
	files["lib/shop.rb"] = "module Shop\n  def self.pay\n    1\n  end\nend\n"
	files["spec/spec_helper.rb"] = "require 'simplecov'\nSimpleCov.start { use_merging false; " + settings +
		"; add_filter '/spec/'; minimum_coverage 100; formatter SimpleCov::Formatter::SimpleFormatter }\nrequire 'shop'\n"
	return files
}

func TestFaults(t *testing.T) {
	t.Parallel()
	const missed = "is below the expected minimum coverage"
	const noFilters = "filters.clear; add_filter '/usr/'; add_filter '/gems/'"
	late := coverage(noFilters)
	late[".rspec"], late["spec/pay_spec.rb"] = "--require plan", "require 'spec_helper'\n"+late["spec/pay_spec.rb"]
	suite("rspec").Faults(t, map[string]runnertest.Fault{
		"before suite":   {Files: configure(`config.before(:suite) { fault }`), Says: outside},
		"after suite":    {Files: configure(`config.after(:suite) { fault }`), Says: outside},
		"before context": {Files: cart(`before(:context) { fault }; it('wobbly') { wobble }`), Says: outside},
		"after context":  {Files: cart(`after(:context) { fault }; it('wobbly') { wobble }`), Says: outside},
		"before context of a pending example": {
			Files: pay(`before(:context) { fault }; it('pays', :pending) { raise 'later' }`), Says: outside,
		},
		"check that is skipped after a failure": {
			Files: configure(`config.after(:suite) do
				fault if config.reporter.failed_examples.empty? && RSpec.world.all_examples.none?(&:exception)
			end`),
			Says: outside,
		},

		"spec file that does not load": {Files: pay(`fault`), Says: withoutResults},
		"syntax error":                 {Files: pay(`eval('def') if broken?`), Says: withoutResults},
		"helper that does not load":    {Files: helper(`require 'missing' if broken?`), Says: withoutResults},
		"exit while loading":           {Files: pay(`exit 1 if broken?`), Says: withoutResults},

		"failure after fail-fast": {Files: pay(`it('pays') { fault }`), Command: []string{"rspec", "--fail-fast"}, Says: "1 failure, 1 pending"},
		"pending that passes":     {Files: pay(`it('pays') { pending; raise 'later' unless broken? }`), Says: uncovered},
		"unmet mock":              {Files: pay(`it('pays') { expect(double).to receive(:pay) if broken? }`), Says: uncovered},
		"no examples": {
			Files:   configure(`config.fail_if_no_examples = true; config.filter_run_excluding(:description) if broken?`),
			Command: []string{"sh", "-c", "env -u BREAK rspec && rspec"}, Says: outside,
		},
		"only-failures without a file": {Command: []string{"sh", "-c", "rspec && rspec ${BREAK:+--only-failures}"}, Says: outside},

		"abort in an example": {Files: pay(`it('pays') { abort if broken? }`), Says: outside},
		"crash":               {Files: pay(`it('pays') { Process.kill(:KILL, Process.pid) if broken? }`), Says: outside},
		"request to quit":     {Files: pay(`it('pays') { RSpec.world.wants_to_quit = broken? }; it('waits') {}`), Says: outside},
		"at_exit":             {Files: helper(`at_exit { fault }`), Says: outside},
		"listener":            {Files: configure(`config.reporter.register_listener(Class.new { def close(_) = fault }.new, :close)`), Says: outside},
		"own exit codes": {
			Files:   configure(`config.after(:suite) { fault }`),
			Command: []string{"rspec", "--failure-exit-code=5", "--error-exit-code=0"}, Says: outside,
		},

		"minimum coverage":           {Files: coverage(""), Says: missed},
		"coverage with no filters":   {Files: coverage(noFilters), Says: missed},
		"coverage from a spec file":  {Files: late, Says: missed},
		"rake task after the specs":  {Command: []string{"rake", "spec", "lint"}, Says: outside},
		"after suite behind bundler": {Files: configure(`config.after(:suite) { fault }`), Command: []string{"bundle", "exec", "rspec"}, Says: outside},

		"namesake in another file":  {Files: runnertest.Files{"spec/pay_spec.rb": `RSpec.describe('cart') { it('wobbly') { fault } }`}, Says: uncovered},
		"namesake in the same file": {Files: cart(`it('wobbly') { wobble }; it('wobbly') { fault }`), Says: uncovered},
		"namesake but for a space":  {Files: cart(`it('wobbly') { wobble }; it('wobbly ') { fault }`), Says: uncovered},
		"namesake but for a space, beside a generated name": {
			Files: cart(`it('wobbly') { wobble }; it('wobbly ') { fault }; it { expect(1).to eq(1) }`), Says: uncovered,
		},
		"shared example in another group": {
			Files: cart(`shared_examples('a queue') { it('wobbly') { act } }
				def act = wobble
				include_examples 'a queue'
				context('abroad') { def act = fault; include_examples 'a queue' }`),
			Says: uncovered,
		},
	})
}

func TestExamplesThatDidNotRunKeepTheBuildRed(t *testing.T) {
	t.Parallel()
	for name, body := range map[string]string{
		"exit with 0":  `it('wobbly') { wobble }; it('exits') { exit }; it('steady') {}`,
		"exit at once": `it('wobbly') { wobble }; it('steady') {}; it('exits') { exit!(0) }`,
		"steps": `failed = false
			before { skip 'a previous step failed' if failed }
			after { |example| failed ||= example.exception }
			it('wobbly') { wobble }; it('steady') {}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := flaking(t, cart(body)).Run("rspec").Fails()
			assert.Equal(t, verdict.StatusNotRun, got.Result(steady).Attempts[0].Status)
		})
	}
}

func TestAKnownErrorCoversNoOtherOfTheSameExample(t *testing.T) {
	t.Parallel()
	for name, body := range map[string]string{
		"after hook":         `after { fault }; it('wobbly') { wobble }`,
		"around hook":        `around { |example| example.run; fault }; it('wobbly') { wobble }`,
		"aggregate metadata": `it('wobbly', :aggregate_failures) { expect(broken?).to be(false); wobble }`,
		"aggregate block":    `it('wobbly') { aggregate_failures { aggregate_failures { expect(broken?).to be(false) }; wobble } }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := flaking(t, cart(body))
			p.JudgeBy(verdict.RuleSet{Rules: []verdict.Rule{runnertest.QuarantineOf(wobbly).WithErrors([]verdict.KnownError{{Line: "queue was slow"}})}})
			p.Run("rspec").IsForgiven()
			p.Setenv("BREAK=1")
			p.Run("rspec").Fails("not quarantined")
		})
	}
}

func TestForgivesAnExamplesOwnFailures(t *testing.T) {
	t.Parallel()
	for name, body := range map[string]string{
		"before hook":         `before { wobble }; it('wobbly') {}`,
		"pending that passes": `it('wobbly', :pending) {}`,
		"unmet mock":          `it('wobbly') { expect(double).to receive(:pay) }`,
		"invalid bytes":       `it('wobbly') { raise "\xff\0\"é".b }`,
		"stubbed globals":     `it('wobbly') { allow(File).to receive(:new); allow(Time).to receive(:now); Dir.chdir('/'); wobble }`,
		"fork that exits":     `it('forks') { fork ? Process.wait : exit }; it('wobbly') { wobble }`,
		"unrelated skip":      `it('wobbly') { wobble }; it('waits') { skip 'no database' }; it('old', skip: 'earlier versions') {}`,
		"skip for a version":  `it('wobbly') { wobble }; it('new') { skip 'not supported prior to Rails 7' }`,
		"RSpec in a child":    `it('wobbly') { wobble }; it('steady') { expect(system('rspec -e wobbly', out: File::NULL)).to be(false) }`,
		"group in an example": `it('wobbly') { wobble }; it('steady') { RSpec.describe { it { raise } }; RSpec.world.example_groups.pop.run }`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			flaking(t, cart(body)).Run("rspec", "--fail-fast", "--warnings").IsForgiven().Says("0 failures", "excused by Flakeward").Omits("flakeward/adapters")
		})
	}
}

func TestSelfSkips(t *testing.T) {
	t.Parallel()
	s := suite("rspec")
	maps.Copy(s.Files, cart(`state = nil
		it('wobbly') { state = :failed; wobble; state = :passed }
		xit('later') {}
		it('off', :skip) {}
		it('known', :pending) { raise }
		it('steady') do
			skip if { 'after a failure' => state == :failed, 'without a pass' => state != :passed, 'always' => true }[ENV['SKIP']]
			fault
		end`))
	s.SelfSkips(t)
}

func TestAnExampleThatTurnsPendingAfterAFailureIsChecked(t *testing.T) {
	t.Parallel()
	p := flaking(t, cart(`failed = false
		it('wobbly') { failed = true; wobble; failed = false }
		it('steady') { pending if failed; fault }`))
	p.Setenv("BREAK=1")
	p.Run("rspec").Fails(uncovered, "real fault")
}

func TestASkipThatAHookMarksIsChecked(t *testing.T) {
	t.Parallel()
	p := flaking(t, cart(`after { |done| self.class.examples.each { |other| other.metadata[:skip] = 'halted' unless other == done } if done.exception }
		it('wobbly') { wobble }; it('steady') { fault }`))
	p.Run("rspec").IsForgiven()
	p.Setenv("BREAK=1")
	p.Run("rspec").Fails(uncovered, "real fault")
}
