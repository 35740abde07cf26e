package history

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flakeward/internal/core/flakiness"
	"flakeward/internal/core/verdict"
	"flakeward/models"
)

// Branch is a branch's own runs in one lane: those that count, and are no pull request's.
// Its results are read after overrides, and pending uploads are among them.
type Branch struct {
	LaneID int64
	// Names holds the branch's name, or all of [models.Project.DefaultBranches].
	Names []string
	// Until, if set, leaves out what finished later. ExceptRun leaves out the run with that id.
	Until     time.Time
	ExceptRun int64
}

// TargetsOf returns the branches that a run is compared with, each by its names, the first choice first.
// The default branch serves a run with no target, and one whose target has no runs of the job, as in a stack of pull requests.
func TargetsOf(project *models.Project, run models.Run) [][]string {
	if run.TargetBranch == "" {
		return [][]string{project.DefaultBranches()}
	}
	return [][]string{{run.TargetBranch}, project.DefaultBranches()}
}

// TestVariant is one variant of a test.
type TestVariant struct {
	TestID    int64
	VariantID int16
}

// Latest is the newest result in which a variant of a test ran on a [Branch].
type Latest struct {
	TestVariant
	Test, Variant string
	Outcome       models.Outcome
	FinishedAt    time.Time
	Commit        string
	// Attempts is empty for a plain pass.
	Attempts models.List[verdict.Attempt]
	// Unless it is a clean pass, LastGoodCommit is that of the pass before it, and SinceCommit that of the first result
	// after that pass. So for a failure, SinceCommit begins its stretch of failures.
	LastGoodCommit, SinceCommit string
	// For a failure, Dropped is set if the branch has since skipped or lost the test, and Overtaken if the pass before it
	// was on a newer commit, as when an old build is run again.
	Dropped, Overtaken bool
}

// Fails reports whether the branch fails the test as it now stands.
func (l Latest) Fails() bool { return l.Outcome == models.Failed && !l.Dropped && !l.Overtaken }

// Latest returns the newest result of each of the tests that has run on the branch.
func (b Branch) Latest(db *gorm.DB, tests []TestVariant) ([]Latest, error) {
	testIDs, variantIDs := columnsOf(tests)
	return b.latest(db, gorm.Expr("SELECT * FROM unnest(?::integer[], ?::smallint[])", testIDs, variantIDs), gorm.Expr("true"))
}

// Failing returns every test that [Latest.Fails] on the branch, by a result that finished after a time.
func (b Branch) Failing(db *gorm.DB, after time.Time) ([]Latest, error) {
	candidates := gorm.Expr(`SELECT DISTINCT test_id, variant_id FROM (SELECT id FROM runs WHERE finished_at > ? AND ? OFFSET 0) recent,
		LATERAL (SELECT d.test_id, d.variant_id FROM uploads JOIN result_details d ON d.upload_id = uploads.id
			WHERE uploads.run_id = recent.id AND coalesce(override, outcome) = `+failed+` OFFSET 0) failures`, after, b.Runs())
	found, err := b.latest(db, candidates, gorm.Expr("latest.outcome = "+failed+" AND latest.finished_at > ?", after))
	return slices.DeleteFunc(found, func(l Latest) bool { return !l.Fails() }), err
}

// Newest returns the id, branch, commit and build address of the branch's newest run with results, or the zero value.
func (b Branch) Newest(db *gorm.DB) (run models.Run, err error) {
	err = db.Raw(`SELECT id, branch, commit, build_url FROM runs WHERE ? AND finished_at <= ? AND id <> ? AND shards > 0
		ORDER BY finished_at DESC, id DESC LIMIT 1`, b.Runs(), b.until(), b.ExceptRun).Scan(&run).Error
	return run, err
}

// StandIn returns the lane of the same job and matrix entry in which the branch ran last, or 0.
// It serves where pull requests have a pipeline of their own.
func (b Branch) StandIn(db *gorm.DB) (laneID int64, err error) {
	err = db.Raw(`SELECT lanes.id FROM lanes own JOIN lanes USING (project_id, job, leg), LATERAL (
			SELECT finished_at FROM runs WHERE lane_id = lanes.id AND ? AND finished_at <= ? AND id <> ? AND shards > 0
			ORDER BY finished_at DESC LIMIT 1) last
		WHERE own.id = ? ORDER BY finished_at DESC, lanes.id LIMIT 1`, b.inAnyLane(), b.until(), b.ExceptRun, b.LaneID).Scan(&laneID).Error
	return laneID, err
}

