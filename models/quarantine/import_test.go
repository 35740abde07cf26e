package quarantine_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/verdict"
	"flakeward/internal/core/wire"
	"flakeward/internal/test/kit"
	"flakeward/models"
	"flakeward/models/quarantine"
)

func preview(p *kit.Project, list string) wire.ImportPlan {
	return kit.Decode[wire.ImportPlan](p.Owner.Must(http.MethodPost, p.API+"/quarantines/import/preview", wire.Import{Text: list}))
}

func tryImport(p *kit.Project, list, digest string) *kit.Response {
	return p.Owner.Do(http.MethodPost, p.API+"/quarantines/import", wire.Import{Text: list, Digest: digest})
}

func inForceByName(p *kit.Project) map[string]wire.Quarantine {
	byName := map[string]wire.Quarantine{}
	for _, q := range kit.Decode[wire.List[wire.Quarantine]](p.Owner.Must(http.MethodGet, p.API+"/quarantines", nil)).Items {
		byName[q.Test] = q
	}
	return byName
}

func inDays(s *kit.Server, days int) string {
	return s.Clock.Now().AddDate(0, 0, days).Format(time.DateOnly)
}

func TestAnImportAppliesItsPreviewAndTellsAnAssigneeOnce(t *testing.T) {
	s, p := start(t, 20)
	ann := s.AddPerson("Ann Lee", "ann@example.com")
	p.Join(ann, models.Viewer)
	p.Upload(kit.Outcomes{"shop › skipped": "S", "shop › pays by card": "P"})
	p.Quarantine("t3", kit.JSON{"reason": "Kept"})
	list := fmt.Sprintf("Test,Reason,Assignee,End date\nT1,Slow,ann lee,%s\nskipped,,ANN@example.com,%s\nshop > pays by crad\nt3,Other\nt1,,Ann <ann@example.com>\n",
		inDays(s, 5), inDays(s, 90))

	plan := preview(p, list)
	assert.Equal(t, "3 tests will be quarantined. 1 has not been seen in any run, so check the spelling. 2 lines are left alone.", plan.Summary)
	require.Len(t, plan.Rows, 5)
	assert.Equal(t, wire.ImportUnseen, plan.Rows[2].Action)
	assert.Equal(t, "shop › pays by card", plan.Rows[2].Near)
	assert.Equal(t, []string{"The same test as line 2."}, plan.Rows[4].Notes)
	assert.Len(t, inForceByName(p), 1, "a preview changes nothing")

	s.Clock.Advance(time.Millisecond)
	tryImport(p, list, plan.Digest).Want(200)
	held := inForceByName(p)
	assert.Len(t, held, 4)
	assert.Equal(t, "Slow", held["t1"].Reason)
	assert.Equal(t, "Kept", held["t3"].Reason)
	assert.Equal(t, "ann@example.com", *held["shop › skipped"].Assignee)
	assert.Equal(t, inDays(s, 5)+" 23:59:59", held["t1"].EndsAt.UTC().Format(time.DateTime))
	assert.Equal(t, 90*kit.Day, held["shop › skipped"].EndsAt.Sub(held["shop › skipped"].CreatedAt))
	assert.Equal(t, 14*kit.Day, held["shop › pays by crad"].EndsAt.Sub(held["shop › pays by crad"].CreatedAt))
	assert.Len(t, ann.ReadInbox(), 1)

	assert.Zero(t, kit.Decode[wire.ImportPlan](tryImport(p, list, "").Want(200)).New)
	assert.Equal(t, held, inForceByName(p), "importing twice is harmless")
}

