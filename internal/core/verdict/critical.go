package verdict

import "strings"

// isCritical reports whether the result's test is marked critical, or is a Go subtest or a numbered namesake of one that is.
// Go fails a test with its subtest, but only the subtest's result holds that failure. Namesakes are one test in a report.
// The reporter's port has neither case, as it judges only Playwright's tests.
func (p *Policy) isCritical(result Result) bool {
	name := result.Test
	switch result.Framework {
	case "playwright":
	case "go":
		// The slashes before the title are the package's.
		for i := len(name) - len(Title(name)); i < len(name); i++ {
			if name[i] == '/' && p.critical[name[:i]] {
				return true
			}
		}
	default:
		unnumbered := strings.TrimRight(name, "0123456789")
		if first, found := strings.CutSuffix(unnumbered, " #"); found && unnumbered != name && p.critical[first] {
			return true
		}
	}
	return p.critical[name]
}
