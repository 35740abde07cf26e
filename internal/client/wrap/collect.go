package wrap

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"flakeward/internal/client/process"
	"flakeward/internal/client/runner"
	"flakeward/internal/report"
	"flakeward/internal/report/record"
)

var errNoReport = errors.New("the command left no report: no adapter found its test runner, so name its report files with --report. " +
	"A script also loses the adapter if it replaces NODE_OPTIONS, PYTHONPATH or the like, instead of adding to it")

// maxUnread is how much output may wait to be searched for Go's events, which would take processor time from the runner.
const maxUnread = 2 << 20

// sources are the places where one execution's results may turn up.
type sources struct {
	patterns []string
	// first is set for the user's own command, which must write to every pattern. A rerun may write to any.
	first bool
	// optional is set when the command need not write any.
	optional bool
	before   snapshot
	handoff  handoffFolder
	// stream reads go test -json from the command's output. It is nil when that is not looked at.
	stream *report.GoStream
	// unread holds what stream has yet to read. It is nil when stream must keep up, to show the output.
	unread         *bufio.Writer
	output         runner.Output
	stdout, stderr io.Writer
}

// watch prepares for a command that writes the given report, or else the user's.
func (s *Session) watch(ownReport string, first bool) (*sources, error) {
	folder, err := newHandoffFolder(s.scratch)
	if err != nil {
		return nil, err
	}
	found := &sources{patterns: s.options.Reports, first: first, handoff: folder, stdout: s.options.Stdout, stderr: s.options.Stderr}
	switch {
	case ownReport != "":
		found.patterns = []string{ownReport}
		_ = os.Remove(ownReport)
	case len(found.patterns) > 0:
	case s.options.Runner == record.Go:
		found.stream = report.NewGoStream(s.options.Stdout)
		found.stdout = found.stream
	case s.options.Runner == "":
		found.stream = report.NewGoStream(nil)
		found.unread = bufio.NewWriterSize(found.stream, maxUnread)
		found.stdout = io.MultiWriter(s.options.Stdout, found.unread)
	}
	found.overhear(s.options)
	if found.stream != nil {
		found.stdout = process.Paced(found.stdout)
	}
	found.before, err = takeSnapshot(found.patterns)
	return found, err
}

// overhear reads the streams on which runners say what their reports leave out. On a terminal a pipe
// costs them their colours, so there it reads only those without which a real failure could pass.
func (from *sources) overhear(o Options) {
	if o.Survey.Starts(record.PHPUnit) || (!o.Terminal && o.mayBe(record.Pytest)) {
		from.stdout = io.MultiWriter(from.output.Listener(), from.stdout)
	}
	if o.Survey.Starts(record.Jest, record.Vitest) || (!o.Terminal && o.Survey.Starts(record.CTest, record.Nextest)) {
		from.stderr = io.MultiWriter(from.output.Listener(), from.stderr)
	}
}

// collect reads the command's reports, and puts the prefix first in every name.
func (s *Session) collect(from *sources, execution *Execution) ([]*report.Report, error) {
	reports, handoff, err := from.handoff.runs(s.options, execution.account)
	if err != nil {
		return nil, err
	}
	execution.Handoff = handoff
	execution.files, err = s.written(from)
	if handoff != nil && s.options.isPlaywright() {
		return reports, nil
	}
	if err != nil {
		return nil, err
	}
	others, err := from.read(execution.files)
	if err != nil {
		return nil, err
	}
	for i, file := range execution.files {
		if !slices.ContainsFunc(others[i].Results, record.EverFailed) {
			execution.PassedReports = append(execution.PassedReports, file)
		}
	}
	if handoff != nil {
		others = slices.DeleteFunc(others, func(r *report.Report) bool { return r.Runner == record.Playwright })
	}
	s.addPrefixes(others)
	if reports = append(reports, others...); len(reports) == 0 {
		return nil, nil
	}
	last := reports[len(reports)-1]
	if execution.Exit.Code != 0 {
		last.Errors = append(last.Errors, from.output.Errors()...)
	}
	if handoff == nil {
		err = from.handoff.addRunStatus(playwrightsOr(last, reports))
	}
	return reports, err
}

func playwrightsOr(other *report.Report, reports []*report.Report) *report.Report {
	if i := slices.IndexFunc(reports, func(r *report.Report) bool { return r.Runner == record.Playwright }); i >= 0 {
		return reports[i]
	}
	return other
}

func (from *sources) read(files []string) (reports []*report.Report, err error) {
	for _, file := range files {
		r, err := report.ReadFile(file)
		if err != nil {
			return nil, err
		}
		reports = append(reports, r)
	}
	if from.stream == nil {
		return reports, nil
	}
	if from.unread != nil {
		_ = from.unread.Flush() // Report has the same error.
	}
	r, err := from.stream.Report()
	if !from.stream.Seen() {
		return reports, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the output of go test: %w", err)
	}
	return append(reports, r), nil
}

// written returns the files that the command wrote.
func (s *Session) written(from *sources) (files []string, err error) {
	var problems []error
	for _, pattern := range from.patterns {
		fresh, stale, err := from.before.changes(pattern)
		switch {
		case err != nil:
			problems = append(problems, err)
		case len(fresh)+len(stale) == 0:
			problems = append(problems, fmt.Errorf("%s: the report is missing; the command wrote no such file", pattern))
		case len(fresh) == 0:
			problems = append(problems, fmt.Errorf("%s: the report is stale; it was there before the command, which did not write it", some(stale)))
		case len(stale) > 0 && from.first:
			s.options.Warn("ignoring stale reports that the command did not write: %s", some(stale))
		}
		files = append(files, fresh...)
	}
	if from.optional || (!from.first && len(files) > 0) {
		problems = nil
	}
	return distinct(files), errors.Join(problems...)
}

// some lists the first few of many names.
func some(names []string) string {
	const shown = 3
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}
