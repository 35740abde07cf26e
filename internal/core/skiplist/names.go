package skiplist

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"flakeward/internal/core/verdict"
)

var (
	// joint is any way to write the separator of a name's parts.
	joint = regexp.MustCompile(`\s*(?:›|»|::)\s*|\s+>\s+`)
	// position is the line and the column that may follow a file.
	position = regexp.MustCompile(`(?::\d+){1,2}$`)
	// playwrightProject is what Playwright prints before a test's file.
	playwrightProject = regexp.MustCompile(`^\[([^\]]+)\] [›>] `)

	sourceExtensions = strings.Fields(`.js .jsx .cjs .mjs .ts .tsx .cts .mts .py .rb .go .php .ex .exs .feature .java .kt .cs .rs .swift .dart
		.scala .groovy .cpp .cc .bats`)

	looseLetters = strings.NewReplacer("›", " › ", "»", " › ", ">", " › ", "::", " › ", `\`, "/", "‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "—", "-")
)

func isSourceFile(text string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(path.Ext(text))) && !strings.ContainsAny(text, " \t\n")
}

// endsWith reports whether a path is the other one, or has it as its last folders and file.
func endsWith(long, short string) bool {
	rest, found := strings.CutSuffix(long, short)
	return found && (rest == "" || strings.HasSuffix(rest, "/"))
}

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
		if file = position.ReplaceAllString(parts[0], ""); isSourceFile(file) {
			return cleanPath(file), parts[1], true
		}
	}
	return "", name, false
}

// moduleOf returns the Python module that a file is.
func moduleOf(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "/", ".")
}

// pytestName returns the name that pytest's reports give a test of a module, such as tests.test_cart.TestTotal › test_tax[de].
func pytestName(module, rest string) string {
	rest, parameters, hasParameters := strings.Cut(rest, "[")
	parts := joint.Split(rest, -1)
	name := strings.Join(append([]string{module}, parts[:len(parts)-1]...), ".") + verdict.Separator + parts[len(parts)-1]
	if hasParameters {
		name += "[" + parameters
	}
	return name
}
