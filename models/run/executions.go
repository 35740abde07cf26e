package run

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/core/verdict"
	"flakeward/models"
	"flakeward/models/history"
	"flakeward/models/quarantine"
)

// resultsOf loads the results of some tests, in the order of their ids in the argument. One that the uploads lack is left out.
func resultsOf(db *gorm.DB, projectID int64, uploads []Upload, testIDs []int64, now time.Time) ([]Result, error) {
	var tests []models.Test
	if err := db.Where("project_id = ? AND id = ANY(?)", projectID, models.Array(testIDs)).Find(&tests).Error; err != nil {
		return nil, err
	}
	quarantines, err := quarantine.InForceFor(db, projectID, testIDs, now)
	if err != nil {
		return nil, err
	}
	critical, err := quarantine.CriticalAmong(db, testIDs...)
	if err != nil {
		return nil, err
	}
	byTest, found := map[int64]*Result{}, []int64{}
	for _, test := range tests {
		byTest[test.ID] = &Result{Test: test, Quarantines: quarantines[test.ID], TreatedAsCritical: slices.Contains(critical, test.ID)}
		found = append(found, test.ID)
	}
	executions, err := executionsOf(db, projectID, uploads, found)
	for _, execution := range executions {
		byTest[execution.TestID].add(execution)
	}
	results := make([]Result, 0, len(testIDs))
	for _, id := range testIDs {
		if result := byTest[id]; result != nil && len(result.Executions) > 0 {
			results = append(results, *result)
		}
	}
	return results, err
}

func executionsOf(db *gorm.DB, projectID int64, uploads []Upload, testIDs []int64) ([]Execution, error) {
	byID := map[int64]*Upload{}
	for i := range uploads {
		byID[uploads[i].ID] = &uploads[i]
	}
	stored, err := history.Executions(db, projectID, idsOf(uploads), testIDs)
	executions := make([]Execution, len(stored))
	for i := range executions {
		e := &executions[i]
		e.Execution, e.Upload = stored[i], byID[stored[i].UploadID]
		e.ProjectID, e.RunID = projectID, e.Upload.RunID
		if len(e.Attempts) == 0 {
			e.Attempts = []verdict.Attempt{{Status: verdict.Status(e.Outcome.Name()), DurationMS: float64(e.DurationMS)}}
		}
	}
	return executions, err
}

func idsOf(uploads []Upload) []int64 {
	ids := make([]int64, len(uploads))
	for i, upload := range uploads {
		ids[i] = upload.ID
	}
	return ids
}
