package skiplist

import (
	"path"
	"slices"
	"strings"

	"flakeward/internal/core/verdict"
)

// Match is what an entry's name means.
type Match struct {
	// Tests has one test, or several if the name is ambiguous.
	Tests []*Test
	// Unseen is, if there is none, the name under which a run would report the test. Path is its file, if runs have reported that.
	Unseen, Path string
	// Near is a known name that an unseen one may be a slip for.
	Near string
	// Problem says why the entry cannot be a test that is yet to come.
	Problem string
	// Variant is the one browser or project that the entry was for.
	Variant string
}

// Matcher finds the tests of a list's entries in one pass over a project's. Of most it keeps only the name.
type Matcher struct {
	queries []query
	// The maps have a key for each text that a query may ask for.
	byName, byUnprefixed, byID, byEnd, byHome map[string][]*known
	siblings                                  siblings
	names                                     []string
}

// NewMatcher prepares the search for the entries' tests.
func NewMatcher(entries []Entry) *Matcher {
	m := &Matcher{
		byName: map[string][]*known{}, byUnprefixed: map[string][]*known{}, byID: map[string][]*known{}, byEnd: map[string][]*known{},
		byHome: map[string][]*known{}, siblings: newSiblings(),
	}
	for _, entry := range entries {
		q := queryOf(entry)
		m.queries = append(m.queries, q)
		m.want(q)
		for _, beginning := range q.beginnings {
			m.want(queryOf(Entry{Name: beginning}))
		}
	}
	return m
}

func (m *Matcher) want(q query) {
	for _, name := range []string{q.Literal, q.Name, q.prefix + q.full} {
		m.byName[loose(name)] = nil
	}
	full, title := loose(q.full), flat(loose(q.title))
	m.byUnprefixed[full], m.byID[flat(full)], m.byID[title], m.byEnd[title], m.byHome[path.Base(q.home())] = nil, nil, nil, nil, nil
	m.siblings.want(q.prefix + q.full)
}

// Offer shows the matcher one of the project's tests.
func (m *Matcher) Offer(test Test) {
	k := knownOf(test)
	keep := func(index map[string][]*known, keys ...string) {
		for _, key := range keys {
			if tests, wanted := index[key]; wanted && key != "" && key != "." {
				index[key] = append(tests, k)
			}
		}
	}
	whole, ends := k.ids()
	keep(m.byName, k.name)
	keep(m.byUnprefixed, k.unprefixed())
	keep(m.byID, whole...)
	keep(m.byEnd, ends...)
	keep(m.byHome, k.home())
	m.siblings.offer(k)
	m.names = append(m.names, test.Name)
}

// Matches returns each entry's match, once every test has been offered.
func (m *Matcher) Matches() []Match {
	matches, listed := make([]Match, len(m.queries)), map[string]bool{}
	var unseen []*Match
	for i, q := range m.queries {
		match, found := &matches[i], m.find(q)
		if len(found) == 0 {
			*match, unseen = m.foresee(q), append(unseen, match)
		}
		for _, test := range found {
			match.Tests = append(match.Tests, &test.Test)
		}
		if match.Variant = q.Variant; len(found) == 1 {
			listed[found[0].Name] = true
		}
	}
	suggest(unseen, slices.DeleteFunc(slices.Clone(m.names), func(name string) bool { return listed[name] }))
	return matches
}

// find tries the surest readings first.
func (m *Matcher) find(q query) []*known {
	for _, name := range []string{q.Literal, q.Name} {
		tests := m.byName[loose(name)]
		if i := slices.IndexFunc(tests, func(t *known) bool { return t.Name == name }); i >= 0 && q.Place == "" {
			return tests[i : i+1]
		}
	}
	if named := m.named(q); len(named) > 0 {
		return q.distinct(named)
	}
	title := flat(loose(q.title))
	found, rootIsKnown := slices.Concat(m.byID[title], m.byID[flat(loose(q.full))]), m.siblings.hasRoot(q.prefix+q.full)
	if !q.Whole && (q.place.text != "" || !rootIsKnown) {
		found = append(found, m.byEnd[title]...)
	}
	// If there is a suite or file cart, “cart › adds” is a new test of it, and not the end of “admin › cart › adds”.
	root := rootOf(q.prefix + q.full)
	found = slices.DeleteFunc(q.within(found), func(t *known) bool {
		// The ids of pytest hold the whole path from where it starts, so a shorter one is another file's.
		if t.Framework == "pytest" && t.pathIsFile && q.place.isFile && strings.Contains(q.place.text, "/") && !endsWith(q.place.text, t.path) {
			if _, fits := t.asSibling(q.place); !fits {
				return true
			}
		}
		return rootIsKnown && t.parts[0] != root && (q.place.text == "" || (t.file == 0 && t.path != q.place.text && !t.isRenamed()))
	})
	// Likewise, if there is a file of just that path, the line is not for one in another folder.
	isThere := func(t *known) bool { return t.pathIsFile && t.path == q.place.text }
	if !slices.ContainsFunc(found, isThere) && slices.ContainsFunc(m.byHome[path.Base(q.home())], isThere) {
		found = slices.DeleteFunc(found, func(t *known) bool { return t.pathIsFile })
	}
	return q.distinct(found)
}

// named returns the tests that their runner reports under the query's name, which a prefix or a namesake hides.
func (m *Matcher) named(q query) []*known {
	tests := slices.Concat(m.byName[loose(q.Name)], m.byName[loose(q.prefix+q.full)])
	if q.Place != "" {
		tests = q.within(tests)
	}
	for _, test := range q.within(m.byUnprefixed[loose(q.full)]) {
		if test.isRenamed() || (q.place.isFile && test.pathIsFile) {
			tests = append(tests, test)
		}
	}
	return tests
}

// isRenamed reports whether the test has its path in front of the name that its runner gives it.
func (k *known) isRenamed() bool {
	if k.parts[0] != k.path || len(k.parts) < 3 {
		return false
	}
	return slices.ContainsFunc(k.parts[1:len(k.parts)-1], isSourceFile) || k.Framework == "pytest" ||
		(slices.Contains(flatTitles, k.Framework) && strings.Count(k.Name, verdict.Separator) > 1)
}
