package quarantine

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"flakeward/models"
	"flakeward/models/stats"
)

// Obstacle is why a test cannot be quarantined.
type Obstacle string

// The obstacles, as the API spells them.
const (
	AlreadyQuarantined Obstacle = "already quarantined"
	IsCritical         Obstacle = "critical"
	NotActive          Obstacle = "not active"
)

// Explain words the obstacle, with what would remove it.
func (o Obstacle) Explain(test models.Test) string {
	switch o {
	case AlreadyQuarantined:
		return fmt.Sprintf("“%s” is already quarantined in this scope. Edit that quarantine instead.", test.Title())
	case IsCritical:
		if !test.Critical() {
			return fmt.Sprintf("“%s” is a %s of a critical test, so it cannot be quarantined. An admin can remove the mark from that test.",
				test.Title(), test.Relation())
		}
		return fmt.Sprintf("“%s” is critical, so it cannot be quarantined. An admin can remove the mark.", test.Title())
	case NotActive:
		return fmt.Sprintf("“%s” is not active, so it cannot be quarantined: it has not run in the last 30 days, or has stopped running.", test.Title())
	}
	return ""
}

// eligibility is what decides whether some tests can be quarantined.
type eligibility struct {
	now        time.Time
	held       map[int64][]models.Quarantine
	critical   []int64
	activities map[int64]models.Activity
}

func eligibilityOf(db *gorm.DB, projectID int64, now time.Time, testIDs ...int64) (e eligibility, err error) {
	e.now = now
	if e.held, err = InForceFor(db, projectID, testIDs, now); err != nil {
		return e, err
	}
	if e.critical, err = CriticalAmong(db, testIDs...); err != nil {
		return e, err
	}
	e.activities, err = stats.Activities(db, testIDs)
	return e, err
}

// CriticalAmong returns those of the tests that are critical, or share the mark of one that is.
func CriticalAmong(db *gorm.DB, testIDs ...int64) (critical []int64, err error) {
	err = db.Model(&models.Test{}).Where("id = ANY(?)", models.Array(testIDs)).Where(models.TreatedAsCritical).Pluck("id", &critical).Error
	return critical, err
}

// obstacle returns what rules out any new quarantine of the test, or "".
func (e eligibility) obstacle(test models.Test) Obstacle {
	switch {
	case slices.Contains(e.critical, test.ID):
		return IsCritical
	case !e.activities[test.ID].Active(e.now):
		return NotActive
	}
	return ""
}

// refusal says why the test cannot have one more quarantine. It is empty if it can.
func (e eligibility) refusal(db *gorm.DB, access models.Access, test models.Test) (string, error) {
	if obstacle := e.obstacle(test); obstacle != "" || len(e.held[test.ID]) > 0 {
		return obstacle.Explain(test), nil
	}
	slots, err := CountSlots(db, access.Project, e.now)
	return slots.refusal(access, 1), err
}

// rival returns the test's other quarantine in the same scope, if it has one.
func (e eligibility) rival(q models.Quarantine) *models.Quarantine {
	for _, other := range e.held[q.TestID] {
		if other.ID != q.ID && other.SameScope(q) {
			return &other
		}
	}
	return nil
}

// DuplicateError refuses a second quarantine of a test in one scope. It wraps a conflict.
type DuplicateError struct {
	error
	ExistingID int64
}

func (e DuplicateError) Unwrap() error { return e.error }
