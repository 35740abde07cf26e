package controls_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/models"
	"flakeward/views/paths"
)

func start(t *testing.T) (*kit.Project, *kit.Browser) {
	t.Helper()
	t.Parallel()
	p := kit.Start(t).AddProject()
	p.Upload(kit.Passing(4))
	return p, p.Owner.Browser()
}

func TestTheRowShowsItsProgressAndOffersOnlyWhatTheRoleMayDo(t *testing.T) {
	p, owner := start(t)
	q := p.Quarantine("t0", kit.JSON{"error": kit.Failure, "branch": "main", "confirm_failures": true, "reason": "<b>slow</b>"})
	p.Play("t0", "FPPPPPP")

	page := owner.Get(p.Page + "/controls").Want(200).Text("main")
	for _, text := range []string{
		"1/2 quarantine slots used", "6 of 10", "likely by luck", "Only branch main", "Known error: " + kit.Failure,
		"No confirmation reruns: the history is too thin", "Extend or edit", "Settings",
	} {
		assert.Contains(t, page, text)
	}
	details := owner.Get(paths.QuarantineDetails(p.Slug, q.ID), "HX-Request", "true").Want(200).Text("body")
	for _, text := range []string{"<b>slow</b>", "Quarantined the test until", "Run #2"} {
		assert.Contains(t, details, text)
	}
	viewed := p.AddMember(models.Viewer).Browser().Get(p.Page + "/controls").Want(200)
	assert.Equal(t, "Fix with AI", viewed.Text("main .menu-item"))
	assert.Empty(t, viewed.Text("#control-settings"))

	owner.Post(paths.ReleaseQuarantine(p.Slug, q.ID), nil).Want(303)
	assert.Contains(t, owner.Get(p.Page+"/controls?state=released").Text("tbody"), "Released by Project Owner")
}

func TestTheDialogAtTheLimitIsDisabled(t *testing.T) {
	p, owner := start(t)
	p.Upload(kit.Passing(5))
	p.Owner.Must(http.MethodPatch, p.API, kit.JSON{"quarantine_limit_percent": 40})
	p.Quarantine("t0")
	p.Quarantine("t1")
	address := paths.NewQuarantine(p.Slug, p.Test("t2").ID)
	assert.Contains(t, owner.Get(address).Text("[data-form-error]"), "Release a test, or raise the limit in the settings")
	dialog := p.AddMember(models.Member).Browser().Get(address).Want(200)
	assert.Equal(t, "Quarantine limit reached (2 of 2). Release a test, or ask an admin to raise the limit.", dialog.Text("[data-form-error]"))
	assert.Equal(t, 1, dialog.Find("#dialog-submit[disabled]").Length())
}

func TestQuarantiningAgainOpensTheExistingQuarantine(t *testing.T) {
	p, owner := start(t)
	q, address := p.Quarantine("t0"), paths.NewQuarantine(p.Slug, p.Test("t0").ID)
	for _, dialog := range []*kit.Response{owner.Get(address).Want(200), owner.Post(address, url.Values{"days": {"7"}}).Want(409)} {
		assert.Equal(t, paths.EditQuarantine(p.Slug, q.ID), dialog.Find("#dialog-form").AttrOr("action", ""))
	}
}

func TestATickedBoxWithNoErrorIsRefusedAndKeepsTheNote(t *testing.T) {
	p, owner := start(t)
	form := url.Values{"days": {"7"}, "reason": {"keep me"}, "only_errors": {"true"}, "error": {" "}}
	dialog := owner.Post(paths.NewQuarantine(p.Slug, p.Test("t0").ID), form).Want(422)
	assert.Equal(t, "keep me", dialog.Text("textarea"))
	assert.Equal(t, "error", dialog.Find("[aria-invalid]").AttrOr("name", ""))
	assert.Empty(t, p.Owner.Items(p.API+"/quarantines"))
}

func TestAStaleDialogChangesNothing(t *testing.T) {
	p, owner := start(t)
	q := p.Quarantine("t0")
	address := paths.EditQuarantine(p.Slug, q.ID)
	form := url.Values{"days": {"90"}, "job": {"e2e"}, "revision": {owner.Get(address).Find("[name=revision]").AttrOr("value", "")}}

	p.Owner.Must(http.MethodPatch, p.QuarantineAPI(q), kit.JSON{"error": "Error: narrow"})
	assert.Regexp(t, "Someone else edited.* Your form had job “e2e”[.]", owner.Post(address, form).Want(409).Text("[data-form-error]"))
	p.Owner.Must(http.MethodDelete, p.QuarantineAPI(q), nil)
	assert.Contains(t, owner.Post(address, form).Want(409).Text("[data-form-error]"), "already ended")
	require.Len(t, p.Reread(q).Errors, 1)
	assert.True(t, q.EndsAt.Equal(p.Reread(q).EndsAt))
}

func TestTheBulkDialogCountsBeforeSaving(t *testing.T) {
	p, owner := start(t)
	p.Quarantine("t0")
	selection := func(names ...string) url.Values {
		values := url.Values{"days": {"7"}}
		for _, name := range names {
			values.Add("test", fmt.Sprint(p.Test(name).ID))
		}
		return values
	}
	address := paths.BulkQuarantine(p.Slug)
	dialog := owner.Get(address + "?" + selection("t0", "t1").Encode()).Want(200).Text("#dialog-form")
	assert.Contains(t, dialog, "1 test will be quarantined")
	assert.Regexp(t, `t0\s*Skipped: already quarantined\s*t1`, dialog)
	assert.Contains(t, owner.Post(address, selection("t1", "t2")).Want(409).Body, "do not fit")
	owner.Post(address, selection("t0", "t1")).Want(303)
	assert.Len(t, p.Owner.Items(p.API+"/quarantines"), 2)
}

