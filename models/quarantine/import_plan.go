package quarantine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flakeward/internal/core/skiplist"
	"flakeward/internal/core/verdict"
	"flakeward/internal/core/wire"
	"flakeward/models"
	"flakeward/models/project"
)

// importLine is an entry of a list, with what becomes of it.
type importLine struct {
	skiplist.Entry
	match skiplist.Match
	// test has only a name, if the project has no row for it.
	test models.Test
	// left says why the line makes no quarantine. It is empty if it makes draft.
	left  string
	draft models.Quarantine
}

// importPlan is what a list would do to a project as it stands.
type importPlan struct {
	tx          *models.Tx
	access      models.Access
	people      []models.User
	eligibility eligibility
	// criticalInGo names the critical tests whose subtests are critical too, seen or not.
	criticalInGo []string

	lines    []*importLine
	problems []wire.ImportProblem
}

func planImport(tx *models.Tx, access models.Access, list skiplist.List, matches []skiplist.Match) (*importPlan, error) {
	p := &importPlan{tx: tx, access: access, problems: slices.Clone(list.Problems)}
	lines, err := p.load(list.Entries, matches)
	if err != nil {
		return p, fmt.Errorf("look up a list's tests: %w", err)
	}
	first := map[[4]string]*importLine{}
	for _, line := range lines {
		if !p.identify(line) {
			continue
		}
		p.lines = append(p.lines, line)
		if line.left != "" {
			continue
		}
		key := [4]string{line.test.Name, line.Branch, line.Pipeline, line.Job}
		if earlier := first[key]; earlier != nil {
			p.joinRepeated(earlier, line)
		} else if line.left = p.alreadyHeld(line); line.left == "" {
			first[key] = line
			p.draft(line)
		}
	}
	return p, p.checkLimit()
}

func (p *importPlan) refuse(line *importLine, format string, args ...any) {
	p.problems = append(p.problems, wire.ImportProblem{Line: line.Line, Message: fmt.Sprintf(format, args...)})
}

func (p *importPlan) load(entries []skiplist.Entry, matches []skiplist.Match) (lines []*importLine, err error) {
	db, projectID := p.tx.DB, p.access.Project.ID
	names := make([]string, len(matches))
	for i, match := range matches {
		if names[i] = match.Unseen; len(match.Tests) > 0 {
			names[i] = match.Tests[0].Name
		}
	}
	longName := func(i int) string { return verdict.LongName(verdict.Result{Test: names[i], Path: matches[i].Path}) }
	wanted := slices.Clone(names)
	for i, match := range matches {
		if match.Path != "" {
			wanted = append(wanted, longName(i))
		}
	}
	tests, err := testsByExactName(db, projectID, wanted)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for i, name := range names {
		// As in an upload, a name that a test of another file has gets the path in front.
		path := matches[i].Path
		if owner := tests[name].Path; path != "" && owner != "" && owner != path {
			name = longName(i)
		}
		test := tests[name]
		if test.Name = cmp.Or(test.Name, name); test.ID != 0 {
			ids = append(ids, test.ID)
		}
		if !test.Listed {
			test.Path = cmp.Or(test.Path, path)
			tests[name] = test
		}
		lines = append(lines, &importLine{Entry: entries[i], match: matches[i], test: test})
	}
	if p.eligibility, err = eligibilityOf(db, projectID, p.tx.Now, ids...); err != nil {
		return nil, err
	}
	if p.people, err = project.People(db, projectID); err != nil {
		return nil, err
	}
	err = db.Model(&models.Test{}).Where("project_id = ? AND critical_at IS NOT NULL AND framework = 'go'", projectID).Pluck("name", &p.criticalInGo).Error
	return lines, err
}