func TestAnImportReportsEveryProblemAndAppliesNothing(t *testing.T) {
	s, p := start(t, 20)
	p.Upload(kit.Outcomes{"a › x": "P", "b › x": "P", "pkg › TestA": "P"}, func(r *wire.Run) { r.Results[2].Framework = "go" })
	mark(p, "t1", true).Want(200)
	mark(p, "pkg › TestA", true).Want(200)
	list := fmt.Sprintf("Test,Assignee,Until,Reason\nt0\nx\nt1\nt2,Nobody\nt3,,%s\nt4,,%s\nt5,,,One\nT5,,,Another\npkg › TestA/unseen\nunseen\n", inDays(s, -1), inDays(s, 91))

	refusal := tryImport(p, list, "").Want(422).Body
	for _, want := range []string{
		"7 problems", "Line 3: “x” is ambiguous", "Line 4: “t1” is critical", "Line 5: The assignee “Nobody”", "has passed", "Line 7: The end date",
		"Line 9: “t5” is also on line 8, with another reason", "Line 10: “TestA/unseen” is a subtest",
	} {
		assert.Contains(t, refusal, want)
	}
	assert.Contains(t, tryImport(p, "t0\nt2;Slow", "").Want(422).Body, "Line 2: This line has more cells")
	assert.Contains(t, tryImport(p, strings.Join(names(20)[2:], "\n"), "").Want(422).Body, "Line 12: These 18 tests do not fit")
	assert.Empty(t, inForceByName(p))
	assert.Zero(t, s.DB().Where("name = 'unseen'").Find(&[]models.Test{}).RowsAffected)
}

func TestAnImportIsRefusedIfItWouldDifferFromItsPreview(t *testing.T) {
	_, p := start(t, 8)
	plan := preview(p, "adds\nt1")
	p.Upload(kit.Outcomes{"cart › adds": "P"})
	tryImport(p, "adds\nt1", plan.Digest).Want(409)
	assert.Empty(t, inForceByName(p))
}

func TestAnUnseenTestIsCoveredFromItsFirstRunAndAlone(t *testing.T) {
	s, p := start(t, 8)
	tryImport(p, "Our skips\nAs of Monday\n\nshop › new\nshop › never", "").Want(200)
	require.Len(t, inForceByName(p), 2, "the title is no test")
	q := inForceByName(p)["shop › new"]
	s.RunJobs()
	browser := p.Owner.Browser()
	assert.Contains(t, browser.Get(p.Page+"/controls").Want(200).Body, "Not seen yet")
	for _, page := range []string{"", fmt.Sprint("/tests/", q.TestID), fmt.Sprint("/quarantines/", q.ID), fmt.Sprint("/quarantines/", q.ID, "/edit"), "/teams"} {
		browser.Get(p.Page + page).Want(200)
	}
	testPage := browser.Get(fmt.Sprint(p.Page, "/tests/", q.TestID)).Body
	assert.Contains(t, testPage, "Never ran")
	assert.NotContains(t, testPage, "Healthy")
	p.Owner.Must(http.MethodGet, p.QuarantineAPI(q)+"/fix-instructions", nil)
	assert.Equal(t, 8, slots(t, s, p).ActiveTests)

	in := func(file string) func(*wire.Run) { return func(r *wire.Run) { r.Results[0].Path = file } }
	assert.Equal(t, verdict.BuildFailed, p.Upload(kit.Outcomes{"admin › shop › new": "F"}).Verdict.Build)
	assert.Equal(t, verdict.BuildPassed, p.Upload(kit.Outcomes{"shop › new": "F"}, in("web/shop.test.js")).Verdict.Build)
	assert.Equal(t, verdict.BuildFailed, p.Upload(kit.Outcomes{"shop › new": "F"}, in("admin/shop.test.js")).Verdict.Build, "a namesake")
	assert.True(t, p.Test("shop › new").Listed)

	never := inForceByName(p)["shop › never"]
	s.Clock.Advance(15 * kit.Day)
	s.RunJobs()
	assert.Equal(t, "expired", *p.Reread(never).ReleaseReason)
}

func TestAnUnseenTestOfAKnownFileIsCoveredOnlyThere(t *testing.T) {
	_, p := start(t, 20)
	in := func(folder string) func(*wire.Run) {
		return func(r *wire.Run) {
			for i := range r.Results {
				r.Results[i].Path, r.Results[i].Framework = folder+"/test_cart.py", "pytest"
			}
		}
	}
	p.Upload(kit.Outcomes{"test_cart › test_a": "P", "test_cart › test_taken": "P"}, in("api"))
	p.Upload(kit.Outcomes{"test_cart › test_b": "P"}, in("svc"))
	tryImport(p, "svc/test_cart.py::test_new\nsvc/test_cart.py::test_taken\napi/test_cart.py::test_both\nsvc/test_cart.py::test_both", "").Want(200)
	require.Len(t, inForceByName(p), 4)

	build := func(title, folder string) verdict.Build {
		return p.Upload(kit.Outcomes{"test_cart › " + title: "F"}, in(folder)).Verdict.Build
	}
	for _, title := range []string{"test_new", "test_taken"} {
		assert.Equal(t, verdict.BuildFailed, build(title, "api"), "the namesake of %s came first", title)
		assert.Equal(t, verdict.BuildPassed, build(title, "svc"), title)
	}
	assert.Equal(t, verdict.BuildPassed, build("test_both", "svc"))
	assert.Equal(t, verdict.BuildPassed, build("test_both", "api"))
}

