package skiplist

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// column is what a heading means.
type column int

const (
	unknownColumn column = iota
	unusedColumn
	nameColumn
	placeColumn
	reasonColumn
	assigneeColumn
	endColumn
	branchColumn
	pipelineColumn
	jobColumn
	errorsColumn
	releasedColumn
)

// headings holds each column's spellings, as [headingKey] gives them.
var headings = map[column][]string{
	nameColumn: {
		"test", "tests", "name", "testname", "testnames", "testcase", "testcasename", "fullname", "title", "testtitle", "nodeid", "spec", "scenario",
		"skippedtest", "skippedtests", "flakytest", "flakytests", "quarantinedtest", "quarantinedtests",
	},
	placeColumn:    {"file", "filename", "filepath", "path", "testfile", "specfile", "package", "class", "classname", "suite"},
	reasonColumn:   {"reason", "reasons", "skipreason", "note", "notes", "comment", "comments", "why", "description"},
	assigneeColumn: {"assignee", "assigneeemail", "assigned", "assignedto", "owner", "responsible", "who", "email"},
	endColumn: {
		"end", "ends", "enddate", "endsat", "endson", "until", "validuntil", "skipuntil", "quarantineuntil", "quarantineduntil",
		"expires", "expiresat", "expireson", "expiry", "expirydate", "expiration", "expirationdate", "due", "duedate", "deadline",
	},
	branchColumn:   {"branch"},
	pipelineColumn: {"pipeline"},
	jobColumn:      {"job"},
	errorsColumn:   {"errors", "knownerror", "knownerrors"},
	releasedColumn: {"releasedat"},
	unusedColumn:   {"id", "testid"},
}

// standIns name the test in a table that has no better column for it.
var standIns = []string{"testid", "description", "id"}

// exported are the other columns of Flakeward's own downloads of quarantines and candidates.
var exported = []string{
	"owners", "source", "createdat", "passesinarow", "passesneeded", "releasereason",
	"flakyrate", "flakyruns", "runs", "costbuilds", "costpullrequests", "costseconds",
}

// blanks are what people put in a cell that they have no value for.
var blanks = []string{"-", "–", "—", "n/a", "none", "tbd"}

// remark is what follows a heading in “End date (optional)”.
var remark = regexp.MustCompile(`\(.*\)\s*$`)

func headingKey(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, remark.ReplaceAllString(heading, ""))
}

func columnOf(key string) column {
	for meaning, spellings := range headings {
		if slices.Contains(spellings, key) {
			return meaning
		}
	}
	return unknownColumn
}

// columnsOf gives each heading its meaning, and reports whether they are those of one of Flakeward's downloads.
func columnsOf(cells []string) (columns []column, isExport bool) {
	keys := make([]string, len(cells))
	for i, cell := range cells {
		keys[i] = headingKey(cell)
	}
	isExport = slices.Contains(keys, "testid") && slices.Contains(keys, "test")
	for _, key := range keys {
		if isExport && slices.Contains(exported, key) {
			columns = append(columns, unusedColumn)
		} else {
			columns = append(columns, columnOf(key))
		}
	}
	for _, key := range standIns {
		if i := slices.Index(keys, key); i >= 0 && !slices.Contains(columns, nameColumn) {
			columns[i] = nameColumn
		}
	}
	return columns, isExport
}

func (e *Entry) set(meaning column, value string) {
	texts := map[column]*string{
		nameColumn: &e.Name, placeColumn: &e.Place, reasonColumn: &e.Reason, assigneeColumn: &e.Assignee, endColumn: &e.writtenEnd,
		branchColumn: &e.Branch, pipelineColumn: &e.Pipeline, jobColumn: &e.Job,
	}
	switch text, isText := texts[meaning]; {
	case value == "", (meaning == assigneeColumn || meaning == endColumn) && slices.Contains(blanks, strings.ToLower(value)):
	case isText:
		*text = value
	case meaning == errorsColumn:
		e.Errors = strings.Split(value, "\n")
	case meaning == releasedColumn:
		e.Released = true
	}
}
