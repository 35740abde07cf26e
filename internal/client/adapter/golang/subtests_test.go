package golang_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

const subtestHelpers = `
func cases(t *testing.T) { t.Run("total", pass) }
func viaCases(t *testing.T, depth ...int) { if len(depth) > 0 { viaCases(t) }; cases(t) }
func casesOf[T any](t *testing.T) { t.Run("total", pass) }
func setUpCases(t *testing.T) {
	t.Helper()
	t.Fatal("queue was slow")
	t.Run("total", pass)
}
type table struct{ t *testing.T }
func (x table) Run() { x.t.Run("total", func(*testing.T) {}) }
type server struct{}
func (server) Run(port int) {}
func each(t *testing.T, body func(*testing.T)) { body(t) }
func runner(t *testing.T) func(string) { return func(name string) { t.Run(name, pass) } }
func migrated(t *testing.T) server { t.Run("migrate", pass); return server{} }
func database(t *testing.T) {
	t.Cleanup(func() { t.Error("queue was slow") })
}
func helped(t *testing.T) { t.Helper(); t.Fatal("queue was slow") }
func runRow(t *testing.T, name string) { t.Helper(); t.Run(name, helped) }
var steps = map[string]func(*testing.T){"cases": cases}
`

const kit = `package kit
import "testing"
func Cases(t *testing.T) { deeper(t) }
func deeper(t *testing.T) { t.Run("total", func(*testing.T) {}) }
func Check(t *testing.T, ok bool) {}
type Harness struct{ t *testing.T }
func New(t *testing.T) Harness { return Harness{t} }
func (h Harness) Run(port int) { deeper(h.t) }
`

// assertStopped quarantines tests, and expects only some to keep the build red for their subtests.
func assertStopped(t *testing.T, p *runnertest.Project, stopped, whole []string) {
	t.Helper()
	var names, want, got, failed []string
	for _, name := range slices.Concat(stopped, whole) {
		names = append(names, "shop/cart › "+name)
	}
	for _, name := range names[:len(stopped)] {
		want = append(want, name+" failed before it had started all its subtests")
	}
	p.Quarantine(names...)
	outcome := p.Run(goTest("-skip=TestWobbly", "./cart")...).Fails()
	for _, err := range outcome.Run.Errors {
		got = append(got, verdict.FirstLine(err.Message))
	}
	assert.ElementsMatch(t, want, got)
	for name, result := range outcome.Outcomes() {
		if result == verdict.Failed {
			failed = append(failed, name)
		}
	}
	assert.ElementsMatch(t, names, failed)
}

