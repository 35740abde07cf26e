package rules

import (
	"context"

	"flakeward/internal/server/apperr"
	"flakeward/models"
	"flakeward/models/history"
)

// MaxCritical is how many critical tests a project may have.
const MaxCritical = 50

// SetCritical marks a test critical, or removes the mark.
func (s *Service) SetCritical(ctx context.Context, access models.Access, testID int64, critical bool) (test models.Test, err error) {
	err = s.store.WriteAs(ctx, access, models.Administer, func(tx *models.Tx, access models.Access) error {
		if test, err = history.TestByID(tx.DB, access.Project.ID, testID); err != nil {
			return err
		}
		return MarkCritical(tx, access, &test, critical)
	})
	return test, err
}

// MarkCritical is [Service.SetCritical] within a transaction that holds the project's lock. It updates test.
func MarkCritical(tx *models.Tx, access models.Access, test *models.Test, critical bool) error {
	if err := access.Require(models.Administer); err != nil {
		return err
	}
	if test.Critical() == critical {
		return nil
	}
	change := models.Event{Action: "critical.unmarked", Summary: "Removed the critical mark from “" + test.Name + "”", TestID: &test.ID}
	test.CriticalAt, test.CriticalBy = nil, nil
	if critical {
		if err := admitCritical(tx, *test); err != nil {
			return err
		}
		change.Action, change.Summary = "critical.marked", "Marked “"+test.Name+"” critical"
		test.CriticalAt, test.CriticalBy = new(tx.Now), access.UserID()
	}
	if err := tx.Model(test).Select("critical_at", "critical_by").Updates(test).Error; err != nil {
		return err
	}
	return tx.Audit(access, change)
}

func admitCritical(tx *models.Tx, test models.Test) error {
	var held models.Test
	err := tx.Raw(`SELECT tests.id, tests.name FROM tests parent, quarantines JOIN tests ON tests.id = test_id
		WHERE parent.id = ? AND quarantines.project_id = parent.project_id AND ? AND (tests.id = parent.id OR `+models.SharesMarkOfParent+`)
		ORDER BY tests.name LIMIT 1`, test.ID, models.InForce(tx.Now)).Scan(&held).Error
	switch {
	case err != nil:
		return err
	case held.ID == test.ID:
		return apperr.Conflict("“%s” is quarantined. Release it before marking it critical.", test.Title())
	case held.ID != 0:
		return apperr.Conflict("The %s “%s” is quarantined. Release it before marking “%s” critical.", held.Relation(), held.Title(), test.Title())
	}
	var marked int64
	err = tx.Model(&models.Test{}).Where("project_id = ? AND critical_at IS NOT NULL", test.ProjectID).Count(&marked).Error
	if err != nil {
		return err
	}
	if marked >= MaxCritical {
		return apperr.Conflict("A project may have at most %d critical tests. Remove the mark from one first.", MaxCritical)
	}
	return nil
}
