package quarantine_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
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

func start(t *testing.T, tests int) (*kit.Server, *kit.Project) {
	t.Helper()
	t.Parallel()
	s := kit.Start(t)
	p := s.AddProject()
	p.Upload(kit.Passing(tests))
	return s, p
}

func try(p *kit.Project, body kit.JSON) *kit.Response {
	return p.Owner.Do(http.MethodPost, p.API+"/quarantines", body)
}

func mark(p *kit.Project, name string, critical bool) *kit.Response {
	return p.Owner.Do(http.MethodPatch, fmt.Sprintf("%s/tests/%d", p.API, p.Test(name).ID), kit.JSON{"critical": critical})
}

func slots(t *testing.T, s *kit.Server, p *kit.Project) quarantine.Slots {
	t.Helper()
	counted, err := s.Quarantines.Slots(t.Context(), p.Access(p.Owner))
	require.NoError(t, err)
	return counted
}

func TestAQuarantineCoversFromTheNextRunUntilReleased(t *testing.T) {
	s, p := start(t, 4)
	failing := kit.Outcomes{"t0": "F"}
	assert.Equal(t, verdict.BuildFailed, p.Upload(failing).Verdict.Build)

	q := p.Quarantine("t0", kit.JSON{"reason": "  slow backend "})
	assert.Equal(t, "slow backend", q.Reason)
	assert.Equal(t, "manual", q.Source)
	assert.Equal(t, "owner@example.com", *q.Assignee)
	assert.Equal(t, 14*kit.Day, q.EndsAt.Sub(q.CreatedAt))
	covered := p.Upload(failing)
	assert.Equal(t, verdict.BuildPassed, covered.Verdict.Build)

	p.Owner.Must(http.MethodDelete, p.QuarantineAPI(q)+"?reason=fixed", nil)
	assert.Equal(t, verdict.BuildFailed, p.Upload(failing).Verdict.Build)
	assert.Equal(t, "manual", *p.Reread(q).ReleaseReason)
	assert.Zero(t, slots(t, s, p).Used)

	failures := p.Owner.Items(p.QuarantineAPI(q) + "/covered-failures")
	require.Len(t, failures, 1)
	assert.EqualValues(t, covered.Number, failures[0]["run"])
	assert.Equal(t, kit.Failure, failures[0]["error"])
	history := p.Owner.Items(p.QuarantineAPI(q) + "/history")
	require.Len(t, history, 2)
	assert.Equal(t, "Released by Project Owner: fixed", history[0]["reason"])

	for _, method := range []string{http.MethodDelete, http.MethodPatch} {
		assert.Contains(t, p.Owner.Do(method, p.QuarantineAPI(q), kit.JSON{}).Want(409).Body, "already ended (Released by Project Owner)")
	}
}

func TestBadTermsNameTheirFieldAndStoreNothing(t *testing.T) {
	s, p := start(t, 4)
	six := make([]verdict.KnownError, 6)
	for field, bodies := range map[string][]kit.JSON{
		"days":     {{"days": 0}, {"days": 15}, {"days": 91}},
		"ends_at":  {{"ends_at": s.Clock.Ago(time.Second)}, {"ends_at": s.Clock.Ago(-91 * kit.Day)}, {"days": 7, "ends_at": s.Clock.Ago(-kit.Day)}},
		"assignee": {{"assignee": "stranger@example.com"}},
		"error":    {{"error": " \n "}, {"errors": []kit.JSON{{"line": "", "detail": "x"}}}},
		"errors":   {{"errors": six}},
		"reason":   {{"reason": strings.Repeat("x", 4001)}},
	} {
		for _, body := range bodies {
			body["test"] = "t0"
			assert.Equal(t, field, try(p, body).Want(422).JSON()["field"], body)
		}
	}
	assert.Empty(t, p.Owner.Items(p.API+"/quarantines?state=all"))
}

func TestATestHoldsOneQuarantineAScopeInOneSlot(t *testing.T) {
	s, p := start(t, 2)
	p.Quarantine("t0")
	assert.Contains(t, try(p, kit.JSON{"test": "t0", "branch": " "}).Want(409).Body, "already quarantined")
	scoped := p.Quarantine("t0", kit.JSON{"branch": "release/*"})
	assert.Equal(t, quarantine.Slots{Used: 1, Limit: 1, ActiveTests: 2}, slots(t, s, p))
	p.Owner.Do(http.MethodPatch, p.QuarantineAPI(scoped), kit.JSON{"branch": ""}).Want(409)
	assert.Equal(t, "Quarantine limit reached (1 of 1). Release a test, or fix one: the limit cannot go higher.",
		try(p, kit.JSON{"test": "t1"}).Want(409).JSON()["detail"])
}

