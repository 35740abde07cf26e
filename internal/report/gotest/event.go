package gotest

import (
	"bytes"
	"encoding/json"
	"strconv"
)

// Event is one line of go test -json.
type Event struct {
	Action, Package, Test   string
	Output, OutputType      string
	ImportPath, FailedBuild string
	Key, Value              string
	Elapsed                 float64
}

// Parser reads events. Each shares the names of the one before, as fresh memory is much of what a line costs.
type Parser struct{ pkg, test string }

// Parse returns the zero Event for a line that is not one.
func (p *Parser) Parse(line []byte) Event {
	if e, ok := p.parseRoutine(line); ok {
		return e
	}
	var e Event
	if !bytes.HasPrefix(bytes.TrimLeft(line, " \t\r\n"), []byte("{")) || json.Unmarshal(line, &e) != nil {
		return Event{}
	}
	return e
}

// parseRoutine reads the four lines that go writes for each test many times faster than encoding/json, and refuses any other form.
func (p *Parser) parseRoutine(line []byte) (e Event, ok bool) {
	time, line := cutText(line, `{"Time":"`)
	action, line := cutText(line, `,"Action":"`)
	pkg, line := cutText(line, `,"Package":"`)
	test, line := cutText(line, `,"Test":"`)
	output, line := cutText(line, `,"Output":"`)
	outputType, line := cutText(line, `,"OutputType":"`)
	e.Elapsed, line = cutSeconds(line)
	if time == nil || string(line) != "}\n" {
		return e, false
	}
	p.pkg, p.test = decode(pkg, p.pkg), decode(test, p.test)
	e.Action, e.Package, e.Test = decode(action, "output"), p.pkg, p.test
	e.Output, e.OutputType = decode(output, ""), decode(outputType, "frame")
	return e, true
}

// cutText takes a field off the line if it comes next, and is ASCII with no escape but a line break at its end.
func cutText(line []byte, start string) (text, after []byte) {
	rest, found := bytes.CutPrefix(line, []byte(start))
	if !found {
		return nil, line
	}
	end := 0
	for end < len(rest) && rest[end] >= ' ' && rest[end] <= '~' && rest[end] != '"' && rest[end] != '\\' {
		end++
	}
	if bytes.HasPrefix(rest[end:], []byte(`\n`)) {
		end += len(`\n`)
	}
	if end == len(rest) || rest[end] != '"' {
		return nil, line
	}
	return rest[:end], rest[end+1:]
}

// decode returns what cutText found, without a copy if it is the likely value.
func decode(text []byte, likely string) string {
	if start, ends := bytes.CutSuffix(text, []byte(`\n`)); ends {
		return string(start) + "\n"
	}
	if string(text) == likely {
		return likely
	}
	return string(text)
}

// cutSeconds takes the last field off the line, if that is the elapsed time.
func cutSeconds(line []byte) (seconds float64, after []byte) {
	rest, found := bytes.CutPrefix(line, []byte(`,"Elapsed":`))
	number := bytes.TrimSuffix(rest, []byte("}\n"))
	if !found || len(bytes.Trim(number, "0123456789.")) > 0 || !json.Valid(number) {
		return 0, line
	}
	seconds, err := strconv.ParseFloat(string(number), 64)
	if err != nil {
		return 0, line
	}
	return seconds, rest[len(number):]
}
