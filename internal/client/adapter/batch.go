package adapter

import (
	"errors"
	"slices"
	"strconv"

	"flakeward/internal/core/verdict"
)

// Batch holds the fields with which one event tells of many tests. Each one's key is the event's Key and its number.
type Batch struct {
	First  int      `json:"first,omitempty"`
	Titles []string `json:"titles,omitempty"`
	// Titled names the event's fields to which each test adds its title.
	Titled []string `json:"titled,omitempty"`

	Numbers      []int     `json:"numbers,omitempty"`
	Microseconds []float64 `json:"microseconds,omitempty"`
}

// noteTests takes a "tests" event as a "test" event for each title.
func (s *session) noteTests(stream string, e Event) {
	for i, title := range e.Titles {
		titled := func(field, start string) string {
			if slices.Contains(e.Titled, field) {
				return start + title
			}
			return start
		}
		one := Event{
			Type: "test", Key: e.Key + strconv.Itoa(e.First+i), File: e.File, Suites: slices.Clone(e.Suites),
			ID: titled("id", e.ID), Class: titled("class", e.Class), Name: titled("name", e.Name),
		}
		if last := len(one.Suites) - 1; last >= 0 {
			one.Suites[last] = titled("suites", one.Suites[last])
		}
		s.note(stream, one)
	}
}

// notePasses takes a "passes" event as a passed attempt for each number.
func (s *session) notePasses(stream string, e Event) {
	if len(e.Numbers) != len(e.Microseconds) {
		s.lose(errors.New("its passes and their durations differ in number"))
		return
	}
	for i, number := range e.Numbers {
		s.note(stream, Event{Type: "attempt", Key: e.Key + strconv.Itoa(number), Status: verdict.StatusPassed, DurationMS: e.Microseconds[i] / 1000})
	}
}
