package golang_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

func retrying(t *testing.T, s runnertest.Suite, files ...runnertest.Files) *runnertest.Project {
	p := flaking(t, s, files...)
	p.Setenv("FLAKE=", "ONCE="+p.Root+"/once")
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	return p
}

func TestRetryRunsTheStepsBeforeAndKeepsTheUsersFilterAndFiles(t *testing.T) {
	p := retrying(t, flow(`
	id := ""
	t.Run("create", func(t *testing.T) { id = "a1" })
	t.Run("wobbly", func(t *testing.T) { if wobble(t); id == "" { t.Fatal("nothing listed") } })
	t.Run("slow", func(t *testing.T) { t.Fatal("not asked for") })`),
		more(`func TestOther(t *testing.T) { other() }`), runnertest.Files{"cart/cart.go": "package cart\nfunc other() { println() }\n"})
	got := p.Run(goTest("-run", "Other|Flow/(create|wobbly)", "-coverprofile=cover.out", "./...")...).Passes().Omits("not asked for")
	assert.Equal(t, verdict.Flaky, got.Result(step).Outcome())
	assert.Regexp(t, ` 1 1\n$`, p.Read("cover.out"))
}

func TestRetryOfAParentReachesItsSubtests(t *testing.T) {
	p := retrying(t, flow(`wobble(t); t.Run("total", check)`))
	p.Run(goTest("./...")...).Passes("retry 1")
	p.Setenv("BREAK=1", "ONCE="+p.Root+"/twice")
	p.Run(goTest("./...")...).Fails("total is wrong")
}

func TestRetryInAWorkspaceFromAnotherFolder(t *testing.T) {
	p := retrying(t, shop(), runnertest.Files{
		"go.work": "go 1.25\nuse .\nuse ./tools\n", "tools/go.mod": "module example.com/tools\ngo 1.25\n",
		"tools/cart_test.go": source(`func TestWobbly(t *testing.T) {}`),
	})
	got := p.Run("go", "-C", "tools", "test", ".", "shop/...").Passes()
	assert.Equal(t, verdict.Flaky, got.Result(wobbly).Outcome())
	assert.Equal(t, "cart", got.Result(wobbly).Path)
	assert.Equal(t, "tools", got.Result("example.com/tools › TestWobbly").Path)
}

func TestRetryOfNamedFilesAndOfTheCurrentFolder(t *testing.T) {
	p := retrying(t, shop(), more(testMain))
	p.Dir += "/cart"
	assert.Equal(t, verdict.Flaky, p.Run(goTest()...).Passes().Result(wobbly).Outcome())
	p.Setenv("ONCE=" + p.Root + "/twice")
	got := p.Run(goTest("cart_test.go", "helpers_test.go")...).Passes()
	assert.Equal(t, verdict.Flaky, got.Result("command-line-arguments › TestWobbly").Outcome())
}

func TestRetryLeavesGotestsumsFiles(t *testing.T) {
	p := retrying(t, shop())
	p.Run("gotestsum", "--junitfile", "junit.xml", "--jsonfile=go.json").Passes("retry 1")
	assert.Contains(t, p.Read("junit.xml"), "queue was slow")
	assert.Contains(t, p.Read("go.json"), "TestSteady")
}

func TestGotestsumsRerunsAreRetries(t *testing.T) {
	const once = `func TestOnce(t *testing.T) { t.Run("a", func(t *testing.T) { if first("seen") { t.Fatal("first time") } }) }`
	command := []string{"--", "gotestsum", "--rerun-fails=1", "--packages=./...", "--jsonfile=go.json", "--junitfile=junit.xml"}
	t.Parallel()
	for name, flags := range map[string][]string{
		"adapter": {"run"}, "events": {"run", "--no-adapter", "--report=go.json"}, "junit": {"run", "--no-adapter", "--report=junit.xml"},
	} {
		t.Run(name, func(t *testing.T) {
			got := flaking(t, shop(), more(once)).Flakeward(append(flags, command...)...).Passes(runnertest.Forgiven)
			assert.Equal(t, verdict.Flaky, got.Outcomes()["shop/cart › TestOnce/a"])
			assert.Len(t, got.Run.Results, 4)
		})
	}
}

func TestGotestsumsRerunDoesNotHideALaterStep(t *testing.T) {
	p := flaking(t, flow(`if t.Run("wobbly", wobble) { t.Run("total", check) }`),
		more(`func TestOnce(t *testing.T) { if first("seen") { t.Fatal("first time") } }`))
	p.Setenv("BREAK=1")
	p.Run("gotestsum", "--rerun-fails=1", "--packages=./...").Fails("1 failure not quarantined", "total is wrong")
}

func TestSelfSkips(t *testing.T) {
	t.Parallel()
	s := shop()
	s.Files["cart/cart_test.go"] = source(`var state string
func TestEarlier(t *testing.T) { t.Skip() }
func TestWobbly(t *testing.T) { state = "failed"; wobble(t); state = "passed" }
func TestSteady(t *testing.T) {
	if map[string]bool{"after a failure": state == "failed", "without a pass": state != "passed", "always": true}[os.Getenv("SKIP")] { t.Skip() }
	check(t)
}`)
	s.SelfSkips(t)
}

func TestSelfSkipsOfSubtestsAndOfParallelTests(t *testing.T) {
	const skips = `if state != "" { t.Skip() }; check(t)`
	const fails = "\nfunc TestWobbly(t *testing.T) { state = \"failed\"; wobble(t) }\n"
	t.Parallel()
	for name, code := range map[string]string{
		"subtest":  fails + `func TestSteady(t *testing.T) { t.Run("total", func(t *testing.T) { ` + skips + ` }) }`,
		"parallel": `func TestSteady(t *testing.T) { t.Parallel(); ` + skips + ` }` + fails,
	} {
		t.Run(name, func(t *testing.T) {
			p := flaking(t, shop(), runnertest.Files{"cart/cart_test.go": source("var state string\n" + code)})
			p.Run(goTest("./...")...).IsForgiven()
			p.Setenv("BREAK=1")
			p.Run(goTest("./...")...).Fails("1 failure not quarantined", "total is wrong")
		})
	}
}

func TestHonestSkipsOfSubtestsStayGreen(t *testing.T) {
	p := flaking(t, shop(), more(`func TestOwn(t *testing.T) { t.Error("queue was slow"); t.Run("slow", skip) }
func TestRows(t *testing.T) { if t.Run("wobbly", wobble) { t.Run("slow", skip) } }
func TestOther(t *testing.T) { t.Run("slow", skip) }
func skip(t *testing.T) { t.Skip() }`))
	p.Quarantine(wobbly, "shop/cart › TestOwn", "shop/cart › TestRows/wobbly")
	got := p.Run(goTest("./...")...).IsForgiven()
	for _, parent := range []string{"TestOwn", "TestRows", "TestOther"} {
		assert.Equal(t, verdict.Skipped, got.Result("shop/cart › "+parent+"/slow").Outcome())
	}
}