func TestTheLimitRoundsDownAndLoweringItReleasesNothing(t *testing.T) {
	s, p := start(t, 149)
	p.Quarantine("t0")
	p.Quarantine("t1")
	for percent, limit := range map[float64]int{0.5: 1, 2: 2, 2.02: 3, 50: 74} {
		p.Owner.Must(http.MethodPatch, p.API, kit.JSON{"quarantine_limit_percent": percent})
		s.RunJobs()
		assert.Equal(t, quarantine.Slots{Used: 2, Limit: limit, ActiveTests: 149}, slots(t, s, p), percent)
	}
}

func TestPastItsEndDateAQuarantineBlocksNothingBeforeAnyJobRuns(t *testing.T) {
	s, p := start(t, 4)
	p.Quarantine("t0", kit.JSON{"days": 7})
	p.Quarantine("t1", kit.JSON{"days": 7})
	s.Clock.Advance(7 * kit.Day)

	assert.Empty(t, p.Owner.Items(p.API+"/quarantines?state=active"))
	assert.Equal(t, "expired", p.Owner.Items(p.API + "/quarantines?state=released")[0]["release_reason"])
	assert.Zero(t, slots(t, s, p).Used)
	assert.Equal(t, verdict.BuildFailed, p.Upload(kit.Outcomes{"t0": "F"}).Verdict.Build)
	p.Quarantine("t0")
	mark(p, "t1", true).Want(200)
}

func TestCriticalAndInactiveTestsAreRefusedWithTheReason(t *testing.T) {
	s, p := start(t, 4)
	mark(p, "t0", true).Want(200)
	assert.Contains(t, try(p, kit.JSON{"test": "t0"}).Want(409).Body, "is critical")
	p.Quarantine("t1")
	assert.Contains(t, mark(p, "t1", true).Want(409).Body, "Release it")
	s.Clock.Advance(31 * kit.Day)
	assert.Contains(t, try(p, kit.JSON{"test": "t2"}).Want(409).Body, "not active")
}

func TestAnUnknownNameSuggestsNearMatches(t *testing.T) {
	_, p := start(t, 2)
	p.Upload(kit.Outcomes{"cart.spec.ts › adds an item": "P", "login.spec.ts › signs out": "P"})
	for _, name := range []string{"adds an", "cart.spec.ts > Adds an itme"} {
		detail := try(p, kit.JSON{"test": name}).Want(404).JSON()["detail"]
		assert.Contains(t, detail, "Did you mean “cart.spec.ts › adds an item”?")
	}
	assert.NotContains(t, try(p, kit.JSON{"test": "%"}).Want(404).Body, "Did you mean")
}

func TestAnEditChangesOnlyWhatItNames(t *testing.T) {
	s, p := start(t, 2)
	member := p.AddMember(models.Member)
	known := []verdict.KnownError{{Line: "Error: a", Detail: "Locator: b"}, {Line: "Error: c"}}
	q := p.Quarantine("t0", kit.JSON{"reason": "why", "errors": known})
	edit := func(body kit.JSON) wire.Quarantine {
		return kit.Decode[wire.Quarantine](member.Must(http.MethodPatch, p.QuarantineAPI(q), body))
	}

	edited := edit(kit.JSON{"days": 60, "assignee": strings.ToUpper(member.User.Email)})
	assert.WithinDuration(t, s.Clock.Now().Add(60*kit.Day), edited.EndsAt, time.Second)
	assert.Equal(t, member.User.Email, *edited.Assignee)
	assert.Equal(t, "why", edited.Reason)
	assert.Equal(t, known, edited.Errors)
	assert.Equal(t, known, edit(kit.JSON{"error": edited.Error, "errors": edited.Errors}).Errors, "sending an answer back must not widen it")
	assert.Empty(t, edit(kit.JSON{"error": nil}).Errors)
	assert.Len(t, p.Owner.Items(p.QuarantineAPI(q)+"/history"), 3)
}

func TestThirtyRequestsRaceForTwelveSlots(t *testing.T) {
	s, p := start(t, 30)
	p.Owner.Must(http.MethodPatch, p.API, kit.JSON{"quarantine_limit_percent": 40})
	statuses := make([]int, 30)
	var requests sync.WaitGroup
	for i := range statuses {
		requests.Go(func() { statuses[i] = try(p, kit.JSON{"test": fmt.Sprintf("t%d", i)}).Status })
	}
	requests.Wait()
	counts := map[int]int{}
	for _, status := range statuses {
		counts[status]++
	}
	assert.Equal(t, map[int]int{201: 12, 409: 18}, counts)
	assert.Equal(t, 12, slots(t, s, p).Used)
}

func TestQuarantiningAndMarkingCriticalCannotBothWin(t *testing.T) {
	_, p := start(t, 30)
	for i := range 15 {
		name := fmt.Sprintf("t%d", i)
		var quarantined, marked int
		var requests sync.WaitGroup
		requests.Go(func() { quarantined = try(p, kit.JSON{"test": name}).Status })
		requests.Go(func() { marked = mark(p, name, true).Status })
		requests.Wait()
		assert.Contains(t, [][2]int{{201, 409}, {409, 200}}, [2]int{quarantined, marked})
	}
}

