package skiplist

import (
	"cmp"
	"slices"
	"strings"

	"flakeward/internal/core/verdict"
)

// Match is what an entry's name means.
type Match struct {
	// Tests has one test, or several if the name is ambiguous.
	Tests []Test
	// Unseen is, if there is none, the name under which a run would report the test.
	Unseen string
	// Near is a known name that an unseen one may be a slip for.
	Near string
	// FirstCell is set if an unseen name is a known one with more cells after it.
	FirstCell string
	// Variant is the one browser or project that the entry was for.
	Variant string
}

// Matcher finds the tests of a list's entries in one pass over a project's, and keeps only those that matter to it.
type Matcher struct {
	queries []query
	// The maps have a key for each text that a query may ask for.
	byName, byID, byEnd map[string][]Test
	siblings            siblings
	near                neighbours
}

// query is an entry's name, taken apart.
type query struct {
	Entry
	// full is the name as Flakeward would have it, but for its separators.
	full string
	// place and title are the file, if the entry gives one, and the rest.
	place, title string
	firstCell    string
}

func queryOf(entry Entry) query {
	q := query{Entry: entry, full: entry.Name, title: entry.Name, place: cleanPath(entry.Place)}
	if project := playwrightProject.FindStringSubmatch(q.Name); project != nil {
		if _, _, found := cutFile(q.Name[len(project[0]):]); found {
			q.Variant, q.title = project[1], q.Name[len(project[0]):]
		}
	}
	if file, rest, found := cutFile(q.title); found {
		q.Whole = true
		q.full, q.place, q.title = file+joint.FindString(q.title)+rest, cmp.Or(q.place, file), rest
	} else if q.place != "" && !strings.HasPrefix(loose(q.title), loose(q.place)+verdict.Separator) {
		q.full = q.place + verdict.Separator + q.title
		if q.Whole && !strings.Contains(q.title, "›") { // Captain writes the parts of a description with “ > ”.
			q.full = q.place + " > " + q.title
		}
	}
	if strings.HasSuffix(q.place, ".py") && !strings.Contains(entry.Name, "›") {
		q.full = pytestName(q.place, q.title)
	}
	if i := strings.IndexAny(q.Name, separators); q.Unparted && i > 0 && (q.Name[i] == '\t' || !strings.HasPrefix(q.Name[i+1:], " ")) {
		q.firstCell = strings.Trim(q.Name[:i], `" `)
	}
	return q
}

// NewMatcher prepares the search for the entries' tests.
func NewMatcher(entries []Entry) *Matcher {
	m := &Matcher{byName: map[string][]Test{}, byID: map[string][]Test{}, byEnd: map[string][]Test{}, siblings: newSiblings(), near: neighbours{}}
	for _, entry := range entries {
		q := queryOf(entry)
		m.queries = append(m.queries, q)
		for _, name := range []string{q.Literal, q.Name, q.full, q.firstCell} {
			m.byName[loose(name)] = nil
		}
		m.byID[flat(loose(q.full))], m.byID[flat(loose(q.title))], m.byEnd[flat(loose(q.title))] = nil, nil, nil
		m.siblings.want(q.full)
		m.near.want(q.full)
	}
	return m
}

// Offer shows the matcher one of the project's tests.
func (m *Matcher) Offer(test Test) {
	keep := func(index map[string][]Test, keys ...string) {
		for _, key := range keys {
			if tests, wanted := index[key]; wanted && key != "" {
				index[key] = append(tests, test)
			}
		}
	}
	name := loose(test.Name)
	whole, ends := test.ids(name)
	keep(m.byName, name)
	keep(m.byID, whole...)
	keep(m.byEnd, ends...)
	m.siblings.offer(test)
	m.near.offer(test.Name)
}

// Matches returns each entry's match, once every test has been offered.
func (m *Matcher) Matches() []Match {
	matches, listed := make([]Match, len(m.queries)), map[string]bool{}
	for i, q := range m.queries {
		if matches[i] = (Match{Tests: m.find(q), Variant: q.Variant}); len(matches[i].Tests) == 1 {
			listed[matches[i].Tests[0].Name] = true
		}
	}
	for i, q := range m.queries {
		if match := &matches[i]; len(match.Tests) == 0 {
			match.Unseen = verdict.CleanName(m.siblings.spell(q.full))
			match.Near = m.near.nearest(match.Unseen, listed)
			if len(m.byName[loose(q.firstCell)]) > 0 || (q.firstCell != "" && strings.Contains(q.Name, "\t")) {
				match.FirstCell = q.firstCell
			}
		}
	}
	return matches
}

// find tries the surest readings first.
func (m *Matcher) find(q query) []Test {
	for _, name := range []string{q.Literal, q.Name, q.full} {
		tests := m.byName[loose(name)]
		if i := slices.IndexFunc(tests, func(t Test) bool { return t.Name == name }); i >= 0 && q.Place == "" {
			return tests[i : i+1]
		}
	}
	title := flat(loose(q.title))
	named := slices.Concat(m.byName[loose(q.Name)], m.byName[loose(q.full)])
	if q.Place != "" {
		named = q.within(named)
	}
	if len(named) > 0 {
		return q.distinct(named)
	}
	found, rootIsKnown := slices.Concat(m.byID[title], m.byID[flat(loose(q.full))]), m.siblings.hasRoot(q.full)
	if !q.Whole && (q.place != "" || !rootIsKnown) {
		found = append(found, m.byEnd[title]...)
	}
	// If there is a suite or file cart, “cart › adds” is a new test of it, and not the end of “admin › cart › adds”.
	elsewhere := func(t Test) bool {
		root := rootOf(t.Name)
		return rootIsKnown && root != rootOf(q.full) && (q.place == "" || (sourceFile.MatchString(root) && loose(t.Path) != loose(q.place)))
	}
	return q.distinct(q.within(slices.DeleteFunc(found, elsewhere)))
}

// within returns the tests that are in the query's place or, for a file that has none, those whose file is unknown.
func (q query) within(tests []Test) (inside []Test) {
	if q.place == "" {
		return tests
	}
	var anywhere []Test
	for _, test := range tests {
		if is, known := test.isIn(q.place); is {
			inside = append(inside, test)
		} else if !known && sourceFile.MatchString(q.place) && !strings.HasSuffix(q.place, ".py") {
			anywhere = append(anywhere, test)
		}
	}
	if len(inside) == 0 {
		return anywhere
	}
	return inside
}

// distinct gives each test once. Of names that differ only in letter case, the one that ends as it was typed is meant.
func (q query) distinct(tests []Test) []Test {
	slices.SortStableFunc(tests, func(a, b Test) int { return cmp.Compare(a.ID, b.ID) })
	tests = slices.CompactFunc(tests, func(a, b Test) bool { return a.ID == b.ID })
	if slices.ContainsFunc(tests, func(t Test) bool { return !strings.EqualFold(t.Name, tests[0].Name) }) {
		return tests
	}
	parts := joint.Split(q.title, -1)
	if exact := slices.DeleteFunc(slices.Clone(tests), func(t Test) bool { return !strings.HasSuffix(t.Name, parts[len(parts)-1]) }); len(exact) == 1 {
		return exact
	}
	return tests
}
