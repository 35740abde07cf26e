package adapter

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"flakeward/internal/core/verdict"
)

// The streams are read often after a question, since failures come in crowds, and seldom otherwise.
const (
	busyPause = time.Millisecond
	idlePause = 25 * time.Millisecond
)

// maxWaiting is how many bytes may wait to be parsed.
const maxWaiting = 1 << 20

// Options say how to take what adapters tell.
type Options struct {
	// Complete adds to a test what its runner cannot know, such as its prefix. File is still absolute.
	Complete func(*verdict.Result)
	// Describe hears a session's first description. What it returns replaces Complete for that session.
	Describe func(Description) func(*verdict.Result)
	// Answer is given a test whose last attempt is the failure in question.
	Answer func(verdict.Result) Answer
	// Selection, if not nil, holds the only tests to run.
	Selection []Selected
}

// Exchange listens to the adapters of one execution.
type Exchange struct {
	folder   string
	options  Options
	known    map[string]bool
	streams  []*stream
	sessions map[string]*session
	order    []*session
	// waiting holds lines that are read but not parsed, which would take processor time from the runner.
	waiting      []line
	waitingBytes int
	asked        bool
	stop         chan struct{}
	stopped      chan struct{}
}

// stream is one process's file of events.
type stream struct {
	name    string
	file    *os.File
	lines   *bufio.Reader
	partial []byte
	session *session
}

// line is one event, as its stream had it.
type line struct {
	from *stream
	text []byte
}

// Listen starts an exchange in a new folder under scratch.
func Listen(scratch string, options Options) (*Exchange, error) {
	folder, err := os.MkdirTemp(scratch, "adapters-")
	if err != nil {
		return nil, err
	}
	if options.Selection != nil {
		selection, err := json.Marshal(options.Selection)
		if err != nil {
			return nil, err
		}
		if err := os.WriteFile(filepath.Join(folder, SelectionFile), selection, 0o600); err != nil {
			return nil, err
		}
	}
	x := &Exchange{
		folder: folder, options: options, known: map[string]bool{}, sessions: map[string]*session{},
		stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	go x.listen()
	return x, nil
}

// Folder returns the value of [Variable].
func (x *Exchange) Folder() string { return x.folder }

// Close ends the exchange, once the command has ended, and returns all that was told.
func (x *Exchange) Close() *Account {
	close(x.stop)
	<-x.stopped
	x.poll()
	x.takeWaiting()
	for _, s := range x.streams {
		_ = s.file.Close()
	}
	_ = os.RemoveAll(x.folder)
	return accountOf(x.order)
}

func (x *Exchange) listen() {
	defer close(x.stopped)
	for pause := idlePause; ; pause = min(pause*2, idlePause) {
		if x.poll(); x.asked {
			pause, x.asked = busyPause, false
		}
		select {
		case <-x.stop:
			return
		case <-time.After(pause):
		}
	}
}

func (x *Exchange) poll() {
	x.openNew()
	for _, s := range x.streams {
		x.read(s)
	}
}

func (x *Exchange) openNew() {
	entries, err := os.ReadDir(x.folder)
	if err != nil {
		x.sessionNamed("").lose(err)
	}
	for _, entry := range entries {
		name, isStream := strings.CutSuffix(entry.Name(), EventsSuffix)
		if !isStream || x.known[name] {
			continue
		}
		x.known[name] = true
		file, err := os.Open(filepath.Join(x.folder, entry.Name()))
		if err != nil {
			x.sessionNamed(name).lose(err)
			continue
		}
		x.streams = append(x.streams, &stream{name: name, file: file, lines: bufio.NewReader(file)})
	}
}

// read takes the whole lines that have arrived. Half a line at the end means a crash, which the missing end shows.
func (x *Exchange) read(s *stream) {
	for {
		piece, err := s.lines.ReadSlice('\n')
		s.partial = append(s.partial, piece...)
		switch {
		case err == nil:
			x.hold(line{from: s, text: s.partial})
			s.partial = nil
		case errors.Is(err, io.EOF):
			return
		case !errors.Is(err, bufio.ErrBufferFull):
			x.sessionNamed(s.name).lose(err)
			return
		}
	}
}

// hold keeps a line until a question comes, or a description, on which run acts at once.
func (x *Exchange) hold(l line) {
	x.waiting, x.waitingBytes = append(x.waiting, l), x.waitingBytes+len(l.text)
	if x.waitingBytes > maxWaiting || bytes.Contains(l.text, []byte(`"ask"`)) || bytes.Contains(l.text, []byte(`"describe"`)) {
		x.takeWaiting()
	}
}

func (x *Exchange) takeWaiting() {
	for _, l := range x.waiting {
		x.take(l.from, l.text)
	}
	x.waiting, x.waitingBytes = nil, 0
}

func (x *Exchange) take(s *stream, text []byte) {
	var e Event
	err := json.Unmarshal(text, &e)
	if s.session == nil {
		x.start(s, e)
	}
	switch {
	case err != nil:
		s.session.lose(err)
	case e.Type == "ask":
		x.asked = true
		x.answer(s, s.session.ask(e))
	case e.Type == "end":
		s.session.ended = s.session.ended || s.session == x.sessions[s.name]
	default:
		s.session.note(s.name, e)
	}
}

func (x *Exchange) start(s *stream, e Event) {
	if e.Session != "" {
		s.session = x.sessionNamed(e.Session)
	} else {
		s.session = x.sessionNamed(s.name)
	}
	if s.session.runner == "" {
		s.session.runner = e.Runner
	}
	if e.Type != "start" || e.Protocol != Protocol {
		s.session.lose(fmt.Errorf("it does not speak protocol %d", Protocol))
	}
}

func (x *Exchange) sessionNamed(name string) *session {
	if x.sessions[name] == nil {
		x.sessions[name] = newSession(x.options)
		x.order = append(x.order, x.sessions[name])
	}
	return x.sessions[name]
}

// answer ignores errors, since an adapter takes silence for a no.
func (x *Exchange) answer(s *stream, answer Answer) {
	file, err := os.OpenFile(filepath.Join(x.folder, s.name+AnswersSuffix), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return
	}
	defer file.Close()
	_ = json.NewEncoder(file).Encode(answer)
}
