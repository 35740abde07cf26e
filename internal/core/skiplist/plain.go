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

// unmarked drops the marks of code or bold text that a name has in Markdown.
func unmarked(name string) string {
	name = strings.TrimSpace(name)
	for _, mark := range []string{"**", "`"} {
		if parts := strings.Split(name, mark); len(parts) == 3 && parts[0]+parts[2] == "" && strings.TrimSpace(parts[1]) != "" {
			name = strings.TrimSpace(parts[1])
		}
	}
	return name
}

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
		entries[i].Name = cmp.Or(unmarked(name), entries[i].Name)
	}
	if l.Entries = entries; from == 0 {
		markTitle(entries)
	}
}

// markTitle marks the first lines if only they have no parts, and an empty line or a colon sets them apart.
func markTitle(entries []Entry) {
	first := slices.IndexFunc(entries, func(e Entry) bool { return hasParts(e.Name) })
	if first < 1 || slices.ContainsFunc(entries[first:], func(e Entry) bool { return !hasParts(e.Name) }) {
		return
	}
	last := entries[first-1]
	for i := range first {
		entries[i].MaybeTitle = entries[first].Line > last.Line+1 || strings.HasSuffix(last.Name, ":")
	}
}
