package adapter

import "flakeward/internal/core/verdict"

// Protocol is the version of the protocol.
const Protocol = 1

// The names by which adapters find run.
const (
	// Variable names the folder of one execution.
	Variable = "FLAKEWARD_ADAPTER"
	// TaskCachesVariable lists how the entries of the environment begin that mark a task whose success may be cached.
	TaskCachesVariable = "FLAKEWARD_TASK_CACHES"
	// SelectionFile lists, in that folder, the only tests to run.
	SelectionFile = "select.json"
	EventsSuffix  = ".events"
	AnswersSuffix = ".answers"
)

// Event is one line from an adapter. Its Type says which other fields it has.
type Event struct {
	Type string `json:"type"`

	Protocol int    `json:"protocol,omitempty"`
	Runner   string `json:"runner,omitempty"`
	Session  string `json:"session,omitempty"`

	Key    string   `json:"key,omitempty"`
	ID     string   `json:"id,omitempty"`
	File   string   `json:"file,omitempty"`
	Line   int      `json:"line,omitempty"`
	Suites []string `json:"suites,omitempty"`
	Class  string   `json:"class,omitempty"`
	Name   string   `json:"name,omitempty"`
	Tags   []string `json:"tags,omitempty"`
	// Namesake is a test's place among those of its name in its file, from an adapter that may plan them in another order.
	Namesake int `json:"namesake,omitempty"`
	// Result is for an adapter that is also a client of its own, and so knows the test as it is uploaded.
	Result *verdict.Result `json:"result,omitempty"`
	Run    *Description    `json:"run,omitempty"`

	Status     verdict.Status `json:"status,omitempty"`
	DurationMS float64        `json:"duration_ms,omitempty"`
	Errors     []Error        `json:"errors,omitempty"`
	Excused    bool           `json:"excused,omitempty"`
	// SelfSkipped is set for a skip that the test or a hook decided on as it ran.
	SelfSkipped bool              `json:"self_skipped,omitempty"`
	Properties  map[string]string `json:"properties,omitempty"`

	Output      string               `json:"output,omitempty"`
	Attachments []verdict.Attachment `json:"attachments,omitempty"`

	Message string `json:"message,omitempty"`
	Stack   string `json:"stack,omitempty"`

	Batch
}

// Description is what an adapter knows of its run besides the tests.
type Description struct {
	// Options holds the adapter's own settings, by the names of the flags that they match.
	Options     map[string]string `json:"options"`
	Leg         string            `json:"leg"`
	Shard       verdict.Shard     `json:"shard"`
	Partial     bool              `json:"partial"`
	Status      verdict.RunStatus `json:"status"`
	FailOnFlaky bool              `json:"fail_on_flaky"`
}

// Error is one error of an attempt.
type Error struct {
	Message string `json:"message"`
	Stack   string `json:"stack,omitempty"`
	Phase   string `json:"phase,omitempty"`
}

// PhaseShared marks an error in a hook that serves several tests.
const PhaseShared = "shared"

// Answer says whether a failure may be taken out of the runner's count.
type Answer struct {
	Excused bool   `json:"excused"`
	Reason  string `json:"reason,omitempty"`
	// Retried is set when the test has to pass in a rerun to be forgiven.
	Retried bool `json:"retried,omitempty"`
}

// Selected is a test to run again. Key is empty when no earlier execution gave one.
type Selected struct {
	Runner string `json:"runner"`
	File   string `json:"file"`
	ID     string `json:"id"`
	Key    string `json:"key,omitempty"`
}