func TestAnImportMeasuresEachTestAsAQuarantineOfItsOwnWould(t *testing.T) {
	s, p := start(t, 20)
	for _, letter := range strings.Split("PFPPPFPP", "") {
		p.Upload(kit.Outcomes{"t0": letter, "t1": "P", "t2": "S"})
		p.Upload(kit.Outcomes{"t2": letter}, kit.OnBranch("other"))
	}
	p.Upload(kit.Outcomes{"elsewhere": "F"}, kit.OnBranch("other"))
	tryImport(p, "t0\nt1\nt2\nelsewhere\nshop › unseen", "").Want(200)

	var (
		all     []models.Quarantine
		project models.Project
	)
	require.NoError(t, s.DB().Preload("Test").Find(&all).Error)
	require.Len(t, all, 5)
	require.NoError(t, s.DB().Take(&project, all[0].ProjectID).Error)
	for _, q := range all {
		alone := q
		require.NoError(t, quarantine.MeasureProgress(s.DB(), &project, &alone))
		assert.Equal(t, q.Test.Name[0] == 't', q.RunsAtHome, q.Test.Name)
		assert.Equal(t, alone.Odds, q.Odds, q.Test.Name)
		assert.Equal(t, alone.PassesNeeded, q.PassesNeeded, q.Test.Name)
	}
}

func TestAnImportedQuarantineWaitsForItsSkipToBeRemoved(t *testing.T) {
	s, p := start(t, 20)
	with := func(letter string) kit.Outcomes {
		outcomes := kit.Passing(20)
		outcomes["t0"] = letter
		return outcomes
	}
	skipOften := func() {
		for range 15 {
			p.Upload(with("S"))
		}
		s.RunJobs()
	}
	skipOften()
	try(p, kit.JSON{"test": "t0"}).Want(409)
	tryImport(p, "t0", "").Want(200)
	q := inForceByName(p)["t0"]
	s.RunJobs()
	require.Nil(t, p.Reread(q).ReleaseReason)

	assert.Equal(t, verdict.BuildPassed, p.Upload(with("F"), kit.OnBranch("remove-skips")).Verdict.Build)
	skipOften()
	require.Nil(t, p.Reread(q).ReleaseReason, "the default branch still skips it")

	assert.Equal(t, verdict.BuildPassed, p.Upload(with("F")).Verdict.Build)
	skipOften()
	assert.Equal(t, new("stopped_running"), p.Reread(q).ReleaseReason)
}

func TestADownloadOfQuarantinesImportsNoWiderThanItWas(t *testing.T) {
	s, from := start(t, 8)
	from.Upload(kit.Outcomes{"-1 is odd": "P"})
	from.Quarantine("-1 is odd", kit.JSON{"reason": "=slow;\n@ann", "job": "e2e", "error": "Error: boom"})
	from.Owner.Must(http.MethodDelete, from.QuarantineAPI(from.Quarantine("t1")), nil)
	to := s.AddProject()
	to.Upload(kit.Passing(8))

	tryImport(to, from.Owner.Must(http.MethodGet, from.API+"/quarantines.csv?state=all", nil).Body, "").Want(200)
	held := inForceByName(to)
	require.Len(t, held, 1)
	assert.Equal(t, "=slow;\n@ann", held["-1 is odd"].Reason)
	assert.Equal(t, "e2e", held["-1 is odd"].Job)
	assert.Equal(t, []verdict.KnownError{{Line: "Error: boom"}}, held["-1 is odd"].Errors)
}