// identify reports whether the line names one test that may be quarantined, or is one to leave out.
func (p *importPlan) identify(line *importLine) bool {
	unseen := len(line.match.Tests) == 0
	isSubtestOf := func(parent string) bool {
		rest, found := strings.CutPrefix(line.test.Name, parent+"/")
		return found && !strings.Contains(rest, verdict.Separator)
	}
	problems := len(p.problems)
	switch {
	case line.Released:
		line.left = "This quarantine had been released."
	case unseen && line.MaybeTitle && line.match.Near == "":
		line.left = "Taken for the list's title."
	case len(line.match.Tests) > 1:
		tests := make([]models.Test, min(len(line.match.Tests), maxSuggestions))
		for i := range tests {
			tests[i].Name = line.match.Tests[i].Name
		}
		p.refuse(line, "“%s” is ambiguous: it matches %d tests, such as %s. Give the full name.", line.Name, len(line.match.Tests), listNames(tests))
	case line.match.Problem != "" && line.match.Near != "":
		p.refuse(line, "%s Did you mean “%s”?", line.match.Problem, line.match.Near)
	case line.match.Problem != "":
		p.refuse(line, "%s", line.match.Problem)
	case unseen && line.test.Listed && line.Place != "" && line.match.Path == "":
		p.refuse(line, "“%s” is the name of a test that is not in %s. Correct the file, or leave it out.", line.test.Name, line.Place)
	case slices.Contains(p.eligibility.critical, line.test.ID), !line.test.Listed && slices.ContainsFunc(p.criticalInGo, isSubtestOf):
		p.refuse(line, "%s", IsCritical.Explain(line.test))
	}
	return len(p.problems) == problems
}

// alreadyHeld says which quarantine the line's test keeps, or returns "". As in a bulk action, a list does not widen a scope.
func (p *importPlan) alreadyHeld(line *importLine) string {
	wanted := models.Quarantine{Branch: line.Branch, Pipeline: line.Pipeline, Job: line.Job}
	held := p.eligibility.held[line.test.ID]
	if i := slices.IndexFunc(held, wanted.SameScope); i >= 0 {
		return "Already quarantined, until " + date(held[i].EndsAt) + "."
	}
	if len(held) > 0 && !wanted.Scoped() {
		return "Already quarantined, but only for " + held[0].Scope() + "."
	}
	return ""
}

// joinRepeated lets a test's later line add to the terms of its first, but not change them.
func (p *importPlan) joinRepeated(first, again *importLine) {
	again.left = fmt.Sprintf("The same test as line %d.", first.Line)
	p.draft(again)
	var differing []string
	join := func(term string, firstHas, againHas, same bool, take func()) {
		if againHas && !firstHas {
			take()
		} else if againHas && !same {
			differing = append(differing, term)
		}
	}
	a, b := &first.draft, again.draft
	join("reason", first.Reason != "", again.Reason != "", a.Reason == b.Reason, func() { first.Reason, a.Reason = again.Reason, b.Reason })
	join("assignee", first.Assignee != "", again.Assignee != "", *a.AssigneeID == *b.AssigneeID, func() { first.Assignee, a.AssigneeID = again.Assignee, b.AssigneeID })
	join("end date", !first.End.IsZero(), !again.End.IsZero(), a.EndsAt.Equal(b.EndsAt), func() { first.End, a.EndsAt = again.End, b.EndsAt })
	if !slices.Equal(a.KnownErrors, b.KnownErrors) {
		differing = append(differing, "known error")
	}
	if len(differing) > 0 {
		p.refuse(again, "“%s” is also on line %d, with another %s. Keep one of the two.", again.test.Name, first.Line, strings.Join(differing, " and "))
	}
}

// checkLimit names the first line that finds no slot.
func (p *importPlan) checkLimit() error {
	var needing []*importLine
	counted := map[string]bool{}
	for _, line := range p.lines {
		if line.left == "" && len(p.eligibility.held[line.test.ID]) == 0 && !counted[line.test.Name] {
			needing, counted[line.test.Name] = append(needing, line), true
		}
	}
	if len(needing) == 0 {
		return nil
	}
	slots, err := CountSlots(p.tx.DB, p.access.Project, p.tx.Now)
	if refusal := slots.refusal(p.access, len(needing)); refusal != "" && err == nil {
		if slots.ActiveTests == 0 {
			refusal += " The limit is a share of the active tests, and there are none: upload a run first."
		}
		p.refuse(needing[slots.Free()], "%s", refusal)
	}
	return err
}

func (p *importPlan) drafts() (drafts []models.Quarantine) {
	for _, line := range p.lines {
		if line.left == "" {
			drafts = append(drafts, line.draft)
		}
	}
	return drafts
}
