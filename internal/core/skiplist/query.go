package skiplist

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"flakeward/internal/core/verdict"
)

var (
	// pause is where a line may go on from a name to a cell or a remark. Many titles have a comma and a space.
	pause = regexp.MustCompile(`\t|[,;|](?:\S|$)|[;|:] | +(?:#|//|[-–—] |\()`)
	// termsCell is a date or an address in a cell of its own.
	termsCell = regexp.MustCompile(`[,;|] *(?:\d{1,4}[-./]\d\d?[-./]\d{1,4}|[^\s,;|@]+@[^\s,;|]+\.\pL+) *(?:[,;|]|$)`)
)

// query is an entry's name, taken apart.
type query struct {
	Entry
	// full is the name as Flakeward would have it, but for its separators.
	full string
	// prefix, place and title are what stands before the file, the file, and the rest. Only the title is always set.
	prefix, title string
	place         place
	// beginnings are where the name may end, if the line has more than a name.
	beginnings []string
}

func queryOf(entry Entry) query {
	q, file := query{Entry: entry, full: entry.Name, title: entry.Name}, cleanPath(entry.Place)
	if project := playwrightProject.FindStringSubmatch(q.Name); project != nil && beginsWithFile(q.Name[len(project[0]):]) {
		q.Variant, q.title = project[1], q.Name[len(project[0]):]
	} else if prefix, rest, _ := strings.Cut(q.Name, verdict.Separator); beginsWithFile(rest) && !beginsWithFile(q.Name) {
		q.prefix, q.title = prefix+verdict.Separator, rest
	}
	isNodeID := !strings.Contains(q.title, "›")
	if named, rest, found := cutFile(q.title); found {
		q.Whole = true
		q.full, file, q.title = named+joint.FindString(q.title)+rest, cmp.Or(file, named), rest
	} else if file != "" && !strings.HasPrefix(loose(q.title), loose(file)+verdict.Separator) {
		q.full = file + verdict.Separator + q.title
		if q.Whole && !strings.Contains(q.title, "›") { // Captain writes the parts of a description with “ > ”.
			q.full = file + " > " + q.title
		}
	}
	if strings.HasSuffix(file, ".py") && isNodeID {
		q.full = pytestName(moduleOf(file), q.title)
	}
	if q.place = placeOf(file); q.Unparted {
		q.beginnings = beginningsOf(q.Name)
	}
	return q
}

func beginsWithFile(name string) bool {
	_, _, found := cutFile(name)
	return found
}

func beginningsOf(line string) (beginnings []string) {
	const most = 4
	for _, at := range pause.FindAllStringIndex(line, most) {
		beginnings = append(beginnings, strings.Trim(line[:at[0]], `" `))
	}
	return beginnings
}

// firstCell returns the name of a line that has cells after it, whatever tests there are. It is empty for any other.
func (q query) firstCell() string {
	if inParameters := strings.HasSuffix(q.Name, "]"); !q.Unparted || inParameters || (!strings.Contains(q.Name, "\t") && !termsCell.MatchString(q.Name)) {
		return ""
	}
	return strings.Trim(q.Name[:strings.IndexAny(q.Name, separators)], `" `)
}

// within returns the tests that are in the query's place or, for a file that has none, those whose file is unknown.
func (q query) within(tests []*known) (inside []*known) {
	if q.place.text == "" {
		return tests
	}
	var anywhere []*known
	prefix := loose(q.prefix)
	for _, test := range tests {
		if prefix != "" && !strings.HasPrefix(test.name, prefix) {
			continue
		}
		if is, placed := test.isIn(q.place); is {
			inside = append(inside, test)
		} else if !placed && q.place.isFile && !strings.HasSuffix(q.place.text, ".py") {
			anywhere = append(anywhere, test)
		}
	}
	if len(inside) == 0 {
		return anywhere
	}
	return inside
}

// distinct gives each test once. Of names that differ only in letter case, the one that ends as it was typed is meant.
func (q query) distinct(found []*known) []*known {
	tests := slices.SortedStableFunc(slices.Values(found), func(a, b *known) int { return cmp.Compare(a.ID, b.ID) })
	tests = slices.CompactFunc(tests, func(a, b *known) bool { return a.ID == b.ID })
	if slices.ContainsFunc(tests, func(t *known) bool { return !strings.EqualFold(t.Name, tests[0].Name) }) {
		return tests
	}
	parts := joint.Split(q.title, -1)
	if exact := slices.DeleteFunc(slices.Clone(tests), func(t *known) bool { return !strings.HasSuffix(t.Name, parts[len(parts)-1]) }); len(exact) == 1 {
		return exact
	}
	return tests
}
