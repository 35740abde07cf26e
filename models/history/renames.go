package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flakeward/internal/core/rename"
	"flakeward/internal/core/verdict"
	"flakeward/models"
)

// RunsCompared is how many of a job's earlier runs tell which tests it has, as each may have run only those that a change affected.
const RunsCompared = 10

// A row of tests has this title, and this [rename.Test.Home].
const (
	titleOfTest = `split_part(name, '` + verdict.Separator + `', -1)`
	homeOfTest  = `coalesce(nullif(path, ''), nullif(file, ''), left(name, length(name) - length(` + titleOfTest + `)))`
)

// LooksRenamed returns, for those of an upload's tests that look renamed, the missing test that each looks like.
// It compares the upload's run with the same job on its target branch, or else the default branch.
//
// A filtered or unfinished run shows nothing to be missing. A shard whose run is incomplete is compared with the same shard.
func LooksRenamed(db *gorm.DB, project *models.Project, uploadID int64, testIDs []int64) (map[int64]models.Test, error) {
	if len(testIDs) == 0 {
		return nil, nil
	}
	pairs, err := pairsIn(db, project, uploadID, testIDs)
	if err != nil {
		return nil, fmt.Errorf("look for renamed tests: %w", err)
	}
	var oldIDs []int64
	for _, id := range testIDs {
		if pairs[id] != 0 {
			oldIDs = append(oldIDs, pairs[id])
		}
	}
	if len(oldIDs) == 0 {
		return nil, nil
	}
	old, err := TestsByID(db, oldIDs)
	found := map[int64]models.Test{}
	for _, id := range testIDs {
		if pairs[id] != 0 {
			found[id] = old[pairs[id]]
		}
	}
	return found, err
}

// TestsByID returns the rows of those ids, former names as they are.
func TestsByID(db *gorm.DB, ids []int64) (map[int64]models.Test, error) {
	var tests []models.Test
	err := db.Where("id = ANY(?)", models.Array(ids)).Find(&tests).Error
	byID := make(map[int64]models.Test, len(tests))
	for _, test := range tests {
		byID[test.ID] = test
	}
	return byID, err
}

// runPart is an upload of a run, with the size of its shard.
type runPart struct {
	RunID, UploadID               int64
	ShardIndex, ShardTotal, Tests int
}

func pairsIn(db *gorm.DB, project *models.Project, uploadID int64, testIDs []int64) (rename.Pairs, error) {
	var run models.Run
	if err := db.Where("id = (SELECT run_id FROM uploads WHERE id = ?)", uploadID).Find(&run).Error; err != nil {
		return nil, err
	}
	if run.ID == 0 || run.Partial || run.Status == models.RunInterrupted || run.Status == models.RunTimedOut {
		return nil, nil
	}
	earlierIDs, err := runsBefore(db, project, run)
	if err != nil || len(earlierIDs) == 0 {
		return nil, err
	}
	parts, err := partsOfRuns(db, append(earlierIDs, run.ID))
	if err != nil {
		return nil, err
	}
	c := comparison{run: run, earlierIDs: earlierIDs, parts: parts}
	// Titles lead to other files, which are read whole.
	tests, err := TestsToPair(db, project.ID, gorm.Expr(`id = ANY(?) OR `+titleOfTest+` IN (SELECT `+titleOfTest+` FROM tests WHERE id = ANY(?))`,
		models.Array(testIDs), models.Array(testIDs)))
	if err != nil {
		return nil, err
	}
	if err := c.mark(db, tests); err != nil {
		return nil, err
	}
	return rename.Pair(tests, c.wide()), nil
}

func partsOfRuns(db *gorm.DB, runIDs []int64) (parts []runPart, err error) {
	err = db.Raw(`SELECT s.run_id, u.id AS upload_id, s.shard_index, s.shard_total, s.tests FROM run_shards s
		JOIN uploads u ON u.run_id = s.source_run_id AND u.shard_index = s.shard_index AND u.shard_total = s.shard_total
		WHERE s.run_id = ANY(?)`, models.Array(runIDs)).Scan(&parts).Error
	return parts, err
}

