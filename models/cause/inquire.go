package cause

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"flakeward/internal/core/verdict"
	"flakeward/internal/core/wire"
	"flakeward/models"
	"flakeward/models/history"
)

// inquiry gathers the facts about one upload's failures. It reads nothing that finished after the upload did.
type inquiry struct {
	db      *gorm.DB
	store   *models.Store
	project *models.Project
	upload  models.Upload
	run     models.Run
	lane    models.Lane
	target  history.Branch
}

// inquire looks facts up in the order of their causes, each only for the failures that have none yet.
func inquire(ctx context.Context, store *models.Store, project *models.Project, uploadID int64) (Failures, error) {
	q := &inquiry{db: store.DB(ctx), store: store, project: project}
	if err := q.load(uploadID); err != nil {
		return nil, err
	}
	all, err := q.failures()
	if err != nil {
		return nil, err
	}
	picked, open := map[*facts]wire.Failure{}, slices.Clone(all)
	for _, lookUp := range []func([]*facts) error{q.incidents, q.onTarget, q.newTests, q.releases, q.recurrences} {
		if len(open) == 0 {
			break
		}
		if err := lookUp(open); err != nil {
			return nil, err
		}
		open = slices.DeleteFunc(open, func(f *facts) bool {
			picked[f] = pick(f)
			return picked[f].Cause != wire.CauseNew
		})
	}
	failures := make(Failures, len(all))
	for i, f := range all {
		failures[i] = picked[f]
	}
	return failures, nil
}

func (q *inquiry) load(uploadID int64) error {
	if err := q.db.Take(&q.upload, uploadID).Error; err != nil {
		return err
	}
	if err := q.db.Take(&q.run, q.upload.RunID).Error; err != nil {
		return err
	}
	return q.db.Take(&q.lane, q.run.LaneID).Error
}

// failures returns the first results with a failed attempt that the upload's reasons name, in the reasons' order.
func (q *inquiry) failures() (all []*facts, err error) {
	var culprits [][2]string
	var names []string
	for _, reason := range q.upload.Reasons() {
		for _, c := range reason.Tests {
			if id := [2]string{c.Test, c.Variant}; reason.Code != verdict.CodeNotRun && len(culprits) < wire.MaxFailures && !slices.Contains(culprits, id) {
				culprits, names = append(culprits, id), append(names, c.Test)
			}
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	results, err := history.ErredIn(q.db, q.upload, names)
	for _, id := range culprits {
		if i := slices.IndexFunc(results, func(r history.Erred) bool { return id == [2]string{r.Test, r.Variant} }); i >= 0 {
			all = append(all, &facts{Erred: results[i], at: q.upload.FinishedAt})
		}
	}
	return all, err
}

// findTarget takes the first branch that has run the job, and returns its newest run.
func (q *inquiry) findTarget() (newest models.Run, err error) {
	for _, names := range history.TargetsOf(q.project, q.run) {
		q.target = history.Branch{LaneID: q.lane.ID, Names: names, Until: q.upload.FinishedAt, ExceptRun: q.run.ID}
		if newest, err = q.target.Newest(q.db); err != nil || newest.ID != 0 {
			return newest, err
		}
		if q.target.LaneID, err = q.target.StandIn(q.db); err != nil {
			return newest, err
		}
		if q.target.LaneID != 0 {
			return q.target.Newest(q.db)
		}
	}
	return newest, nil
}

func (q *inquiry) onTarget(open []*facts) error {
	newest, err := q.findTarget()
	if err != nil {
		return err
	}
	onTarget := q.run.Counts && !q.run.IsPullRequest && slices.Contains(q.target.Names, q.run.Branch)
	name := cmp.Or(newest.Branch, q.project.DefaultBranch, either(slices.Contains(q.target.Names, q.run.TargetBranch), q.run.TargetBranch, ""), "the default branch")
	tests := make([]history.TestVariant, len(open))
	for i, f := range open {
		tests[i], f.target, f.onTarget, f.jobNeverOnTarget = f.TestVariant, name, onTarget, newest.ID == 0
	}
	if newest.ID == 0 {
		return nil
	}
	results, err := q.target.Latest(q.db, tests)
	for _, latest := range results {
		open[slices.Index(tests, latest.TestVariant)].latest = latest
	}
	return err
}

func (q *inquiry) newTests(open []*facts) error {
	unseen := slices.DeleteFunc(slices.Clone(open), func(f *facts) bool { return f.latest.Outcome != 0 })
	if len(unseen) == 0 {
		return nil
	}
	var known []int64
	there := gorm.Expr("NOT is_pull_request AND branch = ANY(?) AND runs.id <> ? AND uploads.finished_at <= ?",
		models.Array(q.target.Names), q.run.ID, q.upload.FinishedAt)
	err := q.db.Raw("SELECT wanted.id FROM unnest(?::integer[]) AS wanted (id) WHERE ?",
		models.Array(testIDs(unseen)), history.HasRunSince("wanted.id", gorm.Expr("'-infinity'"), there)).Scan(&known).Error
	if err != nil {
		return err
	}
	unseen = slices.DeleteFunc(unseen, func(f *facts) bool { return slices.Contains(known, f.TestID) })
	for _, f := range unseen {
		f.neverOnTarget = true
	}
	return q.renames(unseen)
}

func (q *inquiry) renames(unseen []*facts) error {
	alike, err := history.LooksRenamed(q.db, q.project, q.upload.ID, testIDs(unseen))
	if err != nil || len(alike) == 0 {
		return err
	}
	var oldIDs []int64
	for _, old := range alike {
		oldIDs = append(oldIDs, old.ID)
	}
	quarantines, err := q.quarantinesSince(q.upload.FinishedAt, oldIDs)
	for _, f := range unseen {
		if old, found := alike[f.TestID]; found && old.MergedInto == nil {
			f.formerly = formerTest{old.Name, slices.ContainsFunc(quarantines, func(own models.Quarantine) bool { return own.TestID == old.ID })}
		}
	}
	return err
}

func testIDs(failures []*facts) []int64 {
	ids := make([]int64, len(failures))
	for i, f := range failures {
		ids[i] = f.TestID
	}
	return distinct(ids)
}

func distinct[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}
