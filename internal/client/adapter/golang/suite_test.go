package golang_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"flakeward/internal/test/kit/runnertest"
)

const (
	wobbly = "shop/cart › TestWobbly"
	step   = "shop/cart › TestFlow/wobbly"
)

const helpers = `package cart

import ("os"; "testing")

var broken = os.Getenv("BREAK") != ""

func note(word string) {
	if log, err := os.OpenFile(os.Getenv("LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644); err == nil {
		log.WriteString(word + "\n")
		log.Close()
	}
}

func first(file string) bool {
	_, err := os.OpenFile(file, os.O_CREATE|os.O_EXCL, 0o644)
	return err == nil
}

func wobble(t *testing.T) {
	note("wobbly")
	if os.Getenv("FLAKE") != "" || first(os.Getenv("ONCE")) {
		t.Fatal("queue was slow")
	}
}

func check(t *testing.T) {
	t.Helper()
	if broken {
		t.Error("total is wrong")
	}
}

func pass(*testing.T) {}
`

// source returns a test file of the package cart, with the imports that its code uses.
func source(code string) string {
	var imports strings.Builder
	for _, name := range []string{"fmt", "os", "os/exec", "testing", "time"} {
		if strings.Contains(code, strings.TrimPrefix(name, "os/")+".") {
			fmt.Fprintf(&imports, "import %q\n", name)
		}
	}
	return "package cart\n" + imports.String() + code + "\n"
}

func more(code string) runnertest.Files { return runnertest.Files{"cart/more_test.go": source(code)} }

func goTest(args ...string) []string { return append([]string{"go", "test"}, args...) }

func shop() runnertest.Suite {
	return runnertest.Suite{
		Toolchains: []string{"go"},
		Files: runnertest.Files{
			"go.mod":               "module shop\n\ngo 1.25\n",
			"cart/helpers_test.go": helpers,
			"cart/cart_test.go": source(`
func TestWobbly(t *testing.T) { wobble(t) }

func TestSteady(t *testing.T) { note("steady") }`),
		},
		Env:     []string{"GOFLAGS=-trimpath -vet=off", "GOWORK=", "GOTOOLCHAIN=local"},
		Command: goTest("./..."),
		Wobbly:  wobbly, Path: "cart", Steady: "shop/cart › TestSteady",
		Report: "junit.xml", ReportCommand: []string{"gotestsum", "--junitfile", "junit.xml"},
	}
}

// flow is a suite whose flaky test is a subtest of TestFlow, which has the given body.
func flow(body string) runnertest.Suite {
	s := shop()
	s.Wobbly = step
	maps.Copy(s.Files, flowFiles(body))
	return s
}

func flowFiles(body string) runnertest.Files {
	return runnertest.Files{"cart/cart_test.go": source("func TestFlow(t *testing.T) {\n" + body + "\n}")}
}

// flaking opens the suite with its flaky test failing.
func flaking(t *testing.T, s runnertest.Suite, files ...runnertest.Files) *runnertest.Project {
	t.Parallel()
	p := s.Open(t)
	for _, some := range files {
		p.Write(some)
	}
	p.Setenv("FLAKE=1", "LOG="+p.Root+"/log")
	return p
}

func TestContract(t *testing.T) {
	t.Parallel()
	shop().Contract(t)
}

func BenchmarkOverheadGo(b *testing.B) {
	var code strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&code, "func Test%d(t *testing.T) {}\n", i)
	}
	open := func(b *testing.B) *runnertest.Project {
		p := runnertest.New(b, "go")
		p.Write(runnertest.Files{"go.mod": "module shop\n\ngo 1.25\n", "cart_test.go": source(code.String())})
		return p
	}
	text, json := goTest("-count=1", "./..."), goTest("-count=1", "-json", "./...")
	b.Run("text", func(b *testing.B) { runnertest.Overhead(b, open(b), text...) })
	b.Run("json", func(b *testing.B) { runnertest.Overhead(b, open(b), json...) })
	// Without -count=1, go runs a package's tests only after a change, and so compiles them first.
	b.Run("changed", func(b *testing.B) {
		runnertest.Overhead(b, open(b), "sh", "-c", `echo "func Test_$(date +%s%N)(t *testing.T) {}" >>cart_test.go && go test ./...`)
	})
	// Plain go test names no test that passed. The adapter asks for -json, and -v is the least that any could ask for.
	b.Run("floor-json", func(b *testing.B) { runnertest.Floor(b, open(b), text, json) })
	b.Run("floor-v", func(b *testing.B) { runnertest.Floor(b, open(b), text, goTest("-count=1", "-v", "./...")) })
}
