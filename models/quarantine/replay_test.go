package quarantine_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/handlers/api"
	"flakeward/internal/core/wire"
	"flakeward/internal/test/kit"
	"flakeward/models"
	"flakeward/models/quarantine"
)

// replayed follows a replay to its end.
func replayed(t *testing.T, s *kit.Server, p *kit.Project, days int, settings kit.JSON) (current, proposed api.ReplayFigures) {
	t.Helper()
	answer := p.Owner.Must("POST", p.API+"/replay", kit.JSON{"days": days, "settings": settings})
	for answer.Status == http.StatusAccepted {
		time.Sleep(50 * time.Millisecond)
		answer = p.Owner.Must("GET", strings.TrimPrefix(answer.JSON()["url"].(string), s.URL+api.Prefix), nil)
	}
	body := kit.Decode[api.Replay](answer)
	return *body.Current, *body.Proposed
}

// hourly uploads a run an hour for each letter, ending an hour ago.
func hourly(s *kit.Server, p *kit.Project, letters string) {
	for i, letter := range letters {
		p.Play("a", string(letter), kit.At(s.Clock.Ago(time.Duration(len(letters)-i)*time.Hour)))
	}
}

func liveFigures(t *testing.T, s *kit.Server, p *kit.Project, since time.Time) (live api.ReplayFigures) {
	t.Helper()
	require.NoError(t, s.DB().Raw(`SELECT count(*) FILTER (WHERE created_at >= @since) AS quarantined, count(*) FILTER (WHERE released_at >= @since) AS released
		FROM quarantines WHERE project_id = @project`, map[string]any{"since": since, "project": p.ID}).Scan(&live).Error)
	overview := kit.Decode[api.ProjectOverview](p.Owner.Must("GET", fmt.Sprint(p.API, "/overview?days=", int(s.Clock.Now().Sub(since)/kit.Day)), nil))
	live.BuildsSaved, live.Escapes = overview.BuildsSaved, overview.Escapes
	return live
}

// liveWeeks has CI, people and the jobs work for 17 days, with shards, variants, re-runs, pull requests, breaks and a test that goes away.
func liveWeeks(t *testing.T, s *kit.Server, p *kit.Project, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 1))
	outcome := func(build, test int) string {
		switch roll := random.IntN(100); {
		case test < 3 && (build+9*test)%30 >= 24:
			return "F"
		case roll < 30-5*test:
			return []string{"FP", "FP", "F"}[roll%3]
		}
		return "P"
	}
	upload := func(outcomes kit.Outcomes, changes ...func(*wire.Run)) {
		s.Clock.Advance(2 * time.Minute)
		p.Upload(outcomes, changes...)
		require.NoError(t, s.Quarantines.ReleaseDue(t.Context()))
		require.NoError(t, s.Quarantines.AutoQuarantine(t.Context()))
	}
	var byHand wire.Quarantine
	for build := range 60 {
		s.Clock.Advance(6*time.Hour + 41*time.Minute)
		require.NoError(t, s.Quarantines.ReleaseDue(t.Context()))
		first, second := kit.Passing(10), kit.Outcomes{}
		for test := range 6 {
			[]kit.Outcomes{first, second}[test%2][fmt.Sprint("wobbly ", test, "|chromium")] = outcome(build, test)
		}
		first["wobbly 0|firefox"], second["by hand"], second["known"] = outcome(build, 5), outcome(build, 3), outcome(build, 1)
		if build < 8 {
			second["gone"] = "F"
		}
		where := func(r *wire.Run) {
			if build%7 == 5 {
				r.Branch, r.TargetBranch, r.PullRequest = "fix", "main", build
			}
		}
		id := fmt.Sprint("build", build)
		upload(first, kit.InBuild(id, 1), kit.AsShard(1, 2), where)
		upload(second, kit.InBuild(id, 1), kit.AsShard(2, 2), where)
		if build%10 == 7 {
			first["wobbly 2|chromium"] = "P"
			upload(first, kit.InBuild(id, 2), kit.AsShard(1, 2), where)
		}
		switch s.Clock.Advance(2 * time.Minute); build {
		case 0:
			p.Quarantine("gone")
			p.Quarantine("known", kit.JSON{"error": kit.Failure, "branch": "main"})
			byHand = p.Quarantine("by hand", kit.JSON{"error": "Error: another"})
		case 2:
			p.Owner.Must("DELETE", p.QuarantineAPI(byHand), nil)
		}
	}
}

