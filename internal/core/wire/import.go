package wire

import (
	"fmt"
	"time"
)

// The limits of a list of tests to quarantine.
const (
	MaxImportBytes = 512 << 10
	MaxImportTests = 1000
	// ImportTooLarge refuses a list of more than MaxImportBytes.
	ImportTooLarge = "The list is larger than 512 KiB. Import it in parts."
)

// Import is the body of POST /quarantines/import and of POST /quarantines/import/preview.
type Import struct {
	Text    string `json:"text,omitempty" doc:"The list: one name a line, CSV with a header row, or Captain's quarantines.yaml"`
	Content []byte `json:"content,omitempty" doc:"In place of text, the file's bytes"`
	Digest  string `json:"digest,omitempty" doc:"That of a preview. The import is refused if it would now do anything else"`
}

// ImportPlan is what importing a list would do, or has done.
type ImportPlan struct {
	Summary  string          `json:"summary"`
	Rows     []ImportRow     `json:"rows" doc:"The lines that have no problem"`
	Problems []ImportProblem `json:"problems" doc:"While there is one, nothing can be imported"`
	New      int             `json:"new" doc:"How many quarantines the import makes"`
	Digest   string          `json:"digest"`
}

// ImportAction is what an import does with a line.
type ImportAction string

// The actions, as the API spells them.
const (
	ImportQuarantine ImportAction = "quarantine"
	ImportUnseen     ImportAction = "quarantine_unseen"
	ImportLeave      ImportAction = "leave"
)

// Label words the action.
func (a ImportAction) Label() string {
	switch a {
	case ImportQuarantine:
		return "Quarantine"
	case ImportUnseen:
		return "Not seen yet"
	}
	return "Left alone"
}

// ImportRow is one test of a list.
type ImportRow struct {
	Line     int          `json:"line"`
	Test     string       `json:"test" doc:"Its name in Flakeward"`
	Action   ImportAction `json:"action" enum:"quarantine,quarantine_unseen,leave"`
	Notes    []string     `json:"notes,omitempty" doc:"What to check, in sentences"`
	Near     string       `json:"near,omitempty" doc:"A known name that an unseen one may be a slip for"`
	Reason   string       `json:"reason,omitempty"`
	Assignee string       `json:"assignee,omitempty" doc:"An email address"`
	EndsAt   *time.Time   `json:"ends_at,omitempty"`
}

// ImportProblem keeps a list from being imported.
type ImportProblem struct {
	Line    int    `json:"line" doc:"0 for the list as a whole"`
	Message string `json:"message"`
}

func (p ImportProblem) String() string {
	if p.Line == 0 {
		return p.Message
	}
	return fmt.Sprintf("Line %d: %s", p.Line, p.Message)
}
