package skiplist

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"flakeward/internal/core/verdict"
)

// flatTitles are the runners whose names end in one part that holds the suites and the title.
var flatTitles = []string{"jest", "rspec"}

// goTest is a package and one of its tests.
var goTest = regexp.MustCompile(`^\S+? *(?:›|»|::| >) *((?:Test|Example|Fuzz).*)$`)

// home returns the file or the Go package that the query gives.
func (q query) home() string {
	if q.place.text != "" {
		return q.place.text
	}
	return rootOf(parted(q.full))
}

// foresee works out the name of a test that no run has reported, from the others of its file if it has any.
func (m *Matcher) foresee(q query) (match Match) {
	match.Unseen = m.siblings.spell(q.full)
	if q.prefix != "" {
		match.Unseen = m.siblings.spell(q.prefix + match.Unseen)
	}
	homes := m.homesOf(q)
	if home, exact := homes[q.home()]; exact {
		homes = map[string]sibling{q.home(): home}
	}
	names := slices.Sorted(maps.Keys(homes))
	if len(names) == 1 {
		match.Unseen, match.Path = inKnownCase(homes[names[0]].nameOf(q), m.byHome[path.Base(q.home())]), homes[names[0]].path
	}
	match.Unseen = verdict.CleanName(match.Unseen)
	if match.Problem = m.doubt(q, match.Unseen); match.Problem == "" && len(names) > 1 {
		match.Problem = fmt.Sprintf("%s is ambiguous: it may be in %s or %s. Give the whole path.", quote(q.Name), homes[names[0]].home, homes[names[1]].home)
	}
	return match
}

// inKnownCase gives a name's suites the letter case that they have in other tests.
func inKnownCase(name string, others []*known) string {
	for _, at := range slices.Backward(joint.FindAllStringIndex(name, -1)) {
		suites := name[:at[1]]
		if slices.ContainsFunc(others, func(t *known) bool { return strings.HasPrefix(t.Name, suites) }) {
			break
		}
		for _, test := range others {
			if len(test.Name) > at[1] && strings.EqualFold(test.Name[:at[1]], suites) {
				return test.Name[:at[1]] + name[at[1]:]
			}
		}
	}
	return name
}

// sibling is how the names of a file's or a package's tests begin.
type sibling struct{ beginning, framework, home, path string }

// homesOf returns the known files or packages that the query may mean.
func (m *Matcher) homesOf(q query) map[string]sibling {
	homes, wanted, prefix := map[string]sibling{}, cmp.Or(q.place, placeOf(q.home())), loose(q.prefix)
	isGos := goTest.MatchString(parted(q.full))
	for _, test := range m.byHome[path.Base(wanted.text)] {
		if mayFit := (test.Framework == "go" && isGos) || (wanted.isFile && test.pathIsFile); !mayFit {
			continue
		}
		if is, _ := test.isIn(wanted); !is || !strings.HasPrefix(test.name, prefix) {
			continue
		}
		// The shortest beginning is that of a test with no namesake.
		if s, fits := test.asSibling(wanted); fits {
			if first, found := homes[loose(s.home)]; !found || len(s.beginning) < len(first.beginning) {
				homes[loose(s.home)] = s
			}
		}
	}
	return homes
}

// asSibling does not fit a place that is shorter than the runner's own word for the file: that may be another file.
func (k *known) asSibling(p place) (s sibling, fits bool) {
	parts := strings.Split(k.Name, verdict.Separator)
	last, file := len(parts)-2, -1
	if last < 0 {
		return s, false
	}
	for i, part := range parts[:last+1] {
		if isSourceFile(part) {
			file = i
		}
	}
	s = sibling{framework: k.Framework, home: k.Path, path: k.Path}
	switch {
	case k.Framework == "go" && !p.isFile:
		s.home, s.path, fits = parts[last], "", endsWith(loose(parts[last]), p.text)
	case k.Framework == "pytest":
		for own, more := k.Path, true; more; _, own, more = strings.Cut(own, "/") {
			if strings.HasPrefix(parts[last]+".", moduleOf(own)+".") {
				s.beginning = strings.Join(append(parts[:last], moduleOf(own)), verdict.Separator)
				return s, endsWith(p.text, loose(own))
			}
		}
	case slices.Contains(flatTitles, k.Framework):
		fits = file < 0 || endsWith(p.text, loose(parts[file]))
	case file >= 0 && (k.Framework == "playwright" || k.Framework == "vitest"):
		last, fits = file, endsWith(p.text, loose(parts[file]))
	}
	s.beginning = strings.Join(parts[:last+1], verdict.Separator)
	return s, fits
}

func (s sibling) nameOf(q query) string {
	title, inner := q.title, " "
	switch s.framework {
	case "pytest":
		if strings.Contains(title, "›") { // The name is Flakeward's, and begins with its module.
			title = strings.TrimLeft(strings.TrimPrefix(title, verdict.Title(s.beginning)), ". ›")
		}
		return pytestName(s.beginning, title)
	case "go":
		return s.beginning + verdict.Separator + strings.ReplaceAll(goTest.FindStringSubmatch(parted(q.full))[1], " ", "_")
	case "playwright":
		inner = verdict.Separator
	case "vitest":
		inner = " > "
	}
	if slices.Contains(flatTitles, s.framework) && q.Place != "" {
		title = strings.TrimPrefix(title, s.beginning+verdict.Separator)
	}
	var parts []string
	from := 0
	for _, at := range joint.FindAllStringIndex(title, -1) {
		if !strings.Contains(q.full, "›") || strings.Contains(title[at[0]:at[1]], "›") {
			parts, from = append(parts, title[from:at[0]]), at[1]
		}
	}
	return s.beginning + verdict.Separator + strings.Join(append(parts, title[from:]), inner)
}

// doubt says why no run will report a test under the name, or returns "".
func (m *Matcher) doubt(q query, name string) string {
	const moreCells = "This line has more cells after %s, but the list has no header row. Put one first, such as Test,Reason. If the line is one name, put it in quotes."
	for _, beginning := range q.beginnings {
		if len(m.find(queryOf(Entry{Name: beginning}))) > 0 && strings.Count(beginning, "[") == strings.Count(beginning, "]") {
			return fmt.Sprintf(moreCells, quote(beginning))
		}
	}
	switch {
	case q.firstCell() != "":
		return fmt.Sprintf(moreCells, quote(q.firstCell()))
	case strings.ContainsAny(q.Name, "\n\t"):
		return "No test has this name, which holds a line break or a tab. Give each test a row of its own."
	case isSourceFile(position.ReplaceAllString(q.Name, "")), verdict.Title(name) == "*":
		return fmt.Sprintf("%s is a file or a pattern. A quarantine is for one test, so list each.", quote(q.Name))
	case !strings.Contains(name, verdict.Separator) && !m.siblings.bareTitles && len(m.names) > 0:
		return fmt.Sprintf("No test has the title %s. If it has not run yet, give its whole name, in the form of %s. If it is no test, remove the line.",
			quote(q.Name), quote(m.names[0]))
	}
	groups := []string{name + verdict.Separator, name + " > ", name + "["}
	if i := strings.LastIndex(name, verdict.Separator); i >= 0 {
		groups = append(groups, name[:i]+"."+verdict.Title(name)+verdict.Separator)
	}
	for _, test := range m.byHome[path.Base(q.home())] {
		if slices.ContainsFunc(groups, func(group string) bool { return strings.HasPrefix(test.Name, group) }) {
			return fmt.Sprintf("%s is a group of tests, such as %s. A quarantine is for one test, so list each.", quote(q.Name), quote(test.Name))
		}
	}
	return ""
}