// runsBefore returns the last full runs of the job that a run is compared with, newest first.
// A pipeline can be named otherwise for a pull request, so another one with that job stands in for its own.
func runsBefore(db *gorm.DB, project *models.Project, run models.Run) (ids []int64, err error) {
	choices := TargetsOf(project, run)
	for i := 0; err == nil && len(ids) == 0 && i < len(choices); i++ {
		err = db.Raw(`SELECT unnest(ids) FROM (SELECT ids FROM lanes own JOIN lanes USING (project_id, job, leg), LATERAL (SELECT ARRAY(
				SELECT id FROM runs WHERE lane_id = lanes.id AND finished_at <= @at AND id <> @run AND is_full AND counts AND branch = ANY(@branches)
				ORDER BY finished_at DESC, id DESC LIMIT @runs) AS ids OFFSET 0) last
			WHERE own.id = @lane AND ids <> '{}' ORDER BY lanes.id = own.id DESC, ids[1] DESC LIMIT 1) best`,
			map[string]any{"lane": run.LaneID, "run": run.ID, "at": run.FinishedAt, "branches": models.Array(choices[i]), "runs": RunsCompared}).Scan(&ids).Error
	}
	return ids, err
}

// TestsToPair returns, oldest first, all tests in the files of those that meet a condition on the tests table.
func TestsToPair(db *gorm.DB, projectID int64, condition clause.Expr) (tests []rename.Test, err error) {
	query := db.Raw(`SELECT id, name, name_hash, coalesce(nullif(path, ''), file), follows FROM tests WHERE project_id = ?
		AND (`+homeOfTest+` IN (SELECT `+homeOfTest+` FROM tests WHERE project_id = ? AND (?))) IS TRUE ORDER BY id`, projectID, projectID, condition)
	ids := map[uuid.UUID]int64{uuid.Nil: rename.First}
	var test rename.Test
	var hash uuid.UUID
	var follows uuid.NullUUID
	err = models.EachRow(query, []any{&test.ID, &test.Name, &hash, &test.File, &follows}, func() {
		if ids[hash], test.Follows = test.ID, 0; follows.Valid {
			test.Follows = ids[follows.UUID]
		}
		tests = append(tests, test)
	})
	return tests, err
}

// comparison holds a run against earlier ones, which are newest first.
type comparison struct {
	run        models.Run
	earlierIDs []int64
	parts      []runPart
	// awaited holds the tests of a run that has yet to be uploaded.
	awaited map[int64]bool
}

// answered reports whether the run has had its say on the tests of an earlier run's part.
func (c comparison) answered(part runPart) bool {
	return c.run.Complete || slices.ContainsFunc(c.parts, func(own runPart) bool {
		return own.RunID == c.run.ID && own.ShardIndex == part.ShardIndex && own.ShardTotal == part.ShardTotal
	})
}

func (c comparison) wide() bool {
	sizes, counted, usual := map[int64]int{}, map[runPart]bool{}, 0
	for _, part := range c.parts {
		if part.UploadID = 0; !counted[part] && c.answered(part) {
			counted[part] = true
			sizes[part.RunID] += part.Tests
			usual = max(usual, sizes[part.RunID])
		}
	}
	return rename.Wide(sizes[c.run.ID], usual)
}

// mark gives each test its presence. Each file is compared with the newest run that had it.
func (c comparison) mark(db *gorm.DB, tests []rename.Test) error {
	testIDs, uploadIDs := make([]int64, len(tests)), make([]int64, len(c.parts))
	for i, test := range tests {
		testIDs[i] = test.ID
	}
	partsOf, answered := map[int64][]runPart{}, map[runPart]bool{}
	for i, part := range c.parts {
		uploadIDs[i], partsOf[part.UploadID], answered[part] = part.UploadID, append(partsOf[part.UploadID], part), c.answered(part)
	}
	// age is 1 for a test of the newest earlier run, and 0 for one of none.
	here, age, expected := map[int64]bool{}, map[int64]int{}, map[int64]bool{}
	maps.Copy(here, c.awaited)
	var testID, uploadID int64
	query := db.Raw("SELECT test_id, upload_id FROM (?) r", resultsIn(models.Array(uploadIDs), models.Array(testIDs)))
	err := models.EachRow(query, []any{&testID, &uploadID}, func() {
		for _, part := range partsOf[uploadID] {
			if n := slices.Index(c.earlierIDs, part.RunID) + 1; n == 0 {
				here[testID] = true
			} else if age[testID] == 0 || n < age[testID] {
				age[testID], expected[testID] = n, answered[part]
			}
		}
	})
	newest := map[string]int{}
	for _, test := range tests {
		if n := age[test.ID]; n > 0 {
			newest[test.Home()] = min(n, cmp.Or(newest[test.Home()], n))
		}
	}
	for i, test := range tests {
		switch n := age[test.ID]; {
		case here[test.ID] && n == 0:
			tests[i].Presence = rename.New
		case here[test.ID], n > 0 && !expected[test.ID]:
			tests[i].Presence = rename.Kept
		case n > 0 && n == newest[test.Home()]:
			tests[i].Presence = rename.Missing
		}
	}
	return err
}