func TestRemovalHandsQuarantinesOver(t *testing.T) {
	s, p := start(t, 2)
	member := p.AddMember(models.Member)
	q := p.Quarantine("t0", kit.JSON{"assignee": member.User.Email})
	removal := models.Removal{Access: p.Access(p.Owner), UserID: member.User.ID, HeirID: p.Owner.User.ID}
	require.NoError(t, s.Store.WriteProject(t.Context(), p.ID, func(tx *models.Tx, _ *models.Project) error {
		return s.Store.On.MemberRemoved.Send(tx, removal)
	}))
	assert.Equal(t, "owner@example.com", *p.Reread(q).Assignee)
}

func TestTheLongestDurationBindsNewQuarantinesAndExtensions(t *testing.T) {
	s, p := start(t, 6)
	long := p.Quarantine("t0", kit.JSON{"days": 90})
	p.Owner.Must(http.MethodPatch, p.API, kit.JSON{"max_duration_days": 7})

	assert.Contains(t, try(p, kit.JSON{"test": "t1", "days": 14}).Want(422).Body, "lasts 7 days")
	try(p, kit.JSON{"test": "t1", "ends_at": s.Clock.Now().Add(8 * kit.Day)}).Want(422)
	p.Owner.Do(http.MethodPost, p.API+"/quarantines/bulk", kit.JSON{"tests": []string{"t1"}, "days": 14}).Want(422)
	short := p.Quarantine("t1")
	assert.WithinDuration(t, s.Clock.Now().Add(7*kit.Day), short.EndsAt, time.Minute, "the default is 14 days")
	p.Owner.Do(http.MethodPatch, p.QuarantineAPI(short), kit.JSON{"days": 14}).Want(422)

	p.Owner.Do(http.MethodPatch, p.QuarantineAPI(long), kit.JSON{"ends_at": long.EndsAt.Add(time.Second)}).Want(422)
	p.Owner.Must(http.MethodPatch, p.QuarantineAPI(long), kit.JSON{"ends_at": long.EndsAt, "reason": "kept"})
	assert.True(t, long.EndsAt.Equal(p.Reread(long).EndsAt))
}

func TestAGoSubtestOfACriticalTestIsNeverQuarantined(t *testing.T) {
	s, p := start(t, 10)
	const parent, subtest, lookAlike = "ex.com/m › TestA", "ex.com/m › TestA/b/c", "ex.com/m › TestAb/c"
	for _, ago := range []time.Duration{2 * time.Hour, 0} {
		p.Upload(kit.Outcomes{"ex.com": "P", parent: "P", subtest: "FP", lookAlike: "FP"}, kit.At(s.Clock.Ago(ago)), func(r *wire.Run) {
			for i := range r.Results {
				r.Results[i].Framework = "go"
			}
		})
	}
	mark(p, "ex.com", true).Want(200)
	mark(p, parent, true).Want(200)
	assert.Contains(t, try(p, kit.JSON{"test": subtest}).Want(409).Body, "subtest of a critical test")
	assert.Len(t, p.Owner.Items(p.API+"/candidates"), 1)
	assert.Contains(t, p.Owner.Browser().Get(fmt.Sprintf("%s/tests/%d", p.Page, p.Test(subtest).ID)).Text(".callout"), "never quarantined")

	p.Owner.Must(http.MethodPatch, p.API, kit.JSON{"auto_quarantine": true})
	require.NoError(t, s.Quarantines.AutoQuarantine(t.Context()))
	taken := p.Owner.Items(p.API + "/quarantines")
	require.Len(t, taken, 1)
	assert.Equal(t, lookAlike, taken[0]["test"])

	mark(p, parent, false).Want(200)
	p.Quarantine(subtest)
	assert.Contains(t, mark(p, parent, true).Want(409).Body, "The subtest")
}

func TestANumberedNamesakeOfACriticalTestIsNeverQuarantined(t *testing.T) {
	_, p := start(t, 10)
	const first, namesake, lookAlike = "cart › row", "cart › row #12", "cart › row #2 again"
	p.Upload(kit.Outcomes{first: "P", namesake: "P", lookAlike: "P"}, func(r *wire.Run) {
		for i := range r.Results {
			r.Results[i].Framework = "jest"
		}
	})
	p.Quarantine(lookAlike)
	mark(p, first, true).Want(200)
	assert.Contains(t, try(p, kit.JSON{"test": namesake}).Want(409).Body, "namesake of a critical test")

	mark(p, first, false).Want(200)
	p.Quarantine(namesake)
	assert.Contains(t, mark(p, first, true).Want(409).Body, "The namesake")
}