// Runs is a condition on the runs table, or for a [Selection]. It leaves Until and ExceptRun aside.
func (b Branch) Runs() clause.Expr {
	return gorm.Expr("lane_id = ? AND ?", b.LaneID, b.inAnyLane())
}

func (b Branch) inAnyLane() clause.Expr {
	return gorm.Expr("counts AND NOT is_pull_request AND branch = ANY(?)", models.Array(b.Names))
}

func (b Branch) until() time.Time {
	if b.Until.IsZero() {
		return flakiness.Never().At
	}
	return b.Until
}

func (b Branch) latest(db *gorm.DB, wanted, keep clause.Expr) (found []Latest, err error) {
	const notClean = "(latest.outcome <> " + passed + " OR latest.mixed_trials)"
	series := gorm.Expr(historyOf("wanted.id")+" WHERE variant_id = wanted.variant AND ? AND ?", b.Runs(),
		gorm.Expr("finished_at <= ? AND run_id <> ? AND outcome IN "+ran, b.until(), b.ExceptRun))
	later := gorm.Expr("finished_at > latest.finished_at AND finished_at <= ? AND ?", b.until(), b.Runs())
	// The newest result that ran is the failure, so whatever came later did not run the test.
	dropped := gorm.Expr(`EXISTS (SELECT FROM runs WHERE ? AND id NOT IN (latest.run_id, ?) AND is_full AND NOT inherits)
		OR EXISTS (SELECT FROM `+historyOf("wanted.id")+` WHERE variant_id = wanted.variant AND ? AND run_id <> ?)`, later, b.ExceptRun, later, b.ExceptRun)
	firstBuilt := func(result string) clause.Expr {
		return gorm.Expr(`(SELECT min(least(created_at, finished_at)) FROM runs
			WHERE project_id = latest.project_id AND commit = `+result+`.commit AND commit <> '' AND ?)`, b.inAnyLane())
	}
	// Of two results of one moment, the pass is taken: a failure here may excuse another.
	err = db.Raw(`SELECT latest.test_id, latest.variant_id, latest.outcome, latest.finished_at, latest.commit,
			coalesce(good.commit, '') AS last_good_commit, coalesce(since.commit, '') AS since_commit,
			latest.outcome = `+failed+` AND (?) AS dropped, latest.outcome = `+failed+` AND (? > ?) IS TRUE AS overtaken,
			(SELECT name FROM tests WHERE id = latest.test_id) AS test,
			coalesce((SELECT name FROM variants WHERE project_id = latest.project_id AND id = latest.variant_id), '') AS variant,
			(SELECT attempts FROM result_details
				WHERE upload_id = latest.upload_id AND test_id = latest.test_id AND variant_id = latest.variant_id) AS attempts
		FROM (?) AS wanted (id, variant)
		CROSS JOIN LATERAL (SELECT * FROM ? ORDER BY finished_at DESC, run_id DESC, outcome LIMIT 1) latest
		LEFT JOIN LATERAL (SELECT finished_at, run_id, commit FROM ? AND `+notClean+` AND outcome IN `+passing+`
			AND finished_at <= latest.finished_at AND (finished_at, run_id) < (latest.finished_at, latest.run_id)
			ORDER BY finished_at DESC, run_id DESC LIMIT 1) good ON true
		LEFT JOIN LATERAL (SELECT commit FROM ? AND `+notClean+` AND finished_at >= coalesce(good.finished_at, '-infinity')
			AND ((finished_at, run_id) > (good.finished_at, good.run_id)) IS NOT FALSE ORDER BY finished_at, run_id LIMIT 1) since ON true
		WHERE ? ORDER BY latest.test_id, latest.variant_id`, dropped, firstBuilt("good"), firstBuilt("latest"), wanted, series, series, series, keep).Scan(&found).Error
	if err != nil {
		return nil, fmt.Errorf("read a branch's latest results: %w", err)
	}
	return found, nil
}

// columnsOf returns two arrays for unnest.
func columnsOf(tests []TestVariant) (testIDs, variantIDs any) {
	ids, variants := make([]int64, len(tests)), make([]int16, len(tests))
	for i, test := range tests {
		ids[i], variants[i] = test.TestID, test.VariantID
	}
	return models.Array(ids), models.Array(variants)
}