func TestAReplayOfTheCurrentSettingsAgreesWithTheLiveJobs(t *testing.T) {
	t.Parallel()
	for seed, settings := range []kit.JSON{
		{"quarantine_limit_percent": 25, "release_after_passes": 5},
		{"auto_quarantine_broken": true, "auto_release_when_healthy": true, "release_on_evidence": true, "auto_quarantine_min_builds": 3, "default_duration_days": 7},
	} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := kit.Start(t)
			p := s.AddProject()
			settings["auto_quarantine"] = true
			p.Owner.Must("PATCH", p.API, settings)
			liveWeeks(t, s, p, uint64(seed))
			for _, days := range []int{30, 7} {
				live := liveFigures(t, s, p, s.Clock.Ago(time.Duration(days)*kit.Day))
				current, _ := replayed(t, s, p, days, nil)
				assert.Equal(t, live, current, "%d days", days)
				if days == 30 {
					assert.Positive(t, min(live.Quarantined, live.Released, live.BuildsSaved, live.Escapes), "%+v", live)
				}
			}
		})
	}
}

func TestAReplayTriesOtherSettingsAndChangesNothing(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	p := s.AddProject()
	hourly(s, p, "PRPPFPPFPPPFFFF")
	before := p.Owner.Must("GET", p.API, nil).Body + p.Owner.Must("GET", p.API+"/events", nil).Body
	for _, c := range []struct {
		settings kit.JSON
		want     api.ReplayFigures
	}{
		// The failure that meets the criteria is not yet forgiven, nor the one after the release.
		{kit.JSON{}, api.ReplayFigures{Quarantined: 1, Released: 1, BuildsSaved: 4, Escapes: 1}},
		{kit.JSON{"auto_quarantine_min_builds": 4}, api.ReplayFigures{Quarantined: 1, Released: 1, BuildsSaved: 2}},
		{kit.JSON{"auto_quarantine_broken": true}, api.ReplayFigures{Quarantined: 1, BuildsSaved: 5, Escapes: 1}},
		{kit.JSON{"forgive_report_only": false}, api.ReplayFigures{Quarantined: 1, Released: 1}},
	} {
		c.settings["auto_quarantine"] = true
		current, proposed := replayed(t, s, p, 30, c.settings)
		assert.Zero(t, current)
		assert.Equal(t, c.want, proposed, c.settings)
	}
	assert.Equal(t, before, p.Owner.Must("GET", p.API, nil).Body+p.Owner.Must("GET", p.API+"/events", nil).Body)
	assert.Empty(t, quarantined(p))
}

func TestAReplayReleasesPeoplesQuarantinesByTheProposedRules(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	p := s.AddProject()
	p.Play("a", "F")
	p.Quarantine("a")
	for _, letter := range "FPPPF" {
		s.Clock.Advance(time.Hour)
		p.Play("a", string(letter))
	}
	current, proposed := replayed(t, s, p, 1, kit.JSON{"release_after_passes": 3})
	assert.Equal(t, api.ReplayFigures{Quarantined: 1, BuildsSaved: 2}, current)
	assert.Equal(t, api.ReplayFigures{Quarantined: 1, Released: 1, BuildsSaved: 1}, proposed)
}

func TestAReplayForgivesWhatTheTargetBranchWasFailing(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	p := s.AddProject()
	p.Owner.Must("PATCH", p.API, kit.JSON{"forgive_target_failures": true})
	pullRequest := func(r *wire.Run) { r.Branch, r.TargetBranch, r.PullRequest = "fix", "main", 9 }
	p.Play("a", "F", pullRequest)
	p.Play("a", "F")
	p.Play("a", "F", pullRequest)
	p.Play("a", "F", pullRequest, kit.InJob("another"))
	p.Play("a", "F", pullRequest, func(r *wire.Run) { r.Results[0].Attempts[0].Errors[0].Message = "Error: other" })
	s.Clock.Advance(25 * time.Hour)
	p.Play("a", "F", pullRequest)
	p.Play("a", "FP")
	p.Play("a", "F", pullRequest)
	p.Play("a", "FS")
	p.Play("a", "F", pullRequest)
	p.Play("a", "F")
	p.Play("without a", "P")
	p.Play("a", "F", pullRequest)
	p.Play("a", "F", func(r *wire.Run) { r.Branch = "release" })
	p.Play("a", "F", func(r *wire.Run) { r.Branch, r.TargetBranch = "main", "release" })

	current, proposed := replayed(t, s, p, 7, kit.JSON{"forgive_target_failures": false})
	assert.Equal(t, api.ReplayFigures{BuildsSaved: 1}, current)
	assert.Equal(t, liveFigures(t, s, p, s.Clock.Ago(7*kit.Day)), current)
	assert.Zero(t, proposed)
}

