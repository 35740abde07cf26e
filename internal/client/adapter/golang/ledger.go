package golang

import (
	"slices"

	"flakeward/internal/client/adapter"
	"flakeward/internal/core/verdict"
	"flakeward/internal/report/gotest"
)

// ledger holds what is to be reported of one package, from the user's run and from any proofs.
type ledger struct {
	*session
	// command is the one that ran the package.
	command  *command
	first    *packageRun
	source   *source
	attempts []*attempt
	byID     map[testID]*attempt
	planned  map[string]bool
}

// attempt is an execution of a test, with what was made of it.
type attempt struct {
	*testRun
	// own is set when the test failed by itself, and not only with a subtest.
	own     bool
	errors  []adapter.Error
	excused bool
	// proved is how a test that failed with its subtest did when that was skipped.
	proved *testRun
}

func (s *session) newLedger(c *command, p *packageRun) *ledger {
	l := &ledger{
		session: s, command: c, first: p, source: s.newSource(),
		byID: make(map[testID]*attempt, len(p.tests)), planned: make(map[string]bool, len(p.tests)),
	}
	if len(p.tests) > 0 {
		l.source.folder = s.folderOf(p.name)
	}
	for _, t := range p.tests {
		l.add(t)
	}
	return l
}

// add records an execution, in the place of an earlier one if there is one.
func (l *ledger) add(t *testRun) *attempt {
	if !l.planned[t.name] {
		l.planned[t.name] = true
		l.channel.send(adapter.Event{Type: "test", Key: l.key(t), ID: t.name, File: l.source.folder, Class: l.first.name, Name: t.name})
	}
	a := l.byID[t.testID]
	if a == nil {
		a = &attempt{}
		l.byID[t.testID], l.attempts = a, append(l.attempts, a)
	}
	*a = attempt{testRun: t}
	return a
}

func (l *ledger) key(t *testRun) string { return l.first.name + " " + t.name }

// settle accounts for a package in which something failed.
func (l *ledger) settle() {
	trouble, troubled := l.first.trouble()
	if troubled {
		l.fail(trouble)
	}
	for _, a := range l.attempts {
		if a.failedAlone() {
			l.blame(a, l.source.explain(a.output.Output()), !troubled)
		}
	}
	if l.needsProof() {
		l.prove()
	}
	for _, a := range l.attempts {
		if a.failed() && !a.own {
			if output := l.ownOutput(a); output.MayHaveFailed() && len(output.Entries) > 0 {
				l.blame(a, output, !troubled)
			}
		}
	}
	l.report()
}

// blame records a test's own failure, and asks whether it is excused if that could make a difference.
func (l *ledger) blame(a *attempt, output gotest.Output, ask bool) {
	a.own, a.errors = true, nil
	for _, e := range output.Errors() {
		a.errors = append(a.errors, adapter.Error{Message: e.Message, Stack: e.Stack})
	}
	var answer adapter.Answer
	if ask {
		answer = l.channel.ask(l.key(a.testRun), a.errors)
	}
	if a.excused = answer.Excused; !a.excused {
		l.red = true
		return
	}
	l.display.say("flakeward: %s does not fail %s: %s", a.name, l.first.name, answer.Reason)
	// A retry runs the subtests, and fails with them.
	if l.selection == nil && !answer.Retried && l.source.stoppedBeforeSubtests(a.testRun) {
		l.unrun(gotest.NewResult(l.first.name, a.name).Test + " failed before it had started all its subtests")
	}
}

// ownOutput returns what a test with a failed subtest wrote, where only a failure of its own is not a log.
func (l *ledger) ownOutput(a *attempt) gotest.Output {
	output := l.source.explain(a.output.Output())
	var harmless []gotest.Entry
	if a.proved != nil && !a.proved.failed() {
		harmless = a.proved.output.Output().Entries
	}
	for i, entry := range output.Entries {
		samePlace := func(other gotest.Entry) bool { return other.File == entry.File && other.Line == entry.Line }
		if entry.Kind == gotest.Unknown && slices.ContainsFunc(harmless, samePlace) || l.source.followsFromSubtest(entry) {
			output.Entries[i].Kind = gotest.Log
		}
	}
	return output
}

// report sends the attempts. Go's repeats are no retries, so within one go test no pass makes up for a failure,
// and a failure is excused only if all of its test's are.
func (l *ledger) report() {
	failuresLeft, counted := map[string]int{}, map[string]bool{}
	for _, a := range l.attempts {
		if a.own {
			failuresLeft[a.name]++
			counted[a.name] = counted[a.name] || !a.excused
		}
	}
	afterExcuse := false
	for _, a := range l.attempts {
		afterExcuse = afterExcuse || a.excused
		switch left, fails := failuresLeft[a.name]; {
		case a.own:
			failuresLeft[a.name]--
			l.send(a, adapter.Event{Status: verdict.StatusFailed, Errors: a.errors, Output: a.output.Printed(), Excused: !counted[a.name]})
		case fails && left == 0:
		case a.failed():
			l.send(a, adapter.Event{Status: verdict.StatusPassed})
		default:
			l.send(a, adapter.Event{Status: a.status, SelfSkipped: a.status == verdict.StatusSkipped && l.isInDoubt(a, afterExcuse)})
		}
		if a.failed() {
			l.channel.leaveTrace(l.first.name, a.name)
		}
	}
	// An error comes back when the channel is closed.
	_ = l.channel.events.Flush()
}

// isInDoubt reports whether a skip may have followed an excused failure, as a parallel test's may wherever it started.
// A rerun could tell no more than the proof about one within a failed test, which would run again as a whole.
func (l *ledger) isInDoubt(a *attempt, afterExcuse bool) bool {
	for t := a.testRun; t != nil; t = t.parent {
		if l.byID[t.testID].failed() {
			return false
		}
		afterExcuse = afterExcuse || t.parallel
	}
	return afterExcuse
}

func (l *ledger) send(a *attempt, e adapter.Event) {
	e.Type, e.Key, e.DurationMS, e.Properties = "attempt", l.key(a.testRun), a.seconds*1000, a.properties
	l.channel.send(e)
}
