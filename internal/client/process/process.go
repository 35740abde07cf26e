// Package process runs the user's commands, and passes on the signals that would otherwise end only this program.
package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// signalBase is what a shell adds to a signal's number to make an exit code.
const signalBase = 128

// pipeGrace is how long output is still read after a command has ended, since a daemon that it left may hold the pipe.
const pipeGrace = 5 * time.Second

// ErrInterrupted is returned instead of starting a command after a signal.
var ErrInterrupted = errors.New("interrupted")

// Command is a program with its arguments. No shell is involved.
type Command struct {
	Args, Env      []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Exit is how a command ended.
type Exit struct {
	// Code is what a shell would report, so 128 plus its number for a signal.
	Code int
	// Signal names the signal that ended the command, if one did.
	Signal string
}

// Supervisor runs commands one at a time. Until it is closed, signals do not end this program.
type Supervisor struct {
	terminal bool
	signals  chan os.Signal
	received syscall.Signal
}

// Supervise starts catching signals. Terminal says whether this program is attached to one.
func Supervise(terminal bool) *Supervisor {
	s := &Supervisor{terminal: terminal, signals: make(chan os.Signal, 4)}
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		// Under nohup a hang-up must stay ignored.
		if sig != syscall.SIGHUP || !signal.Ignored(sig) {
			signal.Notify(s.signals, sig)
		}
	}
	return s
}

// Close stops catching signals.
func (s *Supervisor) Close() { signal.Stop(s.signals) }

// Interruption returns the exit code that stands for the signal received, or 0 if none was.
func (s *Supervisor) Interruption() int {
	select {
	case sig := <-s.signals:
		s.received, _ = sig.(syscall.Signal)
	default:
	}
	if s.received == 0 {
		return 0
	}
	return signalBase + int(s.received)
}

// Run waits for a command to end. It fails only if the command could not be started.
func (s *Supervisor) Run(command Command) (Exit, error) {
	if s.Interruption() != 0 {
		return Exit{}, ErrInterrupted
	}
	outlets, err := openOutlets(&command)
	if err != nil {
		return Exit{}, fmt.Errorf("the command could not be started: %w", err)
	}
	cmd := exec.Command(command.Args[0], command.Args[1:]...) //nolint:noctx // Only a signal stops the user's tests.
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = command.Env, command.Stdin, command.Stdout, command.Stderr
	cmd.WaitDelay = pipeGrace
	s.prepare(cmd)
	if err := cmd.Start(); err != nil {
		outlets.close(0)
		return Exit{}, fmt.Errorf("the command could not be started: %w", err)
	}
	done := make(chan error)
	go func() {
		err := cmd.Wait()
		outlets.close(pipeGrace)
		done <- err
	}()
	for {
		select {
		case sig := <-s.signals:
			s.received, _ = sig.(syscall.Signal)
			s.forward(cmd.Process, s.received)
		case err := <-done:
			if cmd.ProcessState == nil {
				return Exit{}, err
			}
			return exitOf(cmd.ProcessState), nil
		}
	}
}

func exitOf(state *os.ProcessState) Exit {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return Exit{Code: signalBase + int(status.Signal()), Signal: status.Signal().String()}
	}
	return Exit{Code: state.ExitCode()}
}
