package golang

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"flakeward/internal/client/adapter"
	"flakeward/internal/client/process"
	"flakeward/internal/core/verdict"
	"flakeward/internal/report/record"
)

// session is one go test of the user's, with the further ones that it takes to account for it.
type session struct {
	program    string
	command    *command
	channel    *channel
	display    *display
	supervisor *process.Supervisor
	module     goPackage
	listed     []goPackage
	found      map[string]goPackage
	// selection is not nil in one of Flakeward's reruns.
	selection []adapter.Selected
	// code is the exit code of the last go test that failed. It stands only if the session is red.
	code int
	// red is set once anything has failed that was not excused.
	red bool
}

// test carries out a go test, and returns the code that it would have had if the excused tests had passed.
func test(program string, c *command, folder string) (int, error) {
	plain := slices.Concat([]string{program}, c.original)
	selection, err := readSelection(folder)
	switch {
	case err != nil, c.runsNoTests():
		return become(plain)
	case c.cannotBeFollowed() && selection != nil:
		return 0, nil
	case c.goesOnAfterTests():
		return runUnfollowed(plain, folder)
	case c.cannotBeFollowed():
		return become(plain)
	}
	channel, err := openChannel(folder, sessionRerunBy(c, folder))
	if err != nil {
		return become(plain)
	}
	// A first collection at 4 MB would take a processor from the tests of even a small package.
	debug.SetGCPercent(200)
	s := &session{
		program: program, command: c, channel: channel, selection: selection, module: moduleAround(c.folder),
		display: newDisplay(c, os.Stdout, os.Stderr), supervisor: process.Supervise(true),
	}
	defer s.supervisor.Close()
	if selection == nil {
		s.runAll()
	} else {
		s.runSelected()
	}
	return s.close(), nil
}

func readSelection(folder string) (selection []adapter.Selected, err error) {
	text, err := os.ReadFile(filepath.Join(folder, adapter.SelectionFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return selection, errors.Join(err, json.Unmarshal(text, &selection))
}

func (s *session) close() int {
	if s.supervisor.Interruption() != 0 {
		s.unrun("go test was interrupted")
	}
	if err := s.channel.close(); err == nil && !s.red {
		return 0
	}
	if s.code == 1 && !s.display.local {
		s.display.say("FAIL")
	}
	return s.code
}

// runAll runs the user's command. Under -failfast go starts no package after a failure, so the rest are run afterwards.
func (s *session) runAll() {
	started := s.run(s.command, s.command.packages)
	if s.code == 0 || !s.command.has("failfast") {
		return
	}
	packages, err := s.list()
	if err != nil {
		s.fail(verdict.Error{Message: err.Error()})
	}
	var waiting []string
	for _, p := range packages {
		waiting = append(waiting, p.name)
	}
	for !s.red {
		if waiting = slices.DeleteFunc(waiting, func(name string) bool { return started[name] != nil }); len(waiting) == 0 {
			return
		}
		c, done := s.profileAside(s.command)
		started = s.run(c, waiting)
		if err := done(true); err != nil || len(started) == 0 {
			s.fail(verdict.Error{Message: fmt.Sprintf("The packages that -failfast left out could not be run\n%v", err)})
		}
	}
	s.unrun("go test stopped at its first failure, because of -failfast")
}

// runSelected runs whole top-level tests, because a subtest may need whatever came before it.
func (s *session) runSelected() {
	wanted := map[string][]string{}
	for _, selected := range s.selection {
		if top, _, _ := strings.Cut(selected.ID, "/"); selected.Runner == record.Go && !slices.Contains(wanted[selected.File], top) {
			wanted[selected.File] = append(wanted[selected.File], top)
		}
	}
	if len(wanted) == 0 {
		return
	}
	packages, err := s.list()
	if err != nil {
		s.code = 1
		s.fail(verdict.Error{Message: err.Error()})
	}
	c := s.command.withoutFiles().with("-count=1", "-failfast=false", "-coverprofile=", "-coverpkg=", "-cover=false")
	for _, p := range packages {
		var tests []string
		for folder, names := range wanted {
			if sameFile(folder, p.folder) {
				tests = append(tests, names...)
			}
		}
		if pattern := runPattern(tests, c.value("run")); pattern != "" {
			s.run(c.with("-run="+pattern), c.operands(p.name))
		}
	}
}

// run starts go test once in the user's sight, accounts for all that it did, and returns the packages that it started.
func (s *session) run(c *command, packages []string) map[string]*packageRun {
	x := &execution{show: s.display.show, onPass: func(p *packageRun) { s.reportPassed(c, p) }}
	err := s.execute(c.args(packages), x)
	s.display.finish()
	if err != nil {
		x.exit.Code, x.errors = exitNotFound, []verdict.Error{{Message: "go test could not be started\n" + err.Error()}}
	}
	if x.exit.Code != 0 {
		s.code = x.exit.Code
	}
	explained := len(x.errors) > 0 || x.exit.Code == 1 && slices.ContainsFunc(x.left, func(p *packageRun) bool { return !p.passed() })
	if x.exit.Code != 0 && !explained {
		s.fail(verdict.Error{Message: fmt.Sprintf("go test exited with code %d", x.exit.Code)})
	}
	s.fail(x.errors...)
	for _, p := range x.left {
		if p.last.FailedBuild == "" || len(x.errors) == 0 {
			s.newLedger(c, p).settle()
		}
	}
	return x.packages
}

func (s *session) fail(errors ...verdict.Error) {
	for _, e := range errors {
		s.red = true
		s.channel.send(adapter.Event{Type: "error", Message: e.Message, Stack: e.Stack})
	}
}

func (s *session) unrun(message string) {
	s.red = true
	s.channel.send(adapter.Event{Type: "unrun", Message: message})
}
