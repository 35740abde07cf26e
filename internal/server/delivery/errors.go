// Package delivery is the vocabulary shared by the code that queues messages
// and the clients that send them. It imports none of them, so
// using it does not pull a service's client into a package.
//
// A sender's error is one of three kinds: permanent (see [Permanent]), a
// request to wait (see [RetryAfter]), or any other, which is worth retrying
// with backoff. No sender's error holds a secret.
package delivery

import (
	"errors"
	"time"
)

type permanentError struct{ error }

func (e permanentError) Unwrap() error { return e.error }

// Permanent marks a failure that sending the same message again cannot fix,
// such as refused credentials. It returns nil for nil.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return permanentError{err}
}

// IsPermanent reports whether err, or an error it wraps, came from [Permanent].
func IsPermanent(err error) bool {
	return errors.As(err, &permanentError{})
}

// Either returns the failure that decides what becomes of a message with several parts. One that is
// worth retrying wins, since the retry will meet a permanent one again.
func Either(first, second error) error {
	if first == nil || IsPermanent(first) && second != nil && !IsPermanent(second) {
		return second
	}
	return first
}

type waitError struct {
	error
	wait time.Duration
}

func (e waitError) Unwrap() error { return e.error }

// The bounds keep a wrong clock or header from causing a busy loop or from
// parking a message for good.
const (
	shortestWait = time.Second
	longestWait  = 6 * time.Hour
)

// RetryAfter marks a failure for which the service said how long to wait.
func RetryAfter(wait time.Duration, err error) error {
	return waitError{err, min(max(wait, shortestWait), longestWait)}
}

// Wait returns the delay that err carries, if it came from [RetryAfter].
func Wait(err error) (time.Duration, bool) {
	waiting, ok := errors.AsType[waitError](err)
	return waiting.wait, ok
}
