package runnertest

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// stopwatch times a command from inside flakeward run, which tells the adapter's cost from that of rules and upload.
const stopwatch = `start=$EPOCHREALTIME; "$@" && echo "$start $EPOCHREALTIME" >.git/times`

// Overhead reports the share of time that the adapter adds to a command, which should run 2,000 empty tests, and the time that
// run takes around it. It takes the built binary from FLAKEWARD_BIN. Each round is one pair of runs, so use -benchtime with a count.
func Overhead(b *testing.B, p *Project, command ...string) {
	binary := os.Getenv("FLAKEWARD_BIN")
	require.NotEmpty(b, binary, "run `make bench`, which builds the binary")
	wrapped := slices.Concat([]string{binary, "run", "--"}, withStopwatch(command))
	require.GreaterOrEqual(b, len(p.Bare(wrapped...).Passes().Run.Results), 2000)
	percent, around := p.compare(b, withStopwatch(command), wrapped)
	b.ReportMetric(percent, "%adapter")
	b.ReportMetric(around*1000, "run-ms")
}

// Floor reports the share of time that a runner adds by itself when it is made to tell of each test, as an adapter must.
// The output is thrown away, so that no reader's time counts.
func Floor(b *testing.B, p *Project, quiet, telling []string) {
	p.Bare(telling...).Passes()
	unread := withStopwatch([]string{"sh", "-c", `exec "$@" >/dev/null`, "sh"})
	percent, _ := p.compare(b, slices.Concat(unread, quiet), slices.Concat(unread, telling))
	b.ReportMetric(percent, "%runner")
}

func withStopwatch(command []string) []string {
	return slices.Concat([]string{"bash", "-c", stopwatch, "bash"}, command)
}

// compare reports a bare command's time. It returns how much longer another takes on the stopwatch, and its seconds outside it.
func (p *Project) compare(b *testing.B, bare, other []string) (percent, outside float64) {
	p.Setenv("LC_NUMERIC=C")
	var plain, ratios, around []float64
	for b.Loop() {
		var with, without, whole float64
		if len(ratios)%2 == 0 {
			without, _ = p.timed(bare)
			with, whole = p.timed(other)
		} else {
			with, whole = p.timed(other)
			without, _ = p.timed(bare)
		}
		plain, ratios, around = append(plain, without), append(ratios, with/without), append(around, whole-with)
	}
	b.ReportMetric(median(plain)*1000, "bare-ms")
	b.ReportMetric(margin(ratios)*100, "±points")
	return (median(ratios) - 1) * 100, median(around)
}

// timed returns the seconds on the stopwatch, and those of the whole command.
func (p *Project) timed(command []string) (inside, whole float64) {
	began := time.Now()
	p.Bare(command...).Passes()
	whole = time.Since(began).Seconds()
	var start, end float64
	_, err := fmt.Sscan(p.Read(".git/times"), &start, &end)
	require.NoError(p.t, err)
	return end - start, whole
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// margin returns half the width of the median's 95% confidence interval, which lies between two ranks whatever the distribution.
func margin(values []float64) float64 {
	sorted, n := slices.Sorted(slices.Values(values)), float64(len(values))
	low := max(int(n/2-0.98*math.Sqrt(n)+0.5)-1, 0)
	return (sorted[len(sorted)-1-low] - sorted[low]) / 2
}
