package adapter

import (
	"cmp"
	"fmt"
	"slices"

	"flakeward/internal/core/verdict"
	"flakeward/internal/report/junit"
	"flakeward/internal/report/record"
)

// session is one start of one runner, with its workers.
type session struct {
	options   Options
	runner    string
	tests     map[string]*test
	order     []*test
	namesakes namesakes
	errors    []verdict.Error
	unrun     []verdict.Error
	outputs   record.Outputs
	// excusedIn holds the files in which a failure has been excused.
	excusedIn map[string]bool
	// description is nil unless the adapter gave one.
	description *Description
	// fault says why the adapter cannot be believed, if so.
	fault string
	ended bool
}

// test holds a test's facts apart from its attempts, which another process may tell first.
type test struct {
	facts     Event
	plannedBy string
	// identity is the test as its runner's report has it.
	identity                       verdict.Result
	attempts                       []Event
	wasExcused, skippedAfterExcuse bool
}

func newSession(options Options) *session {
	return &session{options: options, tests: map[string]*test{}, namesakes: newNamesakes(), excusedIn: map[string]bool{}}
}

func (s *session) lose(err error) {
	s.fault = cmp.Or(s.fault, "what it wrote cannot be read: "+err.Error())
}

func (s *session) testWith(key string) *test {
	if s.tests[key] == nil {
		s.tests[key] = &test{}
		s.order = append(s.order, s.tests[key])
	}
	return s.tests[key]
}

func (s *session) note(stream string, e Event) {
	switch e.Type {
	case "test":
		s.plan(stream, e)
	case "tests":
		s.noteTests(stream, e)
	case "passes":
		s.notePasses(stream, e)
	case "attempt":
		kept := verdict.Attempt{Status: e.Status, Attachments: e.Attachments}
		s.outputs.KeepText(&kept, e.Output)
		e.Output, e.Attachments = kept.Output, kept.Attachments
		t := s.testWith(e.Key)
		t.attempts, t.skippedAfterExcuse = append(t.attempts, e), e.SelfSkipped && s.excusedIn[t.facts.File]
	case "error":
		s.errors = append(s.errors, record.NewError(cmp.Or(e.Message, "An error with no message"), e.Stack))
	case "unrun":
		s.unrun = append(s.unrun, record.NewError(cmp.Or(e.Message, "Some tests did not run"), ""))
	case "describe":
		s.describe(e.Run)
	case "fault":
		s.fault = cmp.Or(s.fault, e.Message, "it gave no reason")
	}
}

// plan leaves a test its name once it has run, if another process runs it again. That may see only some of its namesakes.
func (s *session) plan(stream string, facts Event) {
	t := s.testWith(facts.Key)
	if len(t.attempts) > 0 && t.plannedBy != "" && t.plannedBy != stream {
		return
	}
	t.plannedBy = stream
	t.facts, t.identity = facts, junit.Identity(s.runner, facts.Suites, facts.Class, facts.Name, facts.File)
	if facts.Namesake == 0 && facts.Result == nil {
		t.facts.Namesake = s.namesakes.number(facts.File, verdict.CleanText(t.identity.Test), facts.ID)
	}
}

func (s *session) describe(run *Description) {
	if run != nil && s.description == nil {
		s.options.Complete = s.options.Describe(*run)
	}
	s.description = cmp.Or(run, s.description)
}

// counts reports whether the runner holds the test against the run, unless it is excused.
func (s *session) counts(t *test, result verdict.Result) bool {
	if s.description != nil && s.description.FailOnFlaky {
		return t.everFailed()
	}
	return t.failed() && !result.Tolerated
}

func (s *session) ask(e Event) Answer {
	t := s.testWith(e.Key)
	supposed := *t
	if len(e.Errors) > 0 || !t.failed() {
		supposed.attempts = append(slices.Clone(t.attempts), Event{Status: verdict.StatusFailed, Errors: e.Errors, Properties: e.Properties})
	}
	result := s.result(&supposed)
	if s.fault != "" || t.facts.Name == "" || len(supposed.sharedErrors(result.Test)) > 0 {
		return Answer{}
	}
	answer := s.options.Answer(result)
	if answer.Excused {
		t.wasExcused, s.excusedIn[t.facts.File] = true, true
	}
	return answer
}

func (s *session) excused() bool { return len(s.excusedIn) > 0 }

func (s *session) result(t *test) verdict.Result {
	result := t.identity
	result.ID, result.File = t.facts.ID, t.facts.File
	record.AddTags(&result, t.facts.Tags...)
	result.Test, result.Title = numbered(result.Test, t.facts.Namesake), numbered(result.Title, t.facts.Namesake)
	if t.facts.Result != nil {
		result = *t.facts.Result
		result.Attempts = nil
	}
	for _, e := range t.attempts {
		attempt := verdict.Attempt{Status: e.Status, DurationMS: record.Duration(e.DurationMS)}
		if attempt.Failed() {
			attempt.Status, attempt.Output, attempt.Attachments = verdict.StatusFailed, e.Output, slices.Clone(e.Attachments)
			for _, err := range e.Errors {
				attempt.Errors = append(attempt.Errors, record.NewError(err.Message, err.Stack))
			}
		}
		for name, value := range e.Properties {
			record.Annotate(&result, &attempt, name, value)
		}
		result.Attempts = append(result.Attempts, attempt)
	}
	if len(result.Attempts) == 0 {
		result.Attempts = []verdict.Attempt{{Status: verdict.StatusNotRun}}
	}
	s.options.Complete(&result)
	return result
}

// nameInReports returns a namesake's name without its number, and nothing for other tests.
func (s *session) nameInReports(t *test) string {
	if t.facts.Namesake <= 1 {
		return ""
	}
	first := test{facts: t.facts, identity: t.identity}
	first.facts.Namesake = 0
	return s.result(&first).Test
}

// deciding returns the last attempt that ran.
func (t *test) deciding() (Event, bool) {
	for _, e := range slices.Backward(t.attempts) {
		if e.Status != verdict.StatusSkipped && e.Status != verdict.StatusNotRun {
			return e, true
		}
	}
	return Event{}, false
}

func (t *test) failed() bool {
	e, ran := t.deciding()
	return ran && e.Status != verdict.StatusPassed
}

func (t *test) everFailed() bool {
	return slices.ContainsFunc(t.attempts, func(e Event) bool { return verdict.Attempt{Status: e.Status}.Failed() })
}

// sharedErrors leaves out those that the runner's own retry got past.
func (t *test) sharedErrors(name string) (errors []verdict.Error) {
	e, _ := t.deciding()
	for _, err := range e.Errors {
		if err.Phase == PhaseShared && t.failed() {
			errors = append(errors, record.NewError(fmt.Sprintf("A hook failed around %s\n%s", name, err.Message), err.Stack))
		}
	}
	return errors
}
