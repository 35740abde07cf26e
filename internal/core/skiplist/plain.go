package skiplist

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	bullet = regexp.MustCompile(`^[-*•] +`)
	// quotedCell is how a spreadsheet saves a name that holds a separator or a quote.
	quotedCell = regexp.MustCompile(`^"(?:[^"]|"")*"$`)
)

// isComment leaves “#total adds up” a name, as RSpec has them.
func isComment(line string) bool {
	return strings.HasPrefix(strings.TrimLeft(line, "#")+" ", " ") && line != ""
}

// isEmpty also holds for a spreadsheet's empty row, and for a rule under a heading.
func isEmpty(line string) bool { return strings.Trim(line, separators+` "-=:`) == "" }

// readPlain reads one name a line, from the line with that index on.
func (l *List) readPlain(lines []string, from int) {
	var entries []Entry
	for i := from; i < len(lines); i++ {
		if line := strings.TrimSpace(lines[i]); !isEmpty(line) && !isComment(line) {
			entries = append(entries, Entry{Line: i + 1, Name: line, Literal: line, Unparted: from == 0})
		}
	}
	every := func(holds func(string) bool) bool {
		return !slices.ContainsFunc(entries, func(e Entry) bool { return !holds(e.Name) })
	}
	trailing := every(func(name string) bool { return strings.ContainsAny(name[len(name)-1:], separators) })
	for i := range entries {
		name := bullet.ReplaceAllString(entries[i].Name, "")
		if trailing {
			name = strings.TrimRight(name, separators+" ")
		}
		if quotedCell.MatchString(name) {
			name, entries[i].Unparted = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`), false
		}
		entries[i].Name = cmp.Or(strings.TrimSpace(name), entries[i].Name)
	}
	if from == 0 && len(entries) > 1 && !hasParts(entries[0].Name) && !slices.ContainsFunc(entries[1:], func(e Entry) bool { return !hasParts(e.Name) }) {
		entries[0].MaybeTitle = isEmpty(lines[entries[0].Line]) || strings.HasSuffix(entries[0].Name, ":")
	}
	l.Entries = entries
}
