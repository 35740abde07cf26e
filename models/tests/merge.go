package tests

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/server/apperr"
	"flakeward/models"
	"flakeward/models/history"
	"flakeward/models/quarantine"
	"flakeward/models/watch"
)

// merge is a row of merges.
type merge struct {
	ID, ProjectID int64
	OldID, NewID  int64
	CreatedAt     time.Time
	Automatic     bool
	Before        beforeMerge `gorm:"serializer:json"`
	UndoneAt      *time.Time
}

// beforeMerge is what undoing a merge gives back.
type beforeMerge struct {
	Old, New    ownSettings
	Quarantines quarantine.Moved
	Watchers    []watch.Watcher
}

// pair is a test under its old name, and under its new one.
type pair struct{ old, new models.Test }

// merger makes and undoes merges within a transaction that holds the project's lock.
type merger struct {
	*Service
	tx     *models.Tx
	access models.Access
	// reason is the events'. Only an automation gives one.
	reason string
}

// Merge makes one test of two, under the new one's name and id, and returns it. A Go test takes its subtests along.
// If the new name is a former name of the old test, the test takes that name again.
func (s *Service) Merge(ctx context.Context, access models.Access, oldID, newID int64) (Entry, error) {
	err := s.store.WriteAs(ctx, access, models.Edit, func(tx *models.Tx, access models.Access) error {
		return merger{Service: s, tx: tx, access: access}.rename(oldID, newID)
	})
	if err != nil {
		return Entry{}, err
	}
	return s.Get(ctx, access, newID)
}

func (m merger) rename(oldID, newID int64) error {
	old, err := m.row(oldID)
	if err != nil {
		return err
	}
	current, err := history.TestByID(m.tx.DB, m.access.Project.ID, newID)
	switch {
	case err != nil:
		return err
	case oldID == newID:
		return apperr.Invalid("into", "A test cannot be merged into itself. Give its other name.")
	case current.ID == oldID:
		return m.renameBack(newID)
	case old.MergedInto != nil && *old.MergedInto == current.ID:
		return apperr.Conflict("“%s” is already a former name of “%s”.", old.Name, current.Name)
	case old.MergedInto != nil:
		return apperr.Conflict("“%s” was merged into another test. Undo that merge first.", old.Name)
	}
	subtests, err := m.subtestsOf(pair{old, current})
	if err != nil {
		return err
	}
	return m.mergeAll(append([]pair{{old, current}}, subtests...))
}

// row returns a test, or a former name as it is.
func (m merger) row(id int64) (test models.Test, err error) {
	err = m.tx.Where("project_id = ? AND id = ?", m.access.Project.ID, id).Take(&test).Error
	return test, models.OrNotFound(err, "test")
}

// renameBack takes apart the chain that leads from a former name, and merges its tests into that name.
func (m merger) renameBack(formerID int64) error {
	chain, err := m.chainFrom(formerID)
	for i := len(chain) - 1; err == nil && i >= 0; i-- {
		err = m.undo(chain[i])
	}
	for i := len(chain) - 1; err == nil && i >= 0; i-- {
		err = m.rename(chain[i].NewID, formerID)
	}
	return err
}

// subtestsOf pairs the subtests that a Go test has under both names.
func (m merger) subtestsOf(p pair) ([]pair, error) {
	var ids [][2]int64
	var oldID, newID int64
	query := m.tx.Raw(`SELECT tests.id, twin.id FROM tests parent, tests, tests twin
		WHERE parent.id = ? AND parent.framework = 'go' AND `+models.SubtestOfParent+` AND tests.merged_into IS NULL AND twin.merged_into IS NULL
			AND twin.project_id = parent.project_id AND twin.name = ? || substr(tests.name, length(parent.name) + 1)
			AND NOT starts_with(twin.name, parent.name || '/') AND twin.id <> parent.id AND NOT starts_with(parent.name, ? || '/')
		ORDER BY tests.id`, p.old.ID, p.new.Name, p.new.Name)
	if err := models.EachRow(query, []any{&oldID, &newID}, func() { ids = append(ids, [2]int64{oldID, newID}) }); err != nil {
		return nil, fmt.Errorf("pair subtests: %w", err)
	}
	return pairsOf(m.tx.DB, ids)
}

