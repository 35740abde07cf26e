package quarantine

import (
	"slices"

	"gorm.io/gorm"

	"flakeward/internal/core/flakiness"
	"flakeward/models"
)

// These bound how many quarantines one transaction measures, and how many of those from their whole history.
const (
	measuredAtOnce = 200
	wholeAtOnce    = 20
)

// FollowOverride measures the quarantines of a test whose result was overridden.
func FollowOverride(tx *models.Tx, change models.OverriddenResult) error {
	return measureWhole(tx, change.Project, inForce(tx.DB, change.Project.ID, tx.Now).Where("test_id = ?", change.TestID))
}

// FollowMarks has the odds weighed and the guard planned again where results have joined or left an incident.
func FollowMarks(tx *models.Tx, remarking models.Remarking) error {
	var testIDs []int64
	from := flakiness.Never().At
	for _, result := range remarking.Results {
		if !result.IncidentChanged {
			continue
		}
		if testIDs = append(testIDs, result.TestID); result.FinishedAt.Before(from) {
			from = result.FinishedAt
		}
	}
	return inForce(tx.DB, remarking.Project.ID, tx.Now).Where("test_id = ANY(?)", models.Array(testIDs)).UpdateColumns(map[string]any{
		"stale": true, "due": gorm.Expr("due OR confirm_failures OR ?", remarking.Project.ReleaseOnEvidence),
		"past": gorm.Expr("CASE WHEN (past ->> 'until')::timestamptz <= ? THEN past END", from),
	}).Error
}

// FollowRetirements has the guards planned again, from the jobs that are now in use.
func FollowRetirements(tx *models.Tx, change models.RetirementChange) error {
	return inForce(tx.DB, change.Project.ID, tx.Now).Where("confirm_failures").UpdateColumns(map[string]any{"due": true, "past": gorm.Expr("NULL")}).Error
}

// RebuildProgress measures all of a project's quarantines.
func RebuildProgress(tx *models.Tx, project *models.Project) error {
	return measureWhole(tx, project, inForce(tx.DB, project.ID, tx.Now))
}

// FollowSettings brings quarantines in line with the settings that their progress depends on.
func FollowSettings(tx *models.Tx, change models.SettingsChange) error {
	project, before := change.Access.Project, change.Before
	if project.DefaultBranch != before.DefaultBranch {
		return RebuildProgress(tx, project)
	}
	if project.ReleaseOnEvidence == before.ReleaseOnEvidence && project.ReleaseAfterPasses == before.ReleaseAfterPasses {
		return nil
	}
	if project.ReleaseOnEvidence {
		if err := tx.Repeat(project, RefreshProgress); err != nil {
			return err
		}
	}
	quarantines, err := load(inForce(tx.DB, project.ID, tx.Now))
	if err != nil {
		return err
	}
	for _, q := range quarantines {
		q.PassesNeeded = passesNeeded(project, q.Progress)
	}
	return saveProgress(tx, quarantines...)
}

// MeasureDue measures the quarantines whose figures must not be read as they are. It is [models.Work].
func MeasureDue(tx *models.Tx, project *models.Project) (more bool, err error) {
	return measureSome(tx, project, inForce(tx.DB, project.ID, tx.Now).Where("due"))
}

// RefreshProgress measures the quarantines that lag in any way behind their tests' results or health. It is [models.Work].
func RefreshProgress(tx *models.Tx, project *models.Project) (more bool, err error) {
	const health = "(SELECT health FROM tests WHERE tests.id = test_id)"
	return measureSome(tx, project, inForce(tx.DB, project.ID, tx.Now).Where(`stale OR due OR (NOT was_unhealthy AND `+health+` <> 'healthy')
		OR (confirm_failures AND (stand_down = 'broken') <> (SELECT keeps_failing FROM tests WHERE tests.id = test_id))`))
}

func measureSome(tx *models.Tx, project *models.Project, query *gorm.DB) (more bool, err error) {
	quarantines, err := load(query.Order("past IS NULL, id").Limit(measuredAtOnce))
	if err != nil {
		return false, err
	}
	more = len(quarantines) == measuredAtOnce
	if whole := slices.IndexFunc(quarantines, func(q *models.Quarantine) bool { return q.Past == nil }); whole >= 0 && whole+wholeAtOnce < len(quarantines) {
		quarantines, more = quarantines[:whole+wholeAtOnce], true
	}
	if err := measureOn(tx, project, quarantines); err != nil {
		return false, err
	}
	return more, saveProgress(tx, quarantines...)
}

func measureWhole(tx *models.Tx, project *models.Project, query *gorm.DB) error {
	quarantines, err := load(query)
	if err != nil {
		return err
	}
	if err := MeasureProgress(tx.DB, project, quarantines...); err != nil {
		return err
	}
	return saveProgress(tx, quarantines...)
}