func TestAnOutOfRangeSettingChangesNone(t *testing.T) {
	p, owner := start(t)
	form := url.Values{"quarantine_limit_percent": {"7,5"}, "default_duration_days": {"30"}, "max_duration_days": {"60"}, "release_after_passes": {"51"}}
	dialog := owner.Post(paths.ControlSettings(p.Slug), form).Want(422)
	assert.Equal(t, "release_after_passes", dialog.Find("[aria-invalid]").AttrOr("name", ""))
	assert.Equal(t, 14, p.Access(p.Owner).Project.DefaultDurationDays)

	form.Set("release_after_passes", "50")
	owner.Post(paths.ControlSettings(p.Slug), form).Want(303)
	assert.InDelta(t, 7.5, p.Access(p.Owner).Project.QuarantineLimitPercent, 0)
	assert.Equal(t, 60, p.Access(p.Owner).Project.MaxDurationDays)
}

func TestWhatWasTypedForATakenScopeIsCarriedIntoItsQuarantine(t *testing.T) {
	p, owner := start(t)
	q := p.Quarantine("t0", kit.JSON{"branch": "main", "reason": "first", "error": "Error: old"})
	address := paths.NewQuarantine(p.Slug, p.Test("t0").ID)
	form := url.Values{"days": {"60"}, "branch": {"main"}, "reason": {"second"}}

	dialog := owner.Post(address, form).Want(409)
	assert.Equal(t, "first\nsecond", dialog.Find("[name=reason]").Text())
	assert.Equal(t, "60", dialog.Find("[name=days][checked]").AttrOr("value", ""))
	assert.Equal(t, 1, dialog.Find("[name=only_errors][checked]").Length(), "saving must not widen it")

	form["only_errors"], form["error"] = []string{"true"}, []string{"Error: new"}
	assert.Equal(t, 2, owner.Post(address, form).Find("[name=error][value='Error: old'], [name=error][value='Error: new']").Length())
	assert.Equal(t, "first", p.Reread(q).Reason)
}

func TestAnAssigneeWhoHasLeftIsNotReplacedUnasked(t *testing.T) {
	p, owner := start(t)
	id := p.Test("t0").ID
	form := url.Values{"days": {"7"}, "test": {fmt.Sprint(id)}, "assignee": {"gone@example.com"}}
	for _, address := range []string{paths.NewQuarantine(p.Slug, id), paths.BulkQuarantine(p.Slug), paths.AssignTest(p.Slug, id)} {
		assert.Equal(t, "gone@example.com", owner.Post(address, form).Want(422).Text("[name=assignee][aria-invalid] [selected]"), address)
	}
}

func TestReleaseSaysWhatStillCoversTheTest(t *testing.T) {
	p, owner := start(t)
	address := paths.ReleaseQuarantine(p.Slug, p.Quarantine("t0", kit.JSON{"branch": "main"}).ID)
	assert.Contains(t, owner.Get(address).Text("#dialog-form"), "fail the build again")
	p.Quarantine("t0")
	assert.Contains(t, owner.Get(address).Text("#dialog-form"), "stays quarantined for all runs")
	assert.NotContains(t, owner.Get(address).Text("#dialog-form"), "fail the build again")
}

func TestCoveredFailuresSayWhichBuildsFailedAnyway(t *testing.T) {
	p, owner := start(t)
	q := p.Quarantine("t0")
	p.Upload(kit.Outcomes{"t0": "F", "t1": "P", "t2": "P", "t3": "P"})
	p.Upload(kit.Outcomes{"t0": "F", "t1": "F", "t2": "P", "t3": "P"})
	page := owner.Get(paths.Quarantine(p.Slug, q.ID))
	assert.Equal(t, 2, page.Find("main li a:contains('Run #')").Length())
	assert.Equal(t, "Run #3", page.Text("li:contains('Build failed anyway') a"))
}

func TestTheDialogOffersNothingPastTheLongestDuration(t *testing.T) {
	p, owner := start(t)
	p.Owner.Must(http.MethodPatch, p.API, kit.JSON{"max_duration_days": 7})
	dialog := owner.Get(paths.NewQuarantine(p.Slug, p.Test("t0").ID))
	assert.Equal(t, "7 days", dialog.Text(".segmented"))
	assert.Equal(t, 1, dialog.Find("[name=days][checked]").Length())
	settings := owner.Get(paths.ControlSettings(p.Slug))
	assert.Equal(t, "7", settings.Find("[name=default_duration_days][checked]").AttrOr("value", ""))
}

func TestAPagePastTheEndOfAListLeadsToTheLast(t *testing.T) {
	p, owner := start(t)
	p.Upload(kit.Passing(models.DefaultPageSize + 1))
	id := p.Test("t0").ID
	for _, list := range []string{p.Page + "/tests?q=t", p.Page + "/runs/2"} {
		assert.Equal(t, paths.With(list, "page", "2"), owner.Get(paths.With(list, "page", "3")).Want(303).Header.Get("Location"))
	}
	for _, list := range []string{
		p.Page + "/controls", p.Page + "/controls?tab=candidates", paths.TestResults(p.Slug, id), paths.Jobs(p.Slug), paths.Retries(p.Slug), paths.Inbox,
	} {
		assert.Equal(t, list, owner.Get(paths.With(list, "page", "2")).Want(303).Header.Get("Location"))
	}
}
