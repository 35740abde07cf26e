package golang_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit/runnertest"
)

var timing = regexp.MustCompile(`\d+\.\d+s|\(cached\)|"Time":"[^"]+"|"Elapsed":[\d.]+`)

func TestOutputIsGosOwn(t *testing.T) {
	t.Parallel()
	files := runnertest.Files{
		"cart/more_test.go": source(`
func TestFlow(t *testing.T) {
	t.Log("before")
	t.Run("quiet", func(t *testing.T) { t.Log("hidden"); fmt.Println("printed") })
	t.Run("outer", func(t *testing.T) {
		t.Run("inner", func(t *testing.T) { t.Errorf("two\nlines %2000d", 1) })
	})
	t.Run("skipped", func(t *testing.T) { t.Skip("not today") })
	t.Run("parallel", func(t *testing.T) { t.Parallel(); t.Error("late") })
	t.Log("after")
}
func Example() {
	fmt.Println(1)
	// Output: 2
}`),
		"tax/tax_test.go": source(`func TestTax(t *testing.T) { fmt.Println("only with -v") }`),
		"plain/plain.go":  "package plain\n",
		"wrong/wrong.go":  "package wrong\nvar Rate int = true\n",
	}
	for _, args := range []string{"./...", "-v ./...", "-C cart", "-json ./cart", "-list . ./tax"} {
		t.Run(args, func(t *testing.T) {
			p := flaking(t, shop(), files)
			p.Quarantine()
			script := "go test " + args + " >stdout 2>stderr; echo $? >>stdout"
			printed := func() string { return timing.ReplaceAllString(p.Read("stdout")+"\n\n"+p.Read("stderr"), "") }
			p.Bare("sh", "-c", script)
			bare := printed()
			p.Run("sh", "-c", script)
			assert.Equal(t, bare, printed())
		})
	}
}

func TestCacheHoldsPassesAndNoExcusedFailure(t *testing.T) {
	p := flaking(t, shop(), more(testMain), runnertest.Files{"tax/tax_test.go": source(`func TestTax(t *testing.T) { os.Getenv("PATH") }`)})
	p.Run(goTest("./...")...).IsForgiven()
	got := p.Run(goTest("./...")...).IsForgiven().Says("shop/tax\t(cached)").Omits("shop/cart\t(cached)")
	assert.Len(t, got.Run.Results, 3)
	p.Bare(goTest("-json", "./...")...).Fails("queue was slow")
	p.Quarantine()
	assert.Equal(t, "Build fails: 1 failure not quarantined", p.Run(goTest("./...")...).Fails("shop/tax\t(cached)").Run.Verdict.Line)
}

func TestGoInsideATestIsLeftAlone(t *testing.T) {
	p := flaking(t, shop(), runnertest.Files{
		"cart/testdata/inner_test.go": source(`func TestWobbly(t *testing.T) { t.Fatal("as expected") }`),
		"cart/more_test.go": source(`
func TestInner(t *testing.T) {
	if exec.Command("go", "test", "./testdata").Run() == nil { t.Error("it passed") }
	note(os.Getenv("PATH") + os.Getenv("FLAKEWARD_ADAPTER"))
}`),
	})
	p.Quarantine(wobbly, "shop/cart/testdata › TestWobbly")
	assert.Len(t, p.Run(goTest("./...")...).IsForgiven().Run.Results, 3)
	assert.NotContains(t, p.Read("log"), "adapters")
}

func TestBehindMakeWithOtherSubcommands(t *testing.T) {
	p := flaking(t, shop(), runnertest.Files{"Makefile": "all:\n\tgo env GOFLAGS\n\tgo test ./...\n\t! go unheard-of\n"})
	p.Run("make", "-s").IsForgiven().Says("-trimpath -vet=off\n", "unknown command")
}

// Both put the real go first on the PATH of what they start.
func TestGotestsumThroughGoToolAndGoRun(t *testing.T) {
	p := flaking(t, shop(), runnertest.Files{
		"go.mod": "module shop\ngo 1.25\ntool shop/gotestsum\n",
		"gotestsum/main.go": `package main
import ("os"; "os/exec")
func main() {
	if exec.Command("go", os.Args[1:]...).Run() != nil { os.Exit(1) }
}`,
	})
	for _, start := range []string{"go tool gotestsum", "go run ./gotestsum"} {
		got := p.Run(strings.Fields(start + " test -json ./cart")...).IsForgiven()
		require.Len(t, got.Run.Results, 2)
	}
}

func TestNamesAndTimesArriveAsTheyAre(t *testing.T) {
	p := flaking(t, flow(`
	for _, name := range []string{"a\"b", "c\\d", "größe"} { t.Run(name, pass) }
	t.Run("slow", func(*testing.T) { time.Sleep(30 * time.Millisecond) })`))
	got := p.Run(goTest("./...")...).Passes()
	for _, name := range []string{`a"b`, `c\d`, "größe"} {
		assert.Equal(t, "TestFlow/"+name, got.Result("shop/cart › TestFlow/"+name).ID)
	}
	assert.GreaterOrEqual(t, float64(got.Result("shop/cart › TestFlow/slow").Attempts[0].DurationMS), 30.0)
}

func TestPassingPackageKeepsSkipsRepeatsAndAttributes(t *testing.T) {
	p := flaking(t, flow(`
	t.Run("second", func(t *testing.T) { if !first("seen") { t.Skip() } })
	t.Run("scored", func(t *testing.T) { t.Attr("score", "0.5") })`))
	got := p.Run(goTest("-count=3", "./...")...).Passes()
	statuses := map[string]string{}
	for _, result := range got.Run.Results {
		assert.Equal(t, "cart", result.Path)
		for _, attempt := range result.Attempts {
			statuses[result.ID] += string(attempt.Status) + " "
		}
	}
	const thrice = "passed passed passed "
	assert.Equal(t, map[string]string{"TestFlow": thrice, "TestFlow/second": "passed skipped skipped ", "TestFlow/scored": thrice}, statuses)
	assert.Equal(t, new(0.5), got.Result("shop/cart › TestFlow/scored").Attempts[2].Score)
}

// One import that Go initializes late would put most of the program's start-up before the stand-in again.
func TestStandInStartsBeforeTheRestOfTheProgram(t *testing.T) {
	p := flaking(t, shop())
	p.Run("sh", "-c", "GODEBUG=inittrace=1 go version >/dev/null 2>trace; go test ./cart").IsForgiven()
	own := p.Read("trace")
	own = own[:strings.LastIndex(own, "init runtime @")]
	assert.Contains(t, own, "init flakeward/internal/core/verdict ")
	assert.NotRegexp(t, `init (net|testing|flakeward/internal/(ci|client/runner)) `, own)
}
