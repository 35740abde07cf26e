package golang

import (
	"bytes"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"flakeward/internal/client/process"
	"flakeward/internal/core/verdict"
	"flakeward/internal/report/gotest"
)

// line is one line of go's output, with what it is about.
type line struct {
	raw   []byte
	event gotest.Event
	test  *testRun
}

// execution follows one start of go test -json.
type execution struct {
	show func(line)
	// onPass takes each package in which nothing failed, as soon as it ends.
	onPass func(*packageRun)
	// left holds the other packages, in the order of their start.
	left     []*packageRun
	packages map[string]*packageRun
	builds   map[string]*gotest.Transcript
	errors   []verdict.Error
	exit     process.Exit
	parser   gotest.Parser
}

var (
	// complaint is a line in which go gives a reason to fail that belongs to no package.
	complaint = regexp.MustCompile(`^(?:go: |error: |FAIL\s)`)
	remark    = regexp.MustCompile(`^go: (?:downloading|finding|found|added|upgraded|downgraded|removed|switching|warning:) `)
)

// execute waits for go test. It fails only if that could not be started.
func (s *session) execute(args []string, x *execution) error {
	x.packages, x.builds = map[string]*packageRun{}, map[string]*gotest.Transcript{}
	var complaints []string
	stdout := &lineWriter{take: x.take, drained: s.display.flush}
	stderr := &lineWriter{take: func(text []byte) {
		if complaint.Match(text) && !remark.Match(text) {
			complaints = append(complaints, string(text))
		}
	}}
	var err error
	x.exit, err = s.supervisor.Run(process.Command{
		Args: slices.Concat([]string{s.program}, args), Stdin: os.Stdin,
		Stdout: process.Paced(stdout), Stderr: io.MultiWriter(stderr, os.Stderr),
	})
	stdout.close()
	stderr.close()
	if x.exit.Code != 0 && len(complaints) > 0 {
		x.errors = append(x.errors, verdict.Error{Message: strings.Join(complaints, "")})
	}
	return err
}

func (x *execution) take(text []byte) {
	l := line{raw: text, event: x.parser.Parse(text)}
	switch e := l.event; {
	case e.Action == "" && complaint.Match(text):
		x.errors = append(x.errors, verdict.Error{Message: string(text)})
	case e.Action == "build-output":
		if x.builds[e.ImportPath] == nil {
			x.builds[e.ImportPath] = &gotest.Transcript{}
		}
		x.builds[e.ImportPath].Add(e)
	case e.Action == "build-fail":
		x.errors = append(x.errors, verdict.Error{Message: "Build failed: " + e.ImportPath + "\n" + x.builds[e.ImportPath].String()})
	case e.Package != "":
		l.test = x.follow(e)
	}
	x.show(l)
}

func (x *execution) follow(e gotest.Event) *testRun {
	p := x.packages[e.Package]
	if p == nil {
		p = newPackageRun(e.Package)
		x.packages[e.Package], x.left = p, append(x.left, p)
	}
	t := p.take(e)
	if e.Test == "" && ends(e) && p.passed() && !p.hasFailedTest() && x.onPass != nil {
		p.closeTests()
		x.onPass(p)
		x.left = slices.DeleteFunc(x.left, func(other *packageRun) bool { return other == p })
		// Only the fact that it ran is needed from here on.
		x.packages[e.Package] = newPackageRun(e.Package)
	}
	return t
}

// lineWriter hands on whole lines, which are valid only during the call.
type lineWriter struct {
	take func([]byte)
	// drained, if set, is called when no more lines are waiting.
	drained func()
	partial []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if w.partial = append(w.partial, piece...); piece[len(piece)-1] == '\n' {
			w.take(w.partial)
			w.partial = w.partial[:0]
		}
	}
	if w.drained != nil {
		w.drained()
	}
	return len(p), nil
}

func (w *lineWriter) close() {
	if len(w.partial) > 0 {
		_, _ = w.Write([]byte("\n"))
	}
}
