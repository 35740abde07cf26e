// Package testview draws the Test Explorer, a test's page and panel, and the dialogs that change a test.
package testview

import (
	"context"
	"slices"
	"strconv"

	"flakeward/internal/core/flakiness"
	"flakeward/models"
	"flakeward/models/tests"
	"flakeward/models/watch"
	"flakeward/views/paths"
	"flakeward/views/ui"
)

// ButtonPlace says where a Test Controls button stands.
type ButtonPlace struct {
	// ID must be unique on the page, side panel included.
	ID string
	// Run is the number of the run being viewed, whose error the quarantine dialog starts from, or 0.
	Run int
}

func trigger(test tests.Controls, id string) ui.Action {
	switch {
	case len(test.Quarantines) > 0:
		last := slices.MaxFunc(test.Quarantines, func(a, b models.Quarantine) int { return a.EndsAt.Compare(b.EndsAt) })
		return ui.Action{ID: id, Label: "Quarantined · ends " + ui.Date(last.EndsAt), Icon: ui.IconShield}
	case test.TreatedAsCritical:
		return ui.Action{ID: id, Label: "Critical", Icon: ui.IconCritical}
	}
	return ui.Action{ID: id, Label: "Test Controls", Icon: ui.IconShield}
}

// menuGroups returns the actions that the role may take, in groups. None is empty.
func menuGroups(access models.Access, test tests.Controls, place ButtonPlace) [][]ui.Action {
	groups := [][]ui.Action{quarantineActions(access, test, place), testActions(access, test), watchActions(access, test)}
	return slices.DeleteFunc(groups, func(group []ui.Action) bool { return len(group) == 0 })
}

func quarantineActions(access models.Access, test tests.Controls, place ButtonPlace) (actions []ui.Action) {
	slug, canEdit := access.Project.Slug, access.Can(models.Edit)
	for _, q := range test.Quarantines {
		scope := ""
		if len(test.Quarantines) > 1 {
			scope = " (" + q.Scope() + ")"
		}
		if canEdit {
			actions = append(actions,
				ui.Action{Label: "Extend or edit" + scope, Icon: ui.IconEdit, Dialog: paths.EditQuarantine(slug, q.ID)},
				ui.Action{Label: "Release" + scope, Icon: ui.IconRelease, Dialog: paths.ReleaseQuarantine(slug, q.ID)})
		}
	}
	if len(test.Quarantines) > 0 {
		actions = append(actions, ui.Action{Label: "Fix with AI", Icon: ui.IconSparkle, Dialog: paths.FixQuarantine(slug, test.Quarantines[0].ID)})
	}
	if !canEdit || test.TreatedAsCritical {
		return actions
	}
	add := ui.Action{Label: "Quarantine", Icon: ui.IconShield, Dialog: paths.NewQuarantine(slug, test.ID)}
	if place.Run != 0 {
		add.Dialog = paths.With(add.Dialog, "run", strconv.Itoa(place.Run))
	}
	if len(test.Quarantines) > 0 {
		add.Label, add.Icon, add.Dialog = "Quarantine in another scope", ui.IconPlus, paths.With(add.Dialog, "scope", "new")
	}
	return append(actions, add)
}

func testActions(access models.Access, test tests.Controls) (actions []ui.Action) {
	slug := access.Project.Slug
	if access.Can(models.Administer) && len(test.Quarantines) == 0 {
		mark := ui.Action{
			Label: "Mark critical", Icon: ui.IconCritical,
			Post: paths.MarkCritical(slug, test.ID), Values: map[string]string{"critical": strconv.FormatBool(!test.Critical())},
		}
		if test.Critical() {
			mark.Label = "Unmark critical"
		}
		actions = append(actions, mark)
	}
	if access.Can(models.Edit) {
		actions = append(actions,
			ui.Action{Label: "Assign", Icon: ui.IconUser, Dialog: paths.AssignTest(slug, test.ID)},
			ui.Action{Label: "Retry settings", Icon: ui.IconRetry, Dialog: paths.TestSettings(slug, test.ID)},
			ui.Action{Label: "Merge", Icon: ui.IconBranch, Dialog: paths.MergeTest(slug, test.ID)})
	}
	return actions
}

func watchActions(access models.Access, test tests.Controls) []ui.Action {
	action := func(label string, watching bool, branches watch.Branches) ui.Action {
		return ui.Action{
			Label: label, Icon: ui.IconEye, Post: paths.Watch(access.Project.Slug, test.ID),
			Values: map[string]string{"watch": strconv.FormatBool(watching), "branches": string(branches)},
		}
	}
	switch {
	case test.Watch == nil:
		return []ui.Action{action("Watch", true, watch.DefaultBranch)}
	case test.Watch.AllBranches:
		return []ui.Action{action("Watch only the default branch", true, watch.DefaultBranch), action("Stop watching", false, "")}
	}
	return []ui.Action{action("Watch all branches", true, watch.AllBranches), action("Stop watching", false, "")}
}

// hasHealth is false for a test that is healthy only because it has never run.
func hasHealth(test tests.Entry) bool {
	return test.Health != flakiness.Healthy || !test.Activity.LastRanAt.IsZero()
}

// inactivity says why a test is not active, or "" if it is.
func inactivity(ctx context.Context, activity models.Activity) string {
	switch {
	case activity.Active(ui.Now(ctx)):
		return ""
	case activity.Stopped:
		return "Stopped running"
	case activity.LastRanAt.IsZero():
		return "Never ran"
	}
	return "Inactive"
}
