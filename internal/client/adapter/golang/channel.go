package golang

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"flakeward/internal/client/adapter"
	"flakeward/internal/report/record"
)

const (
	answerTimeout = 10 * time.Second
	answerPause   = time.Millisecond
)

// channel is this side of the adapter protocol.
type channel struct {
	folder, session string
	files           []*os.File
	events          *bufio.Writer
	answers         *bufio.Reader
	unanswered      bool
	// joined is set when the session is that of an earlier go test.
	joined bool
}

// openChannel starts a session, or joins the one that is named.
func openChannel(folder, session string) (*channel, error) {
	name := "go-" + rand.Text()
	answers, err := os.Create(filepath.Join(folder, name+adapter.AnswersSuffix))
	if err != nil {
		return nil, err
	}
	events, err := os.Create(filepath.Join(folder, name+adapter.EventsSuffix))
	if err != nil {
		return nil, errors.Join(err, answers.Close())
	}
	c := &channel{
		folder: folder, session: cmp.Or(session, name), joined: session != "", files: []*os.File{events, answers},
		events: bufio.NewWriterSize(events, 64<<10), answers: bufio.NewReader(answers),
	}
	c.send(adapter.Event{Type: "start", Protocol: adapter.Protocol, Runner: record.Go, Session: session})
	return c, c.events.Flush()
}

// send keeps any error for the next flush.
func (c *channel) send(e adapter.Event) { _ = json.NewEncoder(c.events).Encode(e) }

func (c *channel) ask(key string, failure []adapter.Error) (answer adapter.Answer) {
	if c.unanswered {
		return answer
	}
	c.send(adapter.Event{Type: "ask", Key: key, Errors: failure})
	var line []byte
	for deadline := time.Now().Add(answerTimeout); c.events.Flush() == nil && time.Now().Before(deadline); time.Sleep(answerPause) {
		piece, err := c.answers.ReadBytes('\n')
		if line = append(line, piece...); err == nil && json.Unmarshal(line, &answer) == nil {
			return answer
		}
	}
	c.unanswered = true
	return adapter.Answer{}
}

// close fails if anything that was sent was lost.
func (c *channel) close() error {
	c.send(adapter.Event{Type: "end"})
	err := c.events.Flush()
	for _, file := range c.files {
		err = errors.Join(err, file.Close())
	}
	return err
}

// leaveTrace lets gotestsum's rerun of a failed test, which is another go test, find this session.
// Without a trace the rerun counts as a run of its own, and the failure stands.
func (c *channel) leaveTrace(pkg, test string) {
	_ = os.WriteFile(traceFile(c.folder, pkg, exactly(test)), []byte(c.session), 0o600)
}

// sessionRerunBy returns the session whose failed test the command runs again, if it is written as gotestsum does that.
func sessionRerunBy(c *command, folder string) string {
	for _, f := range c.flags {
		if f.words[0] == "-test.run="+f.value && len(c.packages) == 1 {
			session, _ := os.ReadFile(traceFile(folder, c.packages[0], f.value))
			return string(session)
		}
	}
	return ""
}

func traceFile(folder, pkg, pattern string) string {
	return filepath.Join(folder, fmt.Sprintf("go-%x.failed", sha256.Sum256([]byte(pkg+"\n"+pattern))))
}