func TestWhatAnOutageRuleForgaveStaysForgivenAndCanEscape(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	p := s.AddProject()
	p.Owner.Must("POST", p.API+"/outages", kit.JSON{"errors": []kit.JSON{{"line": kit.Failure}}, "reason": "The sandbox is down"})
	for range 3 {
		p.Upload(kit.Outcomes{"a": "F", "b": "P", "c": "P"})
	}
	current, _ := replayed(t, s, p, 7, nil)
	assert.Equal(t, api.ReplayFigures{BuildsSaved: 3, Escapes: 1}, current)
	assert.Equal(t, liveFigures(t, s, p, s.Clock.Ago(7*kit.Day)), current)
}

func TestAReplayWaitsForNoLockOfTheProject(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	p := s.AddProject()
	hourly(s, p, "RRF")
	require.NoError(t, s.Store.WriteProject(t.Context(), p.ID, func(*models.Tx, *models.Project) error {
		_, proposed := replayed(t, s, p, 1, kit.JSON{"auto_quarantine": true})
		assert.Equal(t, 1, proposed.Quarantined)
		return nil
	}))
}

func TestAReplayRefusesWhatSavingWould(t *testing.T) {
	t.Parallel()
	p := kit.Start(t).AddProject()
	for _, settings := range []kit.JSON{{"auto_quarantine_min_builds": 1}, {"quarantine_limit_percent": 80}, {"default_duration_days": 9}} {
		want := p.Owner.Do("PATCH", p.API, settings).Want(http.StatusUnprocessableEntity).Body
		assert.Equal(t, want, p.Owner.Do("POST", p.API+"/replay", kit.JSON{"settings": settings}).Want(http.StatusUnprocessableEntity).Body)
	}
	for _, body := range []kit.JSON{{"days": 0}, {"days": 91}, {"settings": kit.JSON{"default_branch": "develop"}}, {"settings": kit.JSON{"nonsense": 1}}} {
		p.Owner.Do("POST", p.API+"/replay", body).Want(http.StatusUnprocessableEntity)
	}
}

func TestAReplayOfAnotherServerShowsProgressAndFailsWithIt(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	p := s.AddProject()
	row := quarantine.Replay{ProjectID: p.ID, CreatedAt: s.Clock.Now(), AliveAt: s.Clock.Now(), Days: 90, Percent: 40}
	require.NoError(t, s.DB().Omit("current", "proposed").Create(&row).Error)
	route, page := fmt.Sprint(p.API, "/replays/", row.ID), fmt.Sprint(p.Page, "/replays/", row.ID)
	assert.Subset(t, p.Owner.Do("GET", route, nil).Want(http.StatusAccepted).JSON(), kit.JSON{"percent": 40.0, "url": s.URL + api.Prefix + route})
	browser := p.Owner.Browser()
	assert.Contains(t, browser.Get(page).Text("main [hx-trigger]"), "40%")

	s.Clock.Advance(time.Minute)
	assert.Contains(t, p.Owner.Do("GET", route, nil).Want(http.StatusConflict).Body, "The server stopped")
	assert.Contains(t, browser.Get(page).Text("main"), "The server stopped")
	p.Owner.Do("GET", fmt.Sprint(s.AddProject().API, "/replays/", row.ID), nil).Want(http.StatusNotFound)
}

func TestTheFormsReplayWhatIsTypedAndEachFigureOpensItsRuns(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	p := s.AddProject()
	hourly(s, p, "PRPPRPFFF")
	browser := p.Owner.Browser()
	typed := url.Values{"auto_quarantine": {"true"}, "auto_quarantine_min_builds": {"2"}, "replay_days": {"7"}}
	page := browser.Post(p.Page+"/settings/detection/replay", typed).Want(http.StatusSeeOther).Header.Get("Location")
	for browser.Get(page).Find("main [hx-trigger]").Length() > 0 {
		time.Sleep(50 * time.Millisecond)
	}
	assert.Contains(t, browser.Get(page).Text("main"), "Turned on Auto-quarantine")
	for figure, runs := range map[string]string{"Quarantines made": "#5", "Quarantines released": "#9", "Builds saved": "#9#8#7", "Escapes": "#7"} {
		link := browser.Get(page).Find("tr:contains('"+figure+"') td:last-child a").AttrOr("href", "")
		assert.Equal(t, runs, browser.Get(link).Text("main a[href*='/runs/']"), figure)
	}
	assert.False(t, p.Access(p.Owner).Project.AutoQuarantine)

	refused := browser.Post(p.Page+"/controls/settings/replay", url.Values{
		"quarantine_limit_percent": {"2"}, "default_duration_days": {"14"}, "max_duration_days": {"90"}, "release_after_passes": {"2"}, "replay_days": {"7"},
	})
	assert.Contains(t, refused.Want(http.StatusUnprocessableEntity).Body, "must be from 3 to 50")
}