// pairsOf loads tests by their old and new ids.
func pairsOf(db *gorm.DB, ids [][2]int64) (pairs []pair, err error) {
	var all []int64
	for _, both := range ids {
		all = append(all, both[:]...)
	}
	tests, err := history.TestsByID(db, all)
	for _, both := range ids {
		pairs = append(pairs, pair{tests[both[0]], tests[both[1]]})
	}
	return pairs, err
}

// mergeAll changes nothing unless every pair can be merged. No test may be in two pairs.
func (m merger) mergeAll(pairs []pair) error {
	for _, p := range pairs {
		if err := m.admit(p); err != nil {
			return err
		}
	}
	moves := make([]models.Move, len(pairs))
	for i, p := range pairs {
		if err := m.join(p); err != nil {
			return fmt.Errorf("merge test %d into %d: %w", p.old.ID, p.new.ID, err)
		}
		var err error
		if moves[i], err = history.MoveToMerge(m.tx.DB, p.old.ID, p.new.ID); err != nil {
			return err
		}
	}
	return m.move(moves)
}

// admit refuses a merge that would forgive a critical test, or give one test's rules to another that runs beside it.
func (m merger) admit(p pair) error {
	critical, err := quarantine.CriticalAmong(m.tx.DB, p.old.ID, p.new.ID)
	if err != nil {
		return err
	}
	if len(critical) > 0 || p.old.Trials != p.new.Trials || p.old.Threshold != p.new.Threshold {
		if !m.access.Can(models.Administer) {
			return apperr.Forbidden("Only owners and admins can merge a test that is critical, or has trials of its own.")
		}
	}
	if len(critical) > 0 {
		var held string
		err := m.tx.Raw(`SELECT tests.name FROM tests parent, quarantines JOIN tests ON tests.id = test_id
			WHERE parent.id IN (?, ?) AND quarantines.project_id = parent.project_id AND ? AND (tests.id = parent.id OR `+models.SharesMarkOfParent+`)
			ORDER BY tests.name LIMIT 1`, p.old.ID, p.new.ID, models.InForce(m.tx.Now)).Scan(&held).Error
		if err != nil {
			return err
		}
		if held != "" {
			return apperr.Conflict("One of these tests is critical, and “%s” is quarantined. Release it, or remove the critical mark, before merging.", held)
		}
	}
	run, err := history.LastRanBeside(m.tx.DB, p.new.ID, p.old.ID)
	if err == nil && run != 0 {
		return apperr.Conflict("“%s” and “%s” were both in run #%d, so they are two tests.", p.old.Name, p.new.Name, run)
	}
	return err
}

// join gives the new test all that people set on the old one, which becomes a former name.
func (m merger) join(p pair) (err error) {
	row := merge{
		ProjectID: p.old.ProjectID, OldID: p.old.ID, NewID: p.new.ID, CreatedAt: m.tx.Now, Automatic: m.access.Automation != "",
		Before: beforeMerge{Old: ownSettingsOf(p.old), New: ownSettingsOf(p.new)},
	}
	if row.Before.Quarantines, err = quarantine.New(m.store).Merge(m.tx, m.access, p.old.ID, p.new.ID); err != nil {
		return err
	}
	if row.Before.Watchers, err = watch.Merge(m.tx, p.old.ID, p.new.ID); err != nil {
		return err
	}
	if err := row.Before.joined().save(m.tx, p.new.ID); err != nil {
		return err
	}
	if err := noSettings().save(m.tx, p.old.ID); err != nil {
		return err
	}
	err = m.tx.Exec(`WITH former AS (UPDATE tests SET merged_into = @new, listed = false WHERE id = @old OR merged_into = @old)
		UPDATE tests SET listed = listed OR @listed WHERE id = @new`, map[string]any{"old": p.old.ID, "new": p.new.ID, "listed": p.old.Listed}).Error
	if err != nil {
		return err
	}
	if err := m.tx.Create(&row).Error; err != nil {
		return err
	}
	summary := fmt.Sprintf("Merged “%s” into “%s”", p.old.Name, p.new.Name)
	return m.tx.Audit(m.access, models.Event{Action: "test.merged", Summary: summary, Reason: m.reason, TestID: &p.new.ID})
}

func (m merger) move(moves []models.Move) error {
	moving := models.Moving{Project: m.access.Project, Moves: moves}
	if err := history.MoveResults(m.tx, moving); err != nil {
		return err
	}
	return m.store.On.ResultsMoved.Send(m.tx, moving)
}
