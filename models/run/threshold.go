package run

import (
	"gorm.io/gorm"

	"flakeward/internal/core/verdict"
	"flakeward/models"
)

// MissedThreshold stands for the error of a test that failed by its trials or its score, and reported none.
const MissedThreshold = "Missed its threshold"

// Missed says how the execution fell short of the threshold that it was judged by. It is zero if it did not.
func (e Execution) Missed() verdict.Missed {
	threshold, judged := e.Upload.Verdict.Facts.Thresholds[e.ReportedAs]
	if !judged || e.Outcome != models.Failed {
		return verdict.Missed{}
	}
	return verdict.Result{Attempts: e.Attempts, Threshold: threshold}.Missed()
}

// Missed is that of the first execution that fell short of its threshold.
func (r Result) Missed() (missed verdict.Missed) {
	for _, e := range r.Executions {
		if missed = e.Missed(); missed.Trials > 0 {
			break
		}
	}
	return missed
}

// judgedByThreshold returns the ids of the tests that were judged by a threshold and did not pass.
func judgedByThreshold(db *gorm.DB, uploads []Upload) (map[int64]bool, error) {
	var judged []Culprit
	for _, upload := range uploads {
		for test := range upload.Verdict.Facts.Thresholds {
			judged = append(judged, Culprit{Culprit: verdict.Culprit{Test: test}})
		}
	}
	err := findTests(db, uploads, judged)
	ids := map[int64]bool{}
	for _, test := range judged {
		ids[test.TestID] = true
	}
	return ids, err
}
