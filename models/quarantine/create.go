package quarantine

import (
	"context"
	"time"

	"flakeward/internal/server/apperr"
	"flakeward/models"
	"flakeward/models/history"
	"flakeward/models/stats"
)

// Quarantine quarantines one test.
func (s *Service) Quarantine(ctx context.Context, access models.Access, testID int64, terms Terms) (entry Entry, err error) {
	if err := stats.FindStopped(ctx, s.store, access.Project.ID); err != nil {
		return entry, err
	}
	err = s.store.WriteAs(ctx, access, models.Edit, func(tx *models.Tx, access models.Access) error {
		test, err := history.TestByID(tx.DB, access.Project.ID, testID)
		if err != nil {
			return err
		}
		q := Draft(tx, access, test)
		if err := terms.apply(tx, access.Project, &q); err != nil {
			return err
		}
		if err := admit(tx, access, q); err != nil {
			return err
		}
		created, err := s.insert(tx, access, []models.Quarantine{q})
		if err == nil {
			entry, err = entryOf(tx.DB, created[0], tx.Now)
		}
		return err
	})
	return entry, err
}

// Draft returns an unsaved quarantine with the project's defaults, assigned to the test's assignee or else the person acting.
func Draft(tx *models.Tx, access models.Access, test models.Test) models.Quarantine {
	return draftAt(tx.Now, access, test)
}

func draftAt(now time.Time, access models.Access, test models.Test) models.Quarantine {
	q := models.Quarantine{
		ProjectID: access.Project.ID, TestID: test.ID, Test: test, Source: models.Manual,
		CreatedAt: now, CreatedBy: access.UserID(), AssigneeID: test.AssigneeID,
		EndsAt:          now.Add(time.Duration(access.Project.QuarantineDays()) * day),
		ConfirmFailures: access.Project.ConfirmFailures,
		BreakKnown:      test.KeepsFailing,
	}
	if q.AssigneeID == nil {
		q.AssigneeID = access.UserID()
	}
	if access.User == nil {
		q.Source = models.Auto
	}
	return q
}

func admit(tx *models.Tx, access models.Access, q models.Quarantine) error {
	e, err := eligibilityOf(tx.DB, access.Project.ID, tx.Now, q.TestID)
	if err != nil {
		return err
	}
	if rival := e.rival(q); rival != nil {
		return DuplicateError{apperr.Conflict("%s", AlreadyQuarantined.Explain(q.Test)), rival.ID}
	}
	refusal, err := e.refusal(tx.DB, access, q.Test)
	if err != nil {
		return err
	}
	if refusal != "" {
		return apperr.Conflict("%s", refusal)
	}
	return nil
}

// CreateWithinLimit saves drafts, in order, until the slots run out. It passes over tests that are
// quarantined, critical or not active. The transaction must hold the project's lock.
func (s *Service) CreateWithinLimit(tx *models.Tx, access models.Access, drafts []models.Quarantine) ([]models.Quarantine, error) {
	e, err := eligibilityOf(tx.DB, access.Project.ID, tx.Now, testIDs(drafts)...)
	if err != nil {
		return nil, err
	}
	if len(drafts) == 0 {
		return nil, nil
	}
	slots, err := CountSlots(tx.DB, access.Project, tx.Now)
	if err != nil {
		return nil, err
	}
	var admitted []models.Quarantine
	for _, q := range drafts {
		if len(admitted) < slots.Free() && len(e.held[q.TestID]) == 0 && e.obstacle(q.Test) == "" {
			admitted = append(admitted, q)
			e.held[q.TestID] = []models.Quarantine{q}
		}
	}
	return s.insert(tx, access, admitted)
}

func (s *Service) insert(tx *models.Tx, access models.Access, quarantines []models.Quarantine) ([]models.Quarantine, error) {
	if len(quarantines) == 0 {
		return nil, nil
	}
	measured := make([]*models.Quarantine, len(quarantines))
	for i := range quarantines {
		measured[i] = &quarantines[i]
	}
	if err := MeasureProgress(tx.DB, access.Project, measured...); err != nil {
		return nil, err
	}
	if err := tx.Omit("Test").CreateInBatches(quarantines, 500).Error; err != nil {
		return nil, err
	}
	events := make([]models.Event, len(quarantines))
	for i, q := range quarantines {
		events[i] = event(q, "quarantine.created", "Quarantined “"+q.Test.Name+"” until "+date(q.EndsAt), q.Reason)
	}
	if err := tx.Audit(access, events...); err != nil {
		return nil, err
	}
	if err := s.announceAssignees(tx, access, quarantines); err != nil {
		return nil, err
	}
	return quarantines, s.store.On.QuarantinesChanged.Send(tx, models.QuarantineChange{Access: access, Created: quarantines})
}

func (s *Service) announceAssignees(tx *models.Tx, access models.Access, quarantines []models.Quarantine) error {
	tests := map[int64][]int64{}
	for _, q := range quarantines {
		if q.AssigneeID != nil {
			tests[*q.AssigneeID] = append(tests[*q.AssigneeID], q.TestID)
		}
	}
	for userID, ids := range tests {
		if err := s.store.On.TestsAssigned.Send(tx, models.Assignment{Access: access, UserID: userID, TestIDs: ids, OfQuarantines: true}); err != nil {
			return err
		}
	}
	return nil
}

func testIDs(quarantines []models.Quarantine) []int64 {
	ids := make([]int64, len(quarantines))
	for i, q := range quarantines {
		ids[i] = q.TestID
	}
	return ids
}
