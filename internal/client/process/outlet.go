package process

import (
	"io"
	"os"
	"sync"
	"time"
)

// pipeSize holds what go test -json writes during a few pauses of [Paced]. It is no more, since Linux limits each user's total.
const pipeSize = 256 << 10

// outlet carries one of a command's streams to a writer. It takes the place of os/exec's own copying,
// whose pipe wakes this program for every write, even while it does not read.
type outlet struct {
	// inlet is the command's end.
	inlet *os.File
	ended chan struct{}
	mutex sync.Mutex
	// to is nil once the outlet is closed.
	to io.Writer
}

func openOutlet(to io.Writer) (*outlet, error) {
	from, inlet, err := blockingPipe()
	if err != nil {
		return nil, err
	}
	growPipe(from)
	o := &outlet{inlet: inlet, ended: make(chan struct{}), to: to}
	go func() {
		defer close(o.ended)
		defer from.Close()
		// The command learns of an error from the closed pipe. A file would bring its own, smaller buffer.
		_, _ = io.CopyBuffer(o, struct{ io.Reader }{from}, make([]byte, pipeSize))
	}()
	return o, nil
}

func (o *outlet) Write(text []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.to == nil {
		return 0, os.ErrClosed
	}
	return o.to.Write(text)
}

// awaitWrite returns once the write that is under way, if any, has ended.
func (o *outlet) awaitWrite() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
}

// close waits for the stream's end, at most until a deadline. Nothing is written afterwards.
func (o *outlet) close(deadline time.Time) {
	_ = o.inlet.Close()
	select {
	case <-o.ended:
	case <-time.After(time.Until(deadline)):
	}
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.to = nil
}

// outlets are those of one command.
type outlets []*outlet

// openOutlets replaces the streams of a command whose output is [Paced], unless they are files already.
func openOutlets(command *Command) (all outlets, err error) {
	if _, isPaced := command.Stdout.(*paced); !isPaced {
		return nil, nil
	}
	for _, stream := range []*io.Writer{&command.Stdout, &command.Stderr} {
		if _, isFile := (*stream).(*os.File); isFile || *stream == nil {
			continue
		}
		o, err := openOutlet(*stream)
		if err != nil {
			all.close(0)
			return nil, err
		}
		all, *stream = append(all, o), o.inlet
	}
	return all, nil
}

// close starts the grace once no write is under way. The next read empties the pipe, so a slow writer loses nothing of the command's.
func (all outlets) close(grace time.Duration) {
	for _, o := range all {
		o.awaitWrite()
	}
	deadline := time.Now().Add(grace)
	for _, o := range all {
		o.close(deadline)
	}
}
