package runner

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"flakeward/internal/core/verdict"
	"flakeward/internal/report/record"
)

// Output keeps what runners print about their run but leave out of their reports. The zero value is ready to use.
type Output struct {
	mutex     sync.Mutex
	complaint string
	// cutShort and ranAll hold the runners that said so.
	cutShort, ranAll []string
	// ctestLeft is how many of CTest's tests had not ended at its last line of progress.
	ctestLeft     int
	ctestSeen     bool
	phpunitCounts map[string]int
}

// remark is a line that matters. Its hint is looked for first, since most lines are a test's own.
type remark struct {
	hint    string
	pattern *regexp.Regexp
	note    func(o *Output, match []string)
}

var remarks = []remark{
	{"Jest: ", regexp.MustCompile(`Jest: Got error running globalTeardown`), complain},
	{"threshold", regexp.MustCompile(`coverage threshold for \w+ \([\d.]+%\) not met|Coverage for \w+ \([\d.]+%\) does not meet .{0,80}threshold`), complain},
	{"Vitest caught", regexp.MustCompile(`Vitest caught \d+ unhandled errors?`), complain},
	{"error during close", regexp.MustCompile(`^\W*error during close`), complain},
	{"Startup Error", regexp.MustCompile(`⎯ Startup Error ⎯`), complain},
	{"Required test coverage", regexp.MustCompile(`^FAIL Required test coverage of [\d.]+% not reached`), complain},
	{"post-test", regexp.MustCompile(`^Problem executing post-test command\(s\)`), complain},

	{"stopping after", regexp.MustCompile(`! (?:xdist.* )?stopping after \d+ failures !`), saysCutShort(record.Pytest)},
	{"not run due to", regexp.MustCompile(`^warning: \d+/\d+ tests? w\w+ not run due to`), saysCutShort(record.Nextest)},
	{"Summary [", regexp.MustCompile(`^\s*Summary \[.*\] \d+ tests? run:`), saysRanAll(record.Nextest)},
	{"SKIPPED", regexp.MustCompile(`^\[INFO\] .* SKIPPED$`), saysCutShort(mavenReactor)},
	{"Reactor Summary", regexp.MustCompile(`^\[INFO\] Reactor Summary`), saysRanAll(mavenReactor)},
	{" Test ", regexp.MustCompile(`^ *(\d+)/(\d+) Test +#\d+: `), (*Output).noteCTestProgress},
	{"% tests passed", regexp.MustCompile(`^\d+% tests passed, \d+ tests failed out of`), (*Output).noteCTestEnd},

	{"Assertions: ", regexp.MustCompile(`^Tests: \d+, Assertions: \d+.*\.`), (*Output).notePHPUnitCounts},
	// Some releases count PHPUnit's own warnings with the tests', and name them only in this heading.
	{"PHPUnit ", regexp.MustCompile(`^(?:There w\w+|\d+ tests? triggered) \d+ PHPUnit (?:test runner )?warnings?:`), func(o *Output, _ []string) {
		o.notePHPUnitCounts([]string{"PHPUnit Warnings: 1"})
	}},
}

func complain(o *Output, match []string) {
	if o.complaint == "" {
		o.complaint = strings.Trim(match[0], " ⎯")
	}
}

func saysCutShort(runner string) func(*Output, []string) {
	return func(o *Output, _ []string) { o.cutShort = append(o.cutShort, runner) }
}

func saysRanAll(runner string) func(*Output, []string) {
	return func(o *Output, _ []string) { o.ranAll = append(o.ranAll, runner) }
}

func (o *Output) noteCTestProgress(match []string) {
	ended, _ := strconv.Atoi(match[1])
	planned, _ := strconv.Atoi(match[2])
	o.ctestLeft, o.ctestSeen = planned-ended, true
}

func (o *Output) noteCTestEnd([]string) {
	switch {
	case o.ctestLeft > 0:
		o.cutShort = append(o.cutShort, record.CTest)
	case o.ctestSeen:
		o.ranAll = append(o.ranAll, record.CTest)
	}
	o.ctestLeft, o.ctestSeen = 0, false
}

func (o *Output) notePHPUnitCounts(match []string) {
	if o.phpunitCounts == nil {
		o.phpunitCounts = map[string]int{}
	}
	for part := range strings.SplitSeq(strings.TrimSuffix(match[0], "."), ", ") {
		label, number, _ := strings.Cut(part, ": ")
		count, _ := strconv.Atoi(number)
		o.phpunitCounts[label] += count
	}
}

// Errors returns the first error outside a test for which a runner exits just as for a failed test.
func (o *Output) Errors() []verdict.Error {
	if o.complaint == "" {
		return nil
	}
	return []verdict.Error{{Message: o.complaint}}
}

// Caveats returns one for each runner that said that it gave up, whatever made it.
func (o *Output) Caveats() (caveats []Caveat) {
	for _, runner := range o.cutShort {
		caveat := stopsEarly("", 1, "as the output of "+runner+" shows")[0]
		// pytest says so even when the failed test was its last.
		caveat.Stopped = runner != record.Pytest
		caveats = append(caveats, caveat)
	}
	return caveats
}

// RanAll reports whether the runner said that it ran every test that it had planned.
func (o *Output) RanAll(runner string) bool {
	return slices.Contains(o.ranAll, runner) && !slices.Contains(o.cutShort, runner)
}

// PHPUnitCounts returns the numbers in PHPUnit's summaries by their labels, or nil if it printed none.
func (o *Output) PHPUnitCounts() map[string]int { return o.phpunitCounts }

// Listener returns a writer for one of the command's streams. Read the output only once the command has ended.
func (o *Output) Listener() io.Writer { return &listener{output: o} }

// longestRemark bounds what is kept of a line.
const longestRemark = 1000

type listener struct {
	output *Output
	line   []byte
}

func (l *listener) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		l.line = append(l.line, piece[:min(len(piece), longestRemark-len(l.line))]...)
		if piece[len(piece)-1] == '\n' {
			// An event of go test -json holds only what a test printed, and they come by the thousand.
			if !bytes.HasPrefix(l.line, []byte(`{"Time":"`)) {
				l.output.read(string(l.line))
			}
			l.line = l.line[:0]
		}
	}
	return len(p), nil
}

func (o *Output) read(line string) {
	if strings.Contains(line, "\x1b") {
		line = verdict.StripColours(line)
	}
	for _, r := range remarks {
		if !strings.Contains(line, r.hint) {
			continue
		}
		if match := r.pattern.FindStringSubmatch(strings.TrimRight(line, " \r\n")); match != nil {
			o.mutex.Lock()
			r.note(o, match)
			o.mutex.Unlock()
		}
	}
}
