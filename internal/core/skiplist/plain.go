package skiplist

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var (
	bullet = regexp.MustCompile(`^(?:[-*+•◦]|\d{1,4}[.)])\s+(?:\[ \] +)?`)
	// crossedOut is an item that is ticked or struck through.
	crossedOut = regexp.MustCompile(`^(?:[-*+] +\[[xX]\] |(?:\S+ +)?~~.+~~)`)
	link       = regexp.MustCompile(`^\[(.+)\]\(https?://\S+\)$`)
	// remarked is a name in code marks, with its reason.
	remarked = regexp.MustCompile("^(`[^`]+`) *[-–—:] +(.+)$")
	// nodeID is one of pytest's as its summary, its options or a commented list have it.
	nodeID = regexp.MustCompile(`^(?:(?:FAILED|ERROR|XFAIL|--deselect)[ =])?(\S+\.py::[^\s\[]+(?:\[.*?\])?)(?:\s+(?:#\s*(.*)|- .*))?$`)
	// pytestsWarnings and pytestsCount follow the tests that it has collected.
	pytestsWarnings = regexp.MustCompile(`(?ms)^=+ warnings summary =+$.*?^-- Docs: \S+$`)
	pytestsCount    = regexp.MustCompile(`(?m)^(?:[\d/]+|no) tests? collected\b.* in [\d.]+s.*$`)
	// hidden is a comment on a wiki's page.
	hidden = regexp.MustCompile(`(?ms)^ *<!--.*?-->`)
	// quotedCell is how a spreadsheet saves a name that holds a separator or a quote.
	quotedCell = regexp.MustCompile(`^"(?:[^"]|"")*"$`)
)

// withoutAsides empties the lines that are no part of the list, and so keeps the others' numbers.
func withoutAsides(text string) string {
	for _, aside := range []*regexp.Regexp{fence, hidden, pytestsWarnings, pytestsCount} {
		text = aside.ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat("\n", strings.Count(found, "\n")) })
	}
	return text
}

// keep adds an entry, unless its line is crossed out: that may mean that the test is fixed, or that it is dealt with.
func (l *List) keep(entry Entry) {
	if crossedOut.MatchString(entry.Literal) {
		l.refuse(entry.Line, "This test is ticked or struck through. Remove the line if the test is fixed, or else the mark.")
		return
	}
	l.Entries = append(l.Entries, entry)
}

// unmarked drops the marks of a link, code or bold text that a name has in Markdown.
func unmarked(name string) string {
	name = link.ReplaceAllString(strings.TrimSpace(name), "$1")
	for _, mark := range []string{"**", "`"} {
		if parts := strings.Split(name, mark); len(parts) == 3 && parts[0]+parts[2] == "" && strings.TrimSpace(parts[1]) != "" {
			name = strings.TrimSpace(parts[1])
		}
	}
	return name
}

// isComment leaves “#total adds up” a name, as RSpec has them.
func isComment(line string) bool {
	rest := strings.TrimLeft(line, "#")
	return strings.HasPrefix(line, "// ") || (rest != line && (strings.HasPrefix(rest+" ", " ") || beginsWithFile(rest)))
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
		if found := remarked.FindStringSubmatch(name); found != nil {
			name, entries[i].Reason = found[1], found[2]
		} else if found := nodeID.FindStringSubmatch(name); found != nil {
			name, entries[i].Reason = found[1], found[2]
		}
		if quotedCell.MatchString(name) {
			name, entries[i].Unparted = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`), false
		}
		entries[i].Name = cmp.Or(unmarked(name), entries[i].Name)
	}
	if from == 0 {
		markTitle(entries)
	}
	for _, entry := range entries {
		l.keep(entry)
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
