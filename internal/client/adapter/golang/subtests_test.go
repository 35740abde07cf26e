package golang_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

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
`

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
		"TestNested/inner": `t.Run("inner", func(t *testing.T) {; t.Fatal("queue was slow"); cases(t); })`,
	}
	whole := map[string]string{
		"TestAfterThem":     `cases(t); wobble(t)`,
		"TestGoesOn":        `t.Error("queue was slow"); cases(t)`,
		"TestNamesake":      `wobble(t); server{}.Run(80)`,
		"TestInSubtestsToo": `t.Run("first", func(t *testing.T) { if false { wobble(t) } }); cases(t); wobble(t)`,
	}
	code, names := `import "shop/carttest"`+subtestHelpers, []string{wobbly}
	for _, bodies := range []map[string]string{stopped, whole} {
		for name, body := range bodies {
			top, _, _ := strings.Cut(name, "/")
			code += "func " + top + "(t *testing.T) {\n" + strings.ReplaceAll(body, "; ", "\n") + "\n}\n"
			names = append(names, "shop/cart › "+name)
		}
	}
	p := flaking(t, shop(), more(code), runnertest.Files{
		"carttest/cases.go": "package carttest\nimport \"testing\"\nfunc Cases(t *testing.T) { t.Run(\"total\", func(*testing.T) {}) }\n",
	})
	p.Quarantine(names...)
	var want, got []string
	for name := range stopped {
		want = append(want, "shop/cart › "+name+" failed before it had started all its subtests")
	}
	for _, err := range p.Run(goTest("./cart")...).Fails().Run.Errors {
		got = append(got, verdict.FirstLine(err.Message))
	}
	assert.ElementsMatch(t, want, got)
	p.Run(goTest("-run=AfterThem|GoesOn|Namesake|InSubtestsToo", "./cart")...).IsForgiven()
}