func TestParentThatFailsBeforeItsHelpersSubtests(t *testing.T) {
	stopped := map[string]string{
		"TestFunction":     `wobble(t); cases(t)`,
		"TestTwoDeep":      `wobble(t); viaCases(t)`,
		"TestGeneric":      `wobble(t); casesOf[int](t)`,
		"TestMethod":       `wobble(t); table{t}.Run()`,
		"TestOtherPackage": `wobble(t); carttest.Cases(t)`,
		"TestHalfWay":      `t.Run("first", pass); t.Fatal("queue was slow"); cases(t)`,
		"TestInAHelper":    `t.Run("first", pass); wobble(t); t.Run("total", pass)`,
		"TestInItsSetUp":   `t.Run("first", pass); setUpCases(t)`,
		"TestInALoop":      `for range 2 {; t.Run("row", pass); t.Fatal("queue was slow"); }`,
		"TestLoopsHelper":  `for true {; cases(t); wobble(t); }`,
		"TestNested/inner": `t.Run("inner", func(t *testing.T) {; t.Fatal("queue was slow"); cases(t); })`,

		"TestNestedHelper/a_b":        `t.Run("a b", func(t *testing.T) {; wobble(t); cases(t); })`,
		"TestNestedRow/TestNestedRow": `t.Run(t.Name(), func(t *testing.T) {; wobble(t); cases(t); })`,
		"TestRenamed/inner":           `t.Run("inner", func(tt *testing.T) {; tt.FailNow(); tt.Run("total", pass); })`,
		"TestHelped/TestHelped":       `t.Run(t.Name(), setUpCases)`,

		"TestOtherModule": `wobble(t); kit.Cases(t)`,
		"TestItsMethod":   `h := kit.New(t); wobble(t); h.Run(80)`,
		"TestItsValue":    `run := kit.Cases; wobble(t); run(t)`,
		"TestClosure":     `run := func(name string) { t.Run(name, pass) }; run("first"); t.Fatal("queue was slow"); run("total")`,
		"TestMade":        `run := runner(t); wobble(t); run("total")`,
		"TestArgument":    `wobble(t); each(t, cases)`,
		"TestTable":       `rows := []struct{ run func(*testing.T) }{{cases}}; wobble(t); for _, row := range rows { row.run(t) }`,
		"TestVariable":    `wobble(t); steps["cases"](t)`,
	}
	whole := map[string]string{
		"TestAfterThem":     `cases(t); wobble(t)`,
		"TestGoesOn":        `t.Error("queue was slow"); cases(t)`,
		"TestNamesake":      `wobble(t); server{}.Run(80)`,
		"TestAfterALoop":    `for range 2 {; cases(t); }; wobble(t)`,
		"TestAfterDefer":    `defer wobble(t); cases(t)`,
		"TestAfterCleanup":  `database(t); cases(t)`,
		"TestInSubtestsToo": `t.Run("first", func(t *testing.T) { if false { wobble(t) } }); cases(t); wobble(t)`,

		"TestAfterValues":           `run := kit.Cases; run(t); wobble(t); kit.Check(t, true)`,
		"TestAfterPlain":            `rows := []struct{ check func(*testing.T) }{{pass}}; wobble(t); for _, row := range rows { row.check(t) }`,
		"TestAfterResult":           `db := migrated(t); ok := t.Run("first", cases); wobble(t); db.Run(80); kit.Check(t, ok)`,
		"TestAfterHelped/leaf":      `for range 1 {; t.Run("leaf", helped); }; t.Run("other", pass)`,
		"TestAfterRunRow/leaf":      `runRow(t, "leaf")`,
		"TestAfterOne/leaf":         `t.Run("leaf", wobble); t.Run("tree", cases)`,
		"TestAfterRow/TestAfterRow": `t.Run(t.Name(), wobble); t.Run(t.Name()+"2", cases)`,
	}
	code := `import ("shop/carttest"; "example.com/go-kit")` + subtestHelpers
	for _, bodies := range []map[string]string{stopped, whole} {
		for name, body := range bodies {
			top, _, _ := strings.Cut(name, "/")
			code += "func " + top + "(t *testing.T) {\n" + strings.ReplaceAll(body, "; ", "\n") + "\n}\n"
		}
	}
	p := flaking(t, shop(), more(code), runnertest.Files{
		"carttest/cases.go": "package carttest\nimport \"testing\"\nfunc Cases(t *testing.T) { t.Run(\"total\", func(*testing.T) {}) }\n",
		"go.mod":            "module shop\ngo 1.25\nrequire example.com/go-kit v1.0.0\nreplace example.com/go-kit => ./kit\n",
		"kit/go.mod":        "module example.com/go-kit\ngo 1.25\n",
		"kit/kit.go":        kit,
	})
	assertStopped(t, p, slices.Collect(maps.Keys(stopped)), slices.Collect(maps.Keys(whole)))
	p.Run(goTest("-run=After|GoesOn|Namesake|InSubtestsToo", "./cart")...).IsForgiven()
}

const suites = `
import ("github.com/stretchr/testify/require"; testify "github.com/stretchr/testify/suite")

type Cold struct{ testify.Suite }
func (c *Cold) SetupSuite() { c.Require().Fail("queue was slow") }
func (c *Cold) TestTotal() {}
func TestCold(t *testing.T) { testify.Run(t, new(Cold)) }

type Unready struct{ testify.Suite }
func (u *Unready) SetupTest() { u.Require().Fail("queue was slow") }
func (u *Unready) TestTotal() { u.Run("net", func() {}) }
func (u *Unready) TestPlain() {}
func TestUnready(t *testing.T) { testify.Run(t, new(Unready)) }

type app struct{}
func (app) Run(host string, port int) error { return os.ErrClosed }

type Ready struct{ testify.Suite; app app }
func (r *Ready) TearDownSuite() { r.Fail("queue was slow") }
func (r *Ready) TestTotal() { r.Require().NoError(r.app.Run("here", 80)) }
func (r *Ready) TestFine() {}
func (r *Ready) TestHalfWay() {
	r.Run("gross", func() {})
	wobble(r.T())
	r.Run("net", func() {})
}
func TestReady(t *testing.T) { testify.Run(t, new(Ready)) }

func TestPlain(t *testing.T) {
	require.Fail(t, "queue was slow")
	require.Eventually(t, func() bool { return true }, time.Second, time.Second)
}`

func TestTestifySuiteThatFailsBeforeItsSubtests(t *testing.T) {
	files := more(suites)
	for _, name := range []string{"go.mod", "go.sum"} {
		own, err := os.ReadFile("../../../../" + name)
		require.NoError(t, err)
		files[name] = strings.Replace(string(own), "module flakeward", "module shop", 1)
	}
	assertStopped(t, flaking(t, shop(), files),
		[]string{"TestCold", "TestUnready/TestTotal", "TestReady/TestHalfWay"},
		[]string{"TestUnready/TestPlain", "TestReady", "TestReady/TestTotal", "TestPlain"})
}
