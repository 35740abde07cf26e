package quarantine

import (
	"net/mail"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"flakeward/internal/core/verdict"
	"flakeward/models"
)

// draft gives a line its quarantine, and notes each term that cannot be had.
func (p *importPlan) draft(line *importLine) {
	line.draft = Draft(p.tx, p.access, line.test)
	line.draft.Imported = true
	known := make([]verdict.KnownError, len(line.Errors))
	for i, text := range line.Errors {
		known[i].Line = text
	}
	terms := Terms{Reason: &line.Reason, Branch: &line.Branch, Pipeline: &line.Pipeline, Job: &line.Job, KnownErrors: &known}
	if err := terms.apply(p.tx, p.access.Project, &line.draft); err != nil {
		p.refuse(line, "%s", err)
	}
	if !line.End.IsZero() {
		p.setEnd(line)
	}
	if line.Assignee != "" {
		p.setAssignee(line)
	}
}

// setEnd lets the last day that the project allows be named, though the quarantine cannot last all of it.
func (p *importPlan) setEnd(line *importLine) {
	days := p.access.Project.MaxDurationDays
	latest := p.tx.Now.Add(time.Duration(days) * day)
	switch {
	case !line.End.After(p.tx.Now):
		p.refuse(line, "The end date, %s, has passed. Give a later one, or none.", date(line.End))
	case !line.End.After(latest):
		line.draft.EndsAt = line.End.UTC().Truncate(time.Microsecond)
	case line.WholeDay && date(line.End) == date(latest):
		line.draft.EndsAt = latest
	default:
		p.refuse(line, "The end date, %s, is too far off. In this project a quarantine lasts at most %d days, which is until %s.", date(line.End), days, date(latest))
	}
}

func (p *importPlan) setAssignee(line *importLine) {
	plain := func(text string) string {
		return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(text)), " "))
	}
	wanted := strings.TrimPrefix(plain(line.Assignee), "mailto:")
	if address, err := mail.ParseAddress(wanted); err == nil {
		wanted = address.Address
	}
	found := slices.DeleteFunc(slices.Clone(p.people), func(user models.User) bool { return user.Email != wanted })
	if len(found) == 0 {
		found = slices.DeleteFunc(slices.Clone(p.people), func(user models.User) bool { return plain(user.Name) != wanted })
	}
	switch len(found) {
	case 0:
		p.refuse(line, "The assignee “%s” is not a member of this project. Give a member's email address or full name.", line.Assignee)
	case 1:
		line.draft.AssigneeID = &found[0].ID
	default:
		p.refuse(line, "%d members are named “%s”. Give an email address, such as %s.", len(found), line.Assignee, found[0].Email)
	}
}
