package gate_test

import (
	"testing"

	"flakeward/internal/core/wire"
	"flakeward/internal/test/kit"
)

func try(job string, id int64, more ...change) []change {
	return append([]change{kit.InBuild("900", 0), func(r *wire.Run) { r.TryOf, r.TryID = job, id }}, more...)
}

func TestTriesStandInForAttempts(t *testing.T) {
	each(t, map[string]func(*kit.Server, ci){
		"each retry replaces the one before": func(_ *kit.Server, c ci) {
			c.fail(try("test", 7_000_000_001)...)
			c.fail(try("test", 7_000_000_020)...)
			c.start(try("test", 7_000_000_033)...)
			c.is("pending")
			c.pass(try("test", 7_000_000_033)...)
			c.is("passed")
		},
		"a retry clears its own shard": func(_ *kit.Server, c ci) {
			c.fail(try("test 1/2", 1, kit.AsShard(1, 2))...)
			c.run(kit.Outcomes{"b": "F"}, try("test 2/2", 2, kit.AsShard(2, 2))...)
			c.pass(try("test 1/2", 3, kit.AsShard(1, 2))...)
			c.is("failed")
			c.run(kit.Outcomes{"b": "P"}, try("test 2/2", 4, kit.AsShard(2, 2))...)
			c.is("passed")
		},
		"a try that died is made up for": func(_ *kit.Server, c ci) {
			c.start(try("test", 1)...)
			c.pass(try("test", 2)...)
			c.is("passed")
		},
		"a second upload of one try is no retry": func(_ *kit.Server, c ci) {
			c.fail(try("test", 1)...)
			c.pass(try("test", 1)...)
			c.is("failed")
		},
		"a namesake in another child pipeline is no retry": func(_ *kit.Server, c ci) {
			c.fail(try("901 test", 1)...)
			c.pass(try("902 test", 2)...)
			c.is("failed")
		},
		"a late upload of an earlier try clears nothing": func(_ *kit.Server, c ci) {
			c.fail(try("test", 2)...)
			c.pass(try("test", 1)...)
			c.is("failed")
		},
	})
}
