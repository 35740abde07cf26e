package golang

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
)

const indent = "    "

// display shows go test's output as the user's own command would have: the events as they are, or as plain text.
type display struct {
	stdout        *bufio.Writer
	stderr        io.Writer
	json, verbose bool
	// local is go test with no packages, which hides nothing of one that passes.
	local bool
	// pages holds the packages' texts, which go prints one after another.
	pages []*page
}

type page struct {
	pkg   string
	text  bytes.Buffer
	ended bool
	// lastLine is where the last line outside a test starts, which is go's own once the package has ended.
	lastLine int
	// held is what go prints under a test's result, and so only once that is known.
	held map[*testRun]*bytes.Buffer
	// named is the test that the reader takes the next logged line to be from.
	named string
	// unended is where the start of a long line went.
	unended *bytes.Buffer
}

func newDisplay(c *command, stdout, stderr io.Writer) *display {
	return &display{stdout: bufio.NewWriterSize(stdout, 64<<10), stderr: stderr, json: c.has("json"), verbose: c.has("v"), local: len(c.packages) == 0}
}

// flush ignores errors, as a closed terminal must not lose the results.
func (d *display) flush() { _ = d.stdout.Flush() }

// say adds a line of Flakeward's. Among events there is no place for one, and gotestsum takes any on stderr for an error.
func (d *display) say(format string, args ...any) {
	if !d.json {
		fmt.Fprintf(d.stdout, format+"\n", args...)
		d.flush()
	}
}

func (d *display) show(l line) {
	switch e := l.event; {
	case d.json, e.Action == "":
		_, _ = d.stdout.Write(l.raw)
	case e.Action == "build-output":
		d.flush()
		fmt.Fprint(d.stderr, e.Output)
	case e.Package != "":
		d.write(d.pageOf(e.Package), l)
		d.turnPages()
	}
}

func (d *display) pageOf(pkg string) *page {
	i := slices.IndexFunc(d.pages, func(p *page) bool { return p.pkg == pkg && !p.ended })
	if i < 0 {
		i, d.pages = len(d.pages), append(d.pages, &page{pkg: pkg, held: map[*testRun]*bytes.Buffer{}})
	}
	return d.pages[i]
}

func (d *display) write(p *page, l line) {
	switch e := l.event; {
	case e.Test == "" && ends(e):
		if p.ended = true; e.Action != "fail" && !d.verbose && !d.local {
			p.text.Next(p.lastLine)
		}
	case e.Action == "run":
		p.held[l.test] = &bytes.Buffer{}
	case e.Action != "output":
	case l.test == nil:
		if p.unended == nil {
			p.lastLine = p.text.Len()
		}
		p.add(&p.text, e.Output)
	default:
		p.addOfTest(l.test, e.Output, d.verbose)
	}
}

func (p *page) add(to *bytes.Buffer, text string) {
	to.WriteString(text)
	if p.unended = to; strings.HasSuffix(text, "\n") {
		p.unended = nil
	}
}

func (p *page) addOfTest(t *testRun, text string, verbose bool) {
	switch held := p.held[t]; {
	case strings.HasPrefix(text, "=== ") && strings.Contains(text, " "+t.name):
		if p.named, p.unended = t.name, nil; verbose {
			p.text.WriteString(text)
		}
	case strings.HasPrefix(text, "--- ") && strings.Contains(text, ": "+t.name+" ("):
		if p.unended = nil; verbose || strings.HasPrefix(text, "--- FAIL") {
			p.addResult(t, text)
		}
		delete(p.held, t)
	case p.unended != nil && p.unended != &p.text:
		p.add(p.unended, text)
	case held == nil, !strings.HasPrefix(text, indent):
		p.add(&p.text, text)
	case !verbose:
		p.add(held, text)
	case p.named != t.name:
		p.named = t.name
		p.add(&p.text, "=== NAME  "+t.name+"\n"+text)
	default:
		p.add(&p.text, text)
	}
}

// addResult puts a subtest's result, with all that is under it, under its parent's.
func (p *page) addResult(t *testRun, result string) {
	if held := p.held[t]; held != nil {
		result += held.String()
	}
	parent := p.held[t.parent]
	if parent == nil {
		p.named = t.name
		p.text.WriteString(result)
		return
	}
	for text := range strings.Lines(result) {
		parent.WriteString(indent + text)
	}
}

// turnPages prints the packages that have ended, and what there is of the next if all of it is going to be shown.
func (d *display) turnPages() {
	for len(d.pages) > 0 && (d.pages[0].ended || d.verbose || d.local) {
		_, _ = d.pages[0].text.WriteTo(d.stdout)
		if !d.pages[0].ended {
			return
		}
		d.pages = d.pages[1:]
	}
}

// finish prints what is left when go stopped half way.
func (d *display) finish() {
	for _, p := range d.pages {
		p.ended = true
	}
	d.turnPages()
	d.flush()
}
