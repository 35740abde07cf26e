// Package skiplist reads a list of tests as people keep it, and finds the tests that its lines mean.
package skiplist

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"flakeward/internal/core/verdict"
	"flakeward/internal/core/wire"
)

// Entry is what a list says of one test. Only Line and Name are always set.
type Entry struct {
	Line int
	Name string
	// Literal is the line as it stands, if Name leaves out quotes or other marks that may be part of the name.
	Literal string
	// Place is the test's file, package or class.
	Place string
	// Whole is set if Name cannot be the end of a longer title.
	Whole bool
	// Variant is the one browser or Playwright project that Captain's entry was for.
	Variant string

	Reason, Assignee string
	End              time.Time
	// WholeDay is set if the list gave End no time of day. End is then the day's last second.
	WholeDay              bool
	Branch, Pipeline, Job string
	Errors                []string

	// Released marks an ended quarantine in Flakeward's own export.
	Released bool
	// MaybeTitle marks a line at the top that does not look like the names below it.
	MaybeTitle bool
	// Unparted is set for a line of a plain list, whose commas and the like were taken as part of the name.
	Unparted bool

	writtenEnd string
}

// List is the entries that could be read, and what is wrong with the rest.
type List struct {
	Entries  []Entry
	Problems []wire.ImportProblem
	// Text is the list as UTF-8 with plain line ends. It is empty if the bytes are not text.
	Text string
}

// Read reads one name a line, a table with a header row, or Captain's quarantines.yaml, and tells which by the content.
func Read(content []byte) List {
	var list List
	if !list.decode(content) {
		return list
	}
	lines := strings.Split(withoutAsides(plainSpaces.Replace(verdict.StripColours(list.Text))), "\n")
	if isCaptains(lines) {
		list.readCaptains(strings.Join(lines, "\n"))
	} else if header, found := findHeader(lines); found {
		list.readTable(lines, header)
	} else {
		list.readPlain(lines, 0)
	}
	switch {
	case len(list.Entries) > wire.MaxImportTests:
		list.Problems = nil
		list.refuse(list.Entries[wire.MaxImportTests].Line, "A list may name at most %d tests, and this one names %d. Import it in parts.",
			wire.MaxImportTests, len(list.Entries))
		list.Entries = nil
	case len(list.Entries)+len(list.Problems) == 0:
		list.refuse(0, "The list names no tests.")
	}
	list.readEnds()
	return list
}

func (l *List) refuse(line int, format string, args ...any) {
	l.Problems = append(l.Problems, wire.ImportProblem{Line: line, Message: fmt.Sprintf(format, args...)})
}

// plainSpaces undoes what web pages and word processors do to text that is copied from them.
var plainSpaces = strings.NewReplacer("\u00a0", " ", "\u2007", " ", "\u202f", " ", "\u200b", "", "\ufeff", "")

// fence opens or closes a block of code in Markdown.
var fence = regexp.MustCompile("(?m)^ *```[a-z]* *$")

// workbookMarks begin the files of Excel, Numbers and LibreOffice, and those of Excel before 2007.
var workbookMarks = []string{"PK\x03\x04", "\xd0\xcf\x11\xe0"}

func (l *List) decode(content []byte) bool {
	if slices.ContainsFunc(workbookMarks, func(mark string) bool { return bytes.HasPrefix(content, []byte(mark)) }) {
		l.refuse(0, "This is a workbook or an archive, such as an .xlsx file. Save the sheet as CSV, and import that.")
		return false
	}
	if len(content) > wire.MaxImportBytes {
		l.refuse(0, "%s", wire.ImportTooLarge)
		return false
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		l.refuse(0, "The list cannot be read as text: %v.", err)
		return false
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			l.refuse(i+1, "This line has bytes that are not UTF-8 text. Save the file as UTF-8, which Excel calls “CSV UTF-8”.")
			return false
		}
	}
	l.Text = text
	return true
}

// quote cuts a value short for a message.
func quote(text string) string {
	const most = 200
	if letters := []rune(text); len(letters) > most {
		text = string(letters[:most]) + "…"
	}
	return "“" + text + "”"
}
