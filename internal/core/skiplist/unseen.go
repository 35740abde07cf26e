package skiplist

import (
	"regexp"
	"slices"
	"strings"

	"flakeward/internal/core/verdict"
)

// classAndMethod is the id of a test in Go, Java, .NET or unittest.
var classAndMethod = regexp.MustCompile(`^([^\s(\[]+?)(?:#|\.)([^\s./#]+(?:\(.*\))?|Test\w*/\S+)$`)

// siblings spells a test that no run has reported as the project's other tests are spelled. Clients compare names exactly.
type siblings struct {
	// beginnings holds, by its loose form, how a name begins up to and with a separator. It is empty until a test has shown that.
	beginnings map[string]string
	frameworks map[string]bool
	// bareTitles is set if some test's name has only one part.
	bareTitles bool
}

func newSiblings() siblings {
	return siblings{beginnings: map[string]string{}, frameworks: map[string]bool{}}
}

// parted writes a class and its method as two parts.
func parted(name string) string {
	if hasParts(name) {
		return name
	}
	return classAndMethod.ReplaceAllString(name, "${1}"+verdict.Separator+"${2}")
}

// joints returns where a name's separators are. In a name that has Flakeward's own, the others are text.
func joints(name string) [][]int {
	own := strings.Contains(name, "›")
	return slices.DeleteFunc(joint.FindAllStringIndex(name, -1), func(at []int) bool { return own && !strings.Contains(name[at[0]:at[1]], "›") })
}

func (s *siblings) want(name string) {
	name = parted(name)
	for _, at := range joints(name) {
		s.beginnings[loose(name[:at[0]])] = ""
	}
}

func (s *siblings) offer(test *known) {
	s.frameworks[test.Framework], s.bareTitles = true, s.bareTitles || !strings.Contains(test.Name, verdict.Separator)
	if _, wanted := s.beginnings[test.parts[0]]; !wanted || !s.lacksBeginningOf(test) {
		return
	}
	for _, at := range joint.FindAllStringIndex(test.Name, -1) {
		key := loose(test.Name[:at[0]])
		if known, wanted := s.beginnings[key]; wanted && known == "" {
			s.beginnings[key] = test.Name[:at[1]]
		}
	}
}

func (s *siblings) lacksBeginningOf(test *known) bool {
	for i := 1; i < len(test.parts); i++ {
		if spelled, wanted := s.beginnings[strings.Join(test.parts[:i], verdict.Separator)]; wanted && spelled == "" {
			return true
		}
	}
	return false
}

func rootOf(name string) string {
	root, _, _ := strings.Cut(loose(name), verdict.Separator)
	return root
}

// hasRoot reports whether a name of several parts begins as a known one does.
func (s *siblings) hasRoot(name string) bool {
	return hasParts(name) && s.beginnings[rootOf(name)] != ""
}

func (s *siblings) spell(typed string) string {
	name := parted(typed)
	all := joints(name)
	// Vitest's reports keep its own separator after the file.
	inner := verdict.Separator
	if _, _, inFile := cutFile(name); inFile && s.frameworks["vitest"] && !s.frameworks["playwright"] && !strings.Contains(name, "›") {
		inner = " > "
	}
	spelled, from := "", 0
	for i, at := range all {
		if known := s.beginnings[loose(name[:at[0]])]; known != "" {
			spelled = known
		} else if spelled += name[from:at[0]]; i == 0 {
			spelled += verdict.Separator
		} else {
			spelled += inner
		}
		from = at[1]
	}
	return spelled + name[from:]
}
