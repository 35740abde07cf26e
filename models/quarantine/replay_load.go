package quarantine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/core/absence"
	"flakeward/internal/core/flakiness"
	"flakeward/internal/core/replay"
	"flakeward/models"
	"flakeward/models/health"
	"flakeward/models/history"
	"flakeward/models/knownerror"
)

// These bound the uploads that a replay holds in memory.
const (
	batchUploads = 100
	batchTests   = 50_000
)

type knownTest struct {
	absence.Place
	// criticalAt is when it, or the test whose mark it shares, got the mark that it has now.
	criticalAt *time.Time
}

func (t knownTest) critical(now time.Time) bool {
	return t.criticalAt != nil && !t.criticalAt.After(now)
}

// realQuarantine is one that a replay takes from history: a person made it, or it began before the period.
type realQuarantine struct {
	models.Quarantine
	repetitions []flakiness.Observation
}

func openPeriod(db *gorm.DB, settings []*models.Project, from, until time.Time) (*period, error) {
	project := settings[0]
	tests, testsErr := knownTests(db, project.ID)
	retired, retiredErr := retiredByAdmins(db, project.ID)
	stored, storedErr := realQuarantines(db, project, from, until)
	if err := errors.Join(testsErr, retiredErr, storedErr); err != nil {
		return nil, fmt.Errorf("read tests, jobs and quarantines: %w", err)
	}
	p := &period{
		from: from, project: project, tests: tests, jobsAt: from,
		failing: map[branchInLane]map[history.TestVariant]branchFailure{}, lastPushed: map[branchInLane]time.Time{},
		history: replay.New(retired, func(id int32) absence.Place { return tests[int64(id)].Place }),
	}
	for _, q := range stored {
		if q.Source == models.Manual {
			p.history.Test(q.TestID).OnAllBranches = true
		}
	}
	for _, one := range settings {
		p.sides = append(p.sides, newSide(p, one, stored))
	}
	return p, nil
}

func knownTests(db *gorm.DB, projectID int64) (map[int64]knownTest, error) {
	query := db.Raw(`WITH marked AS MATERIALIZED (SELECT project_id, name, critical_at FROM tests WHERE project_id = ? AND critical_at IS NOT NULL)
		SELECT id, name, path, file, least(critical_at, (SELECT min(critical_at) FROM marked parent WHERE `+models.SharesMarkOfParent+`))
		FROM tests WHERE project_id = ?`, projectID, projectID)
	tests := map[int64]knownTest{}
	var id int64
	var test knownTest
	err := models.EachRow(query, []any{&id, &test.Name, &test.Path, &test.File, &test.criticalAt}, func() { tests[id] = test })
	return tests, err
}

func retiredByAdmins(db *gorm.DB, projectID int64) (map[replay.Job]time.Time, error) {
	var jobs []models.Job
	err := db.Where("project_id = ? AND retired_at IS NOT NULL", projectID).Find(&jobs).Error
	retired := map[replay.Job]time.Time{}
	for _, job := range jobs {
		retired[replay.Job{Lane: job.LaneID, Variant: job.VariantID}] = *job.RetiredAt
	}
	return retired, err
}

// realQuarantines returns them oldest first, with those that ended during the lead-in.
func realQuarantines(db *gorm.DB, project *models.Project, from, until time.Time) ([]realQuarantine, error) {
	var rows []models.Quarantine
	err := db.Omit("past").Where("project_id = ? AND least(released_at, ends_at) > ? AND created_at <= ?", project.ID, from.Add(-leadIn), until).
		Where("source = ? OR created_at < ?", models.Manual, from).Order("created_at, id").Find(&rows).Error
	if err != nil {
		return nil, err
	}
	var verified []int64
	err = db.Model(&models.Quarantine{}).Where(`project_id = ? AND (id IN (SELECT quarantine_id FROM verifications)
		OR test_id IN (SELECT coalesce(merged_into, test_id) FROM proofs JOIN tests ON tests.id = proofs.test_id))`, project.ID).Pluck("id", &verified).Error
	stored := make([]realQuarantine, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		q := &rows[i]
		if stored[i].Quarantine = *q; slices.Contains(verified, q.ID) {
			var repeated map[int64][]flakiness.Observation
			repeated, err = repetitions(db, scopeOf(project, q), time.Time{}, q)
			stored[i].repetitions = repeated[q.ID]
		}
	}
	return stored, err
}

// storedUpload is an upload with all that a replay reads of it.
type storedUpload struct {
	models.Upload
	run            models.Run
	place          *place
	surge, endsRun bool
	outcomes       []history.Outcomes
	details        []models.ResultDetail
}

func nextBatch(listed []history.ListedUpload) []history.ListedUpload {
	tests := 0
	for i, upload := range listed {
		if tests += upload.Tests; tests >= batchTests || i+1 == batchUploads {
			return listed[:i+1]
		}
	}
	return listed
}

// eachUpload reads a batch and passes on its uploads in order, but for any that retention has deleted meanwhile.
func (p *period) eachUpload(db *gorm.DB, batch []history.ListedUpload, visit func(storedUpload)) error {
	ids := make([]int64, len(batch))
	for i, upload := range batch {
		ids[i] = upload.ID
	}
	var rows []models.Upload
	if err := db.Where("id = ANY(?)", models.Array(ids)).Find(&rows).Error; err != nil {
		return fmt.Errorf("read uploads: %w", err)
	}
	uploads := map[int64]models.Upload{}
	var runIDs, judged []int64
	for _, upload := range rows {
		uploads[upload.ID], runIDs = upload, append(runIDs, upload.RunID)
		// A failure from just before the period can cover one within it.
		if (upload.RunnerFailed || upload.BuildFailed) && upload.FinishedAt.After(p.from.Add(-knownerror.TargetFailureAge)) {
			judged = append(judged, upload.ID)
		}
	}
	runs, runsErr := p.runsAmong(db, runIDs)
	outcomes, outcomesErr := history.OutcomesByUpload(db, ids)
	details, detailsErr := history.DetailsByUpload(db, ids, judged)
	if err := errors.Join(runsErr, outcomesErr, detailsErr); err != nil {
		return fmt.Errorf("read runs and results: %w", err)
	}
	for _, listed := range batch {
		if u, kept := runs[uploads[listed.ID].RunID]; kept {
			u.Upload, u.endsRun, u.outcomes, u.details = uploads[listed.ID], listed.EndsRun, outcomes[listed.ID], details[listed.ID]
			visit(u)
		}
	}
	return nil
}

// runsAmong returns, by run, what its uploads have in common.
func (p *period) runsAmong(db *gorm.DB, ids []int64) (map[int64]storedUpload, error) {
	var rows []models.Run
	if err := db.Where("id = ANY(?)", models.Array(ids)).Find(&rows).Error; err != nil {
		return nil, err
	}
	lanes, lanesErr := history.LanesOf(db, rows)
	surges, surgesErr := health.SurgesAmong(db, p.project, ids)
	runs := map[int64]storedUpload{}
	for _, run := range rows {
		lane := lanes[run.LaneID]
		runs[run.ID] = storedUpload{run: run, surge: surges[run.ID], place: &place{
			Branch: run.Branch, TargetBranch: run.TargetBranch, IsPullRequest: run.IsPullRequest, PipelineAlias: run.PipelineAlias,
			Pipeline: lane.Pipeline, Job: lane.Job, JobAliases: lane.JobAliases,
		}}
	}
	return runs, errors.Join(lanesErr, surgesErr)
}
