package skiplist

import (
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strings"
)

const (
	separators = ",;\t|"
	// escapedPipe stands for a pipe within a Markdown cell. A list cannot hold it.
	escapedPipe = "\x00"
	// mostTitleLines is how many lines with text may stand above the header.
	mostTitleLines = 10
	// sureScore is that of a line with the heading for names and one more.
	sureScore = 5
	// mostHeadingWords tells an unknown heading from the rest of a name that has a comma.
	mostHeadingWords = 3
)

var (
	// separatorLine is Excel's way to name the separator.
	separatorLine   = regexp.MustCompile(`(?i)^"?sep=([^"\w\r\n])"?[,;\t]*\s*$`)
	markdownEscapes = strings.NewReplacer(escapedPipe, "|", `\_`, "_", `\*`, "*", `\[`, "[", `\]`, "]", `\>`, ">", `\<`, "<")
	// formulaGuard is the apostrophe that Flakeward's downloads put before a sign that could begin a formula.
	formulaGuard = regexp.MustCompile(`((?:^|[;\t\n])[\s\p{Z}\p{C}"]*)'([=+\-@＝＋－＠])`)
)

// header is a table's row of headings.
type header struct {
	index      int
	separator  rune
	cells      []string
	columns    []column
	isExport   bool
	isMarkdown bool
}

func newReader(text string, separator rune, lazy bool) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazy, separator != '\t' && separator != ' '
	return reader
}

// findHeader returns the line that is most like a header. At or below one that looks like a test's name, it must leave no doubt.
func findHeader(lines []string) (best header, found bool) {
	choices, bestScore, passed, belowName := separators, 0, 0, false
	for i, line := range lines {
		if named := separatorLine.FindStringSubmatch(line); named != nil {
			choices = named[1]
			continue
		}
		if isEmpty(line) || isComment(strings.TrimSpace(line)) {
			continue
		}
		if passed > mostTitleLines {
			break
		}
		belowName = belowName || strings.Contains(line, "›") || strings.Contains(line, "::")
		for _, separator := range choices {
			cells, err := newReader(line, separator, true).Read()
			if err != nil {
				continue
			}
			h := header{index: i, separator: separator, cells: cells}
			h.columns, h.isExport = columnsOf(cells)
			if score := h.score(lines, passed); score > bestScore && (!belowName || (score >= sureScore && !slices.Contains(h.columns, unknownColumn))) {
				best, bestScore = h, score
			}
		}
		passed++
	}
	return best, bestScore > 0
}

// score is zero for a line that may well be a test's name. above counts the lines with text before it.
func (h header) score(lines []string, above int) int {
	known, unknown, wordy := 0, 0, false
	for i, meaning := range h.columns {
		if meaning != unknownColumn {
			known++
		} else if words := len(strings.Fields(h.cells[i])); words > 0 {
			unknown, wordy = unknown+1, wordy || words > mostHeadingWords
		}
	}
	namesTests := slices.Contains(h.columns, nameColumn)
	below := lines[h.index+1:]
	next := slices.IndexFunc(below, func(line string) bool { return !isEmpty(line) })
	partedAlike := next >= 0 && strings.ContainsRune(below[next], h.separator)
	switch {
	case known == 0, known == 1 && wordy, !namesTests && (known+unknown == 1 || unknown > known):
		return 0
	case known+unknown == 1 && above > 1 && !isEmpty(lines[h.index-1]):
		return 0
	case unknown > 0 && !partedAlike && h.columns[0] != nameColumn:
		return 0
	case namesTests:
		return 2*known + 1
	}
	return 2 * known
}

func (l *List) readTable(lines []string, h header) {
	if len(h.cells) == 1 {
		l.readPlain(lines, h.index+1)
		return
	}
	if !l.checkHeader(h) {
		return
	}
	text := strings.Join(lines[h.index+1:], "\n")
	if h.isMarkdown = strings.HasPrefix(strings.TrimSpace(lines[h.index]), "|"); h.isMarkdown {
		text = strings.ReplaceAll(text, `\|`, escapedPipe)
	}
	reader := newReader(text, h.separator, true)
	for {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if err != nil { // With lazy quotes and any number of cells, only the end of the text is one.
			return
		}
		line, _ := reader.FieldPos(0)
		line += h.index + 1
		row := strings.TrimSpace(text[start:reader.InputOffset()])
		// A quote within a cell is text, but one that opens a cell and stays open would swallow the rows below.
		if _, err := newReader(row, h.separator, false).Read(); errors.Is(err, csv.ErrQuote) || (err != nil && strings.Contains(row, "\n")) {
			l.refuse(line, `A cell begins with a quote (") and does not end with one. Put the whole cell in quotes, and double each quote within it.`)
		} else if isComment(row) && h.columns[0] != nameColumn && len(cells) == len(h.cells) && !isEmpty(strings.Join(cells[1:], "")) && !slices.Equal(cells, h.cells) {
			l.refuse(line, "This row begins like a comment. Remove it if it is one, or else put its first cell in quotes.")
		} else if !isEmpty(row) && !isComment(row) && !slices.Equal(cells, h.cells) {
			l.readRow(line, h, cells)
		}
	}
}

// checkHeader reports whether the rows can be read, which they can beside an unknown column.
func (l *List) checkHeader(h header) bool {
	for i, meaning := range h.columns {
		heading := strings.TrimSpace(h.cells[i])
		if first := slices.Index(h.columns, meaning); meaning == unknownColumn && heading != "" {
			l.refuse(h.index+1, "The column %s is unknown. Remove it, or name it Test, File, Reason, Assignee or End date.", quote(heading))
		} else if meaning > unusedColumn && first < i {
			l.refuse(h.index+1, "The columns %s and %s mean the same. Keep one.", quote(strings.TrimSpace(h.cells[first])), quote(heading))
			h.columns[i] = unusedColumn
		}
	}
	if !slices.Contains(h.columns, nameColumn) {
		l.refuse(h.index+1, "No column holds the tests' names. Give that one the heading Test.")
		return false
	}
	return true
}

func (l *List) readRow(line int, h header, cells []string) {
	entry := Entry{Line: line}
	for i, cell := range cells {
		if h.isExport {
			cell = formulaGuard.ReplaceAllString(cell, "$1$2")
		} else if h.isMarkdown {
			cell = markdownEscapes.Replace(cell)
		}
		switch cell = strings.TrimSpace(cell); {
		case cell == "":
		case i >= len(h.cells) || strings.TrimSpace(h.cells[i]) == "":
			l.refuse(line, "%s is in a column with no heading. If it is part of the cell before it, put that cell in quotes.", quote(cell))
			return
		default:
			entry.set(h.columns[i], cell)
		}
	}
	if entry.Literal, entry.Name = entry.Name, unmarked(entry.Name); entry.Name == "" {
		l.refuse(line, "This row names no test.")
		return
	}
	l.keep(entry)
}
