package golang

import (
	"strconv"

	"flakeward/internal/client/adapter"
	"flakeward/internal/core/verdict"
)

// reportPassed tells of a package in which nothing failed, in a few events, because the command's end waits for them.
// Those give the tests numbers for keys, so a rerun that adds to a failed package's tests must go through a ledger.
func (s *session) reportPassed(c *command, p *packageRun) {
	if s.channel.joined || len(p.tests) == 0 {
		s.newLedger(c, p).report()
		return
	}
	key, names := p.name+" #", make([]string, len(p.latest))
	for _, t := range p.tests {
		names[t.number] = t.name
	}
	s.channel.send(adapter.Event{
		Type: "tests", Key: key, File: s.folderOf(p.name), Class: p.name, Batch: adapter.Batch{Titles: names, Titled: []string{"id", "name"}},
	})
	var passes adapter.Batch
	sendPasses := func() {
		if len(passes.Numbers) > 0 {
			s.channel.send(adapter.Event{Type: "passes", Key: key, Batch: passes})
			passes = adapter.Batch{}
		}
	}
	for _, t := range p.tests {
		if t.status == verdict.StatusPassed && t.properties == nil {
			passes.Numbers, passes.Microseconds = append(passes.Numbers, t.number), append(passes.Microseconds, t.seconds*1e6)
			continue
		}
		sendPasses()
		s.channel.send(adapter.Event{
			Type: "attempt", Key: key + strconv.Itoa(t.number), Status: t.status, DurationMS: t.seconds * 1000, Properties: t.properties,
		})
	}
	sendPasses()
	// An error comes back when the channel is closed.
	_ = s.channel.events.Flush()
}
