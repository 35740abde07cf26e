package quarantine

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/core/flakiness"
	"flakeward/internal/core/replay"
	"flakeward/models"
	"flakeward/models/history"
	"flakeward/models/stats"
)

const (
	// leadIn is how much history before its period a replay reads, to know the tests' health and evidence at the start.
	leadIn = models.Window
	// jobDelay is how long after an upload the scheduled jobs have run, at the latest.
	jobDelay = time.Minute
)

// period is history being replayed, with all that does not depend on the settings.
type period struct {
	from    time.Time
	project *models.Project
	history *replay.History
	tests   map[int64]knownTest
	// places holds each upload's, by its number in the history.
	places []*place
	// overrides are those that people had yet to make, the next first.
	overrides []override
	// failing holds the failures of the branches that have had a run lately, and lastPushed when that was.
	failing    map[branchInLane]map[history.TestVariant]branchFailure
	lastPushed map[branchInLane]time.Time
	// jobsAt is when the jobs will see the newest uploads.
	jobsAt time.Time
	sides  []*side
}

type override struct {
	at     time.Time
	upload int
	result replay.Result
}

// replayPeriod returns the figures for each of a project's settings. It holds no transaction open, and reads a few uploads at a time.
func replayPeriod(db *gorm.DB, settings []*models.Project, from, until time.Time, progress func(percent int)) ([]ReplayFigures, error) {
	listed, err := history.UploadsBetween(db, settings[0].ID, from.Add(-leadIn), until)
	if err != nil {
		return nil, err
	}
	p, err := openPeriod(db, settings, from, until)
	if err != nil {
		return nil, err
	}
	for done := 0; done < len(listed); {
		batch := nextBatch(listed[done:])
		if err := p.eachUpload(db, batch, p.add); err != nil {
			return nil, err
		}
		done += len(batch)
		progress(99 * done / len(listed))
	}
	p.passTime(until)
	p.runJobs(until)
	figures := make([]ReplayFigures, len(p.sides))
	for i, s := range p.sides {
		if err := s.countSaved(db, from, until); err != nil {
			return nil, err
		}
		figures[i] = s.figures
	}
	return figures, nil
}

// add judges an upload by what was known before it, and only then lets the history see it.
func (p *period) add(u storedUpload) {
	p.passTime(u.FinishedAt)
	if p.judges(u.Upload) && !u.run.Thinned {
		run := p.asJudged(u)
		for _, s := range p.sides {
			s.judge(u, run)
		}
	}
	results := p.resultsOf(u)
	p.noteFailing(u)
	p.history.Add(replay.Upload{
		Run: int64(u.run.Number), Lane: u.run.LaneID, Shard: u.ShardIndex, At: u.FinishedAt,
		Build: history.BuildKey(u.place.Pipeline, u.run.Build), Branch: u.run.Branch, Commit: u.run.Commit,
		OnDefault: p.project.IsDefaultBranch(u.run.Branch, u.run.IsPullRequest), PullRequest: u.run.IsPullRequest, Local: u.run.Local,
		Surge: u.surge, EndsRun: u.endsRun, Full: stats.ShowsAbsence(u.run),
	}, results)
	p.places = append(p.places, u.place)
	p.spreadNews()
	if due := u.FinishedAt.Add(jobDelay); due.Before(p.jobsAt) {
		p.jobsAt = due
	}
}

// judges reports whether rules can make a difference to an upload in the period.
func (p *period) judges(u models.Upload) bool {
	return (u.RunnerFailed || u.BuildFailed) && !u.FinishedAt.Before(p.from)
}

// resultsOf returns an upload's results as they were reported, and puts off its overrides until they were made.
func (p *period) resultsOf(u storedUpload) []replay.Result {
	shown := make(map[replay.Result]*flakiness.Observation, len(u.details))
	for _, d := range u.details {
		result := replay.Result{Test: int32(d.TestID), Variant: d.VariantID}
		if d.Override != nil && d.OverrideAt != nil {
			later := override{*d.OverrideAt, len(p.places), replay.Result{Test: result.Test, Variant: result.Variant, Shown: new(d.Observation())}}
			i, _ := slices.BinarySearchFunc(p.overrides, later.at, func(o override, at time.Time) int { return o.at.Compare(at) })
			p.overrides = slices.Insert(p.overrides, i, later)
		}
		d.Override = nil
		shown[result] = new(d.Observation())
	}
	size := 0
	for _, group := range u.outcomes {
		size += len(group.TestIDs)
	}
	results := make([]replay.Result, 0, size)
	for _, group := range u.outcomes {
		for i, outcome := range group.Outcomes {
			if result := (replay.Result{Test: group.TestIDs[i], Variant: group.VariantID}); outcome != models.Skipped {
				result.Shown, result.Unreached = shown[result], outcome == models.NotRun
				results = append(results, result)
			}
		}
	}
	return results
}

func (p *period) spreadNews() {
	news := p.history.News()
	for _, s := range p.sides {
		s.noteTroubled(news.Troubled)
		s.noteBreaks(news.Breaks)
	}
}

// passTime runs the jobs at each moment up to a time at which they have something to do.
func (p *period) passTime(until time.Time) {
	for {
		next := p.jobsAt
		if len(p.overrides) > 0 {
			next = earlier(next, p.overrides[0].at)
		}
		for _, s := range p.sides {
			next = earlier(next, s.wakeAt)
		}
		if next.After(until) {
			return
		}
		p.runJobs(next)
	}
}

func (p *period) runJobs(now time.Time) {
	for ; len(p.overrides) > 0 && !p.overrides[0].at.After(now); p.overrides = p.overrides[1:] {
		p.history.Override(p.overrides[0].upload, p.overrides[0].result)
	}
	p.history.Retire(now)
	p.spreadNews()
	if p.jobsAt = flakiness.Never().At; now.Before(p.from) {
		return
	}
	for _, s := range p.sides {
		s.runJobs(now)
	}
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func activityOf(test *replay.Test) models.Activity {
	return models.Activity{LastRanAt: test.LastRanAt, Stopped: test.Stopped()}
}
