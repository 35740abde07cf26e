package skiplist

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"flakeward/internal/core/verdict"
)

// Test is what is known of one of a project's tests, or of a former name of one.
type Test struct {
	// ID is that of the test that answers to the name.
	ID                                    int64
	Name, Path, File, RunnerID, Framework string
}

// known is a test in loose spelling, worked out once because many lines may be compared with it.
type known struct {
	Test
	name, path string
	parts      []string
	// file is the index of the first part that is a file, or -1.
	file       int
	pathIsFile bool
}

func knownOf(test Test) *known {
	k := &known{Test: test, name: loose(test.Name), path: loose(test.Path)}
	k.parts = strings.Split(k.name, verdict.Separator)
	k.file, k.pathIsFile = slices.IndexFunc(k.parts, isSourceFile), isSourceFile(k.path)
	return k
}

// ids returns the flat texts that stand for the test within its file, and the shorter ends of its name.
func (k *known) ids() (whole, ends []string) {
	for i := range k.parts {
		end := flat(strings.Join(k.parts[i:], " "))
		if i <= k.file+1 {
			whole = append(whole, end)
		} else {
			ends = append(ends, end)
		}
	}
	// In Jest, RSpec, Go and most others, the last part holds the whole title. A file before it is there to part namesakes.
	if k.Framework != "pytest" && k.Framework != "playwright" && (k.file < 0 || k.Framework != "") {
		whole = append(whole, flat(loose(verdict.Title(k.Name))))
	}
	if id := flat(loose(k.RunnerID)); id != "" {
		whole = append(whole, id)
	}
	if len(k.parts) > 1 && k.file < 0 {
		container, title := k.parts[len(k.parts)-2], flat(k.parts[len(k.parts)-1])
		for _, owner := range []string{container, strings.ReplaceAll(container, ".", "/"), container[strings.LastIndexAny(container, "./")+1:]} {
			whole = append(whole, owner+" "+title, owner+"."+title, owner+"#"+title)
		}
	}
	return whole, ends
}

// unprefixed returns the name without its first part, which may be a prefix or the path that parts it from a namesake.
func (k *known) unprefixed() string {
	_, rest, _ := strings.Cut(k.name, verdict.Separator)
	return rest
}

// place is a file, package or class that a list gives, in loose spelling.
type place struct {
	text, module string
	isFile       bool
	// outside is set for a path that does not start in the repository.
	outside bool
}

var outsidePath = regexp.MustCompile(`^(?:[a-z]:|\.\.|~)?/`)

func placeOf(text string) place {
	text = position.ReplaceAllString(loose(text), "")
	return place{text: text, module: moduleOf(text), isFile: isSourceFile(text), outside: outsidePath.MatchString(text)}
}

// isIn reports whether the test is in a place, and whether anything is known of its file.
// Runners start in different folders, so a listed path may lack the first folders of one from the repository's root.
func (k *known) isIn(p place) (is, placed bool) {
	if k.pathIsFile && p.isFile {
		return endsWith(k.path, p.text) || (p.outside && endsWith(p.text, k.path)), true
	}
	places := append(slices.Clone(k.parts[:len(k.parts)-1]), loose(k.File))
	return slices.ContainsFunc(places, func(other string) bool {
		return other != "" && (endsWith(other, p.text) || endsWith(p.text, other) || strings.HasSuffix(other, "."+p.text) ||
			(p.isFile && strings.HasPrefix(other+".", p.module+".")))
	}), k.Path != "" || slices.ContainsFunc(places, isSourceFile)
}

// home returns the last part of the test's path or, in Go, of its package.
func (k *known) home() string {
	if k.Framework == "go" && len(k.parts) > 1 {
		return path.Base(k.parts[len(k.parts)-2])
	}
	return path.Base(k.path)
}
