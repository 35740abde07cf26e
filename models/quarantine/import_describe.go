package quarantine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"flakeward/internal/core/wire"
	"flakeward/models"
)

// describe words the plan, for the command and the dialog alike.
func (p *importPlan) describe(done bool) wire.ImportPlan {
	plan := wire.ImportPlan{Rows: []wire.ImportRow{}, Problems: append([]wire.ImportProblem{}, p.problems...), Digest: p.digest()}
	slices.SortStableFunc(plan.Problems, func(a, b wire.ImportProblem) int { return cmp.Compare(a.Line, b.Line) })
	counts := map[wire.ImportAction]int{}
	for _, line := range p.lines {
		if !slices.ContainsFunc(p.problems, func(problem wire.ImportProblem) bool { return problem.Line == line.Line }) {
			row := p.row(line)
			plan.Rows = append(plan.Rows, row)
			counts[row.Action]++
		}
	}
	if len(plan.Problems) > 0 {
		plan.Summary = "The list has " + english.Plural(len(plan.Problems), "problem", "") + ", so nothing is imported."
		return plan
	}
	plan.New = counts[wire.ImportQuarantine] + counts[wire.ImportUnseen]
	switch tests := english.Plural(plan.New, "test", ""); {
	case plan.New == 0:
		plan.Summary = "There is nothing to import."
	case done:
		plan.Summary = "Quarantined " + tests + "."
		return plan
	default:
		plan.Summary = tests + " will be quarantined."
	}
	if unseen := counts[wire.ImportUnseen]; unseen > 0 {
		plan.Summary += fmt.Sprintf(" %d %s not been seen in any run, so check the spelling.", unseen, english.PluralWord(unseen, "has", "have"))
	}
	if left := counts[wire.ImportLeave]; left > 0 {
		plan.Summary += fmt.Sprintf(" %s left alone.", english.Plural(left, "line is", "lines are"))
	}
	return plan
}

func (p *importPlan) row(line *importLine) wire.ImportRow {
	row := wire.ImportRow{Line: line.Line, Test: line.test.Name, Action: wire.ImportQuarantine}
	note := func(holds bool, text string) {
		if holds {
			row.Notes = append(row.Notes, text)
		}
	}
	note(line.Name != line.test.Name && line.Literal != line.test.Name, "Listed as “"+line.Name+"”.")
	if line.left != "" {
		row.Action, row.Notes = wire.ImportLeave, append(row.Notes, line.left)
		return row
	}
	if !line.test.Listed {
		row.Action = wire.ImportUnseen
	}
	q := line.draft
	row.Reason, row.EndsAt = q.Reason, new(q.EndsAt.UTC())
	if i := slices.IndexFunc(p.people, func(user models.User) bool { return user.ID == *q.AssigneeID }); i >= 0 {
		row.Assignee = p.people[i].Email
	}
	row.Near = line.match.Near
	note(line.test.Listed && !p.eligibility.activities[q.TestID].Active(p.tx.Now), "It is skipped, or has not run lately.")
	note(!line.test.Listed && line.test.Path != "", "Only in "+line.test.Path+".")
	note(line.match.Variant != "", "Covers every variant, not only "+line.match.Variant+".")
	note(q.Scoped(), "Only for "+q.Scope()+".")
	note(len(q.KnownErrors) > 0, "Only for "+english.Plural(len(q.KnownErrors), "known error", "")+", by first line: a list holds no patterns or details.")
	return row
}

// digest changes with any quarantine that the plan makes, but not with the clock, which moves a default end date.
func (p *importPlan) digest() string {
	parts := []string{fmt.Sprint(p.access.Project.QuarantineDays())}
	for _, line := range p.lines {
		if q := line.draft; line.left == "" {
			parts = append(parts, fmt.Sprintf("%q %q %q %d %d %q %q %t",
				q.Test.Name, q.Test.Path, q.Reason, *q.AssigneeID, line.End.Unix(), q.Scope(), q.KnownErrors, q.ConfirmFailures))
		}
	}
	return models.Hash(parts...).String()
}
