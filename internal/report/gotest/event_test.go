package gotest

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
)

const eventStart = `{"Time":"2026-01-02T03:04:05.6Z","Action":`

var routineEvents = []string{
	eventStart + `"run","Package":"shop","Test":"TestCart"}`,
	eventStart + `"output","Package":"shop","Test":"TestCart","Output":"=== RUN   TestCart\n","OutputType":"frame"}`,
	eventStart + `"fail","Package":"shop","Test":"TestCart","Elapsed":0.25}`,
}

func TestRoutineEventsTakeTheShortWay(t *testing.T) {
	for _, line := range routineEvents {
		_, ok := new(Parser).parseRoutine([]byte(line + "\n"))
		assert.True(t, ok, line)
	}
}

func FuzzEventsAreReadAsJSON(f *testing.F) {
	for _, line := range append([]string{
		"", "null", "ok shop", ` {"action":"fail"}`, eventStart + `"fail"`, eventStart + `"pass","Action":"fail"}`,
		eventStart + `"output","Output":"a\\n"}`, eventStart + `"output","Output":"\"\u003c\n\n"}`, eventStart + "\"run\",\"Test\":\"\xff\"}",
		eventStart + `"pass","Elapsed":01}`, eventStart + `"pass","Elapsed":1e3}`, eventStart + `"pass","Elapsed":}`,
		eventStart + `"fail","Elapsed":0,"FailedBuild":"shop"}`, eventStart + `"pass"}` + eventStart + `"fail"}`, `,"Action":"pass"}`, `}`,
	}, routineEvents...) {
		f.Add([]byte(line + "\n"))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var want Event
		if json.Unmarshal(line, &want) != nil {
			want = Event{}
		}
		var parser Parser
		parser.Parse([]byte(routineEvents[0] + "\n"))
		assert.Equal(t, want, parser.Parse(line))
	})
}
