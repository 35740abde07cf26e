package skiplist

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"flakeward/internal/core/verdict"
)

// Test is what is known of one of a project's tests, or of a former name of one.
type Test struct {
	// ID is that of the test that answers to the name.
	ID                                    int64
	Name, Path, File, RunnerID, Framework string
}

var (
	// joint is any way to write the separator of a name's parts.
	joint = regexp.MustCompile(`\s*(?:›|»|::)\s*|\s+>\s+`)
	// sourceFile is a test's file, perhaps with a line and a column.
	sourceFile = regexp.MustCompile(`(?i)^([^\s]*\.(?:[cm]?[jt]sx?|py|rb|go|php|exs?|feature|java|kt|cs|rs|swift|dart|scala|groovy|cpp|cc|bats))(?::\d+){0,2}$`)
	// playwrightProject is what Playwright prints before a test's file.
	playwrightProject = regexp.MustCompile(`^\[([^\]]+)\] [›>] `)

	looseLetters = strings.NewReplacer("›", " › ", "»", " › ", ">", " › ", "::", " › ", `\`, "/", "‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "—", "-")
)

func hasParts(name string) bool { return joint.MatchString(name) }

// loose is the same for two spellings of one name: in any letter case, and with any separator and spacing.
func loose(name string) string {
	return strings.TrimPrefix(strings.Join(strings.Fields(looseLetters.Replace(strings.ToLower(norm.NFKC.String(name)))), " "), "./")
}

// flat joins a loose name's parts with spaces, as Mocha, RSpec and Captain do.
func flat(looseName string) string {
	return strings.TrimSuffix(strings.ReplaceAll(looseName, verdict.Separator, " "), "()")
}

func cleanPath(file string) string {
	return strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "./")
}

// cutFile parts a name that begins with a file.
func cutFile(name string) (file, rest string, found bool) {
	if parts := joint.Split(name, 2); len(parts) == 2 {
		if match := sourceFile.FindStringSubmatch(parts[0]); match != nil {
			return cleanPath(match[1]), parts[1], true
		}
	}
	return "", name, false
}

// pytestName returns the name that pytest's reports give a node id, such as tests.test_cart.TestTotal › test_tax[de].
func pytestName(file, rest string) string {
	rest, parameters, hasParameters := strings.Cut(rest, "[")
	parts := joint.Split(rest, -1)
	module := strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "/", ".")
	name := strings.Join(append([]string{module}, parts[:len(parts)-1]...), ".") + verdict.Separator + parts[len(parts)-1]
	if hasParameters {
		name += "[" + parameters
	}
	return name
}

// ids returns the flat texts that stand for the test within its file, and the shorter ends of its name.
func (t Test) ids(looseName string) (whole, ends []string) {
	parts := strings.Split(looseName, verdict.Separator)
	file := slices.IndexFunc(parts, sourceFile.MatchString)
	for i := range parts {
		end := flat(strings.Join(parts[i:], verdict.Separator))
		if i <= file+1 {
			whole = append(whole, end)
		} else {
			ends = append(ends, end)
		}
	}
	// In Jest, RSpec, Go and most others, the last part holds the whole title. A file before it is there to part namesakes.
	if t.Framework != "pytest" && t.Framework != "playwright" && (file < 0 || t.Framework != "") {
		whole = append(whole, flat(loose(verdict.Title(t.Name))))
	}
	if id := flat(loose(t.RunnerID)); id != "" {
		whole = append(whole, id)
	}
	if len(parts) > 1 && file < 0 {
		container, title := parts[len(parts)-2], flat(parts[len(parts)-1])
		for _, owner := range []string{container, strings.ReplaceAll(container, ".", "/"), container[strings.LastIndexAny(container, "./")+1:]} {
			whole = append(whole, owner+" "+title, owner+"."+title, owner+"#"+title)
		}
	}
	return whole, ends
}

// isIn reports whether the test is in a file, package or class, and whether anything is known of its file.
// Either path may be the longer, since runners start in different folders.
func (t Test) isIn(place string) (is, known bool) {
	place = loose(place)
	agrees := func(other string) bool {
		return strings.HasSuffix("/"+other, "/"+place) || strings.HasSuffix(place, "/"+other)
	}
	if file := loose(t.Path); file != "" && sourceFile.MatchString(place) && sourceFile.MatchString(file) {
		return agrees(file), true
	}
	parts := strings.Split(loose(t.Name), verdict.Separator)
	places := append(parts[:len(parts)-1], loose(t.File))
	module := strings.ReplaceAll(strings.TrimSuffix(place, path.Ext(place)), "/", ".")
	return slices.ContainsFunc(places, func(other string) bool {
		return other != "" && (agrees(other) || strings.HasSuffix(other, "."+place) || (sourceFile.MatchString(place) && strings.HasPrefix(other+".", module+".")))
	}), t.Path != "" || slices.ContainsFunc(places, sourceFile.MatchString)
}
