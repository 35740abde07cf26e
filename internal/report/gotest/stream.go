// Package gotest reads the Events of go test -json, from a file or while the tests run.
package gotest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"flakeward/internal/core/verdict"
	"flakeward/internal/report/record"
)

// maxLine is far above the longest event, as the go command splits long output.
const maxLine = 16 << 20

// Stream reads events as they are written to it. It is not safe for concurrent use.
type Stream struct {
	outputs  record.Outputs
	echo     io.Writer
	limit    record.Limit
	partial  []byte
	parser   Parser
	seen     bool
	report   record.Report
	indexes  map[string]int
	packages map[string]*packageRun
	builds   map[string]*Transcript
	running  int
	// retried holds the results whose last pass came from a rerun of failed tests.
	retried map[int]bool
}

// NewStream returns a stream that writes the tests' plain output, and any line that is no event, to echo.
func NewStream(echo io.Writer, limit record.Limit) *Stream {
	return &Stream{
		echo:     cmp.Or(echo, io.Discard),
		limit:    limit,
		report:   record.Report{Format: record.GoTestJSON, Runner: record.Go},
		indexes:  map[string]int{},
		packages: map[string]*packageRun{},
		builds:   map[string]*Transcript{},
		retried:  map[int]bool{},
	}
}

// Read reads a whole stream.
func Read(r io.Reader, limit record.Limit) (*record.Report, error) {
	stream := NewStream(nil, limit)
	if _, err := io.Copy(stream, r); err != nil {
		return nil, err
	}
	if last := bytes.TrimSpace(stream.partial); bytes.HasPrefix(last, []byte("{")) && !json.Valid(last) {
		return nil, record.ErrTruncated
	}
	return stream.Report()
}

// Write takes any piece of the stream. It fails only past the limit on results.
func (s *Stream) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		s.partial = append(s.partial, piece...)
		if piece[len(piece)-1] == '\n' || len(s.partial) > maxLine {
			s.flush()
		}
	}
	return len(p), s.limit.Check(max(len(s.report.Results), s.running, len(s.packages), len(s.builds), len(s.report.Errors)))
}

// Seen reports whether any event has arrived.
func (s *Stream) Seen() bool { return s.seen }

// Report ends the stream. A package that has not finished is an error outside any test.
func (s *Stream) Report() (*record.Report, error) {
	s.flush()
	for _, name := range slices.Sorted(maps.Keys(s.packages)) {
		s.endPackage(Event{Package: name})
	}
	for i, result := range s.report.Results {
		if result.Outcome() == verdict.Flaky && !s.retried[i] {
			s.report.Repeated = append(s.report.Repeated, i)
		}
	}
	s.report.Inherited = Inherited(s.report.Results)
	if err := s.limit.Check(len(s.report.Results)); err != nil {
		return nil, err
	}
	return &s.report, nil
}

var (
	// Before Go 1.24 a failed build was told in plain text.
	failedBuild  = regexp.MustCompile(`^FAIL\s+\S+ \[(?:build|setup) failed\]`)
	damagedEvent = regexp.MustCompile(`"Action":\s*"(?:fail|build-fail)"`)
)

func (s *Stream) flush() {
	line := s.partial
	s.partial = s.partial[:0]
	switch e := s.parser.Parse(bytes.TrimPrefix(line, []byte("\ufeff"))); {
	case e.Action != "":
		s.seen = true
		s.handle(e)
		line = []byte(e.Output)
	case failedBuild.Match(line):
		s.fail(string(line), "")
	case damagedEvent.Match(line):
		s.fail("A failure's event could not be read", string(line))
	}
	if len(line) > 0 {
		_, _ = s.echo.Write(line) // A closed terminal must not lose the results.
	}
}

func (s *Stream) handle(e Event) {
	switch {
	case e.Action == "build-output":
		if s.builds[e.ImportPath] == nil {
			s.builds[e.ImportPath] = &Transcript{}
		}
		s.builds[e.ImportPath].Add(e)
	case e.Action == "build-fail":
		s.fail("Build failed: "+e.ImportPath+"\n"+s.builds[e.ImportPath].String(), "")
	case strings.TrimSpace(e.Test) != "":
		s.handleTest(e)
	case e.Action == "output":
		s.packageOf(e).output.Add(e)
	case e.Action == "start":
		if s.packages[e.Package] != nil {
			s.endPackage(Event{Package: e.Package})
		}
		s.packageOf(e)
	case e.Action == "pass", e.Action == "fail", e.Action == "skip":
		s.endPackage(e)
	}
}

func (s *Stream) fail(message, stack string) {
	s.report.Errors = append(s.report.Errors, record.NewError(message, stack))
}
