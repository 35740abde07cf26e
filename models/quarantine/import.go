package quarantine

import (
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"flakeward/internal/core/skiplist"
	"flakeward/internal/core/wire"
	"flakeward/internal/server/apperr"
	"flakeward/models"
	"flakeward/models/history"
	"flakeward/models/stats"
)

// PreviewImport says what [Service.Import] would do with a list, and what is wrong with it.
func (s *Service) PreviewImport(ctx context.Context, access models.Access, list skiplist.List) (wire.ImportPlan, error) {
	matches, err := s.matchList(ctx, access, list)
	if err != nil {
		return wire.ImportPlan{}, err
	}
	plan, err := planImport(&models.Tx{DB: s.store.DB(ctx), Now: s.store.Now()}, access, list, matches)
	return plan.describe(false), err
}

// Import quarantines the tests of a list, or changes nothing if any line has a problem.
// digest, unless empty, is that of a preview, which the import must then agree with.
func (s *Service) Import(ctx context.Context, access models.Access, list skiplist.List, digest string) (done wire.ImportPlan, err error) {
	matches, err := s.matchList(ctx, access, list)
	if err != nil {
		return done, err
	}
	err = s.store.WriteAs(ctx, access, models.Edit, func(tx *models.Tx, access models.Access) error {
		plan, err := planImport(tx, access, list, matches)
		if err != nil {
			return err
		}
		if done = plan.describe(true); len(done.Problems) > 0 {
			lines := []string{done.Summary}
			for _, problem := range done.Problems {
				lines = append(lines, problem.String())
			}
			return apperr.Invalid("", "%s", strings.Join(lines, "\n"))
		}
		if digest != "" && digest != done.Digest {
			return apperr.Conflict("The project has changed since the preview, so nothing was imported. Check the new preview.")
		}
		drafts := plan.drafts()
		if err := addUnseenTests(tx, access.Project.ID, drafts); err != nil {
			return fmt.Errorf("store the tests that no run has reported: %w", err)
		}
		_, err = s.insert(tx, access, drafts)
		return err
	})
	return done, err
}

// matchList reads every name of the project, and so does it under no lock.
func (s *Service) matchList(ctx context.Context, access models.Access, list skiplist.List) ([]skiplist.Match, error) {
	if err := access.Require(models.Edit); err != nil || len(list.Entries) == 0 {
		return nil, err
	}
	if err := stats.FindStopped(ctx, s.store, access.Project.ID); err != nil {
		return nil, err
	}
	matcher := skiplist.NewMatcher(list.Entries)
	query := s.store.DB(ctx).Raw(`SELECT coalesce(merged_into, id), name, path, file, runner_id, framework FROM tests
		WHERE project_id = ? AND (listed OR merged_into IS NOT NULL) ORDER BY id`, access.Project.ID)
	var t skiplist.Test
	if err := models.EachRow(query, []any{&t.ID, &t.Name, &t.Path, &t.File, &t.RunnerID, &t.Framework}, func() { matcher.Offer(t) }); err != nil {
		return nil, fmt.Errorf("read the tests' names: %w", err)
	}
	return matcher.Matches(), nil
}

// testsByExactName returns the tests that have rows. A former name leads to the test that it was merged into.
func testsByExactName(db *gorm.DB, projectID int64, names []string) (map[string]models.Test, error) {
	hashes := make([]string, len(names))
	for i, name := range names {
		hashes[i] = models.Hash(name).String()
	}
	query := db.Raw("SELECT name, coalesce(merged_into, id) FROM tests WHERE project_id = ? AND name_hash = ANY(?::text[]::uuid[])", projectID, models.Array(hashes))
	var (
		name     string
		id       int64
		ids      []int64
		withRows []string
	)
	if err := models.EachRow(query, []any{&name, &id}, func() { withRows, ids = append(withRows, name), append(ids, id) }); err != nil {
		return nil, err
	}
	byID, err := history.TestsByID(db, ids)
	byName := map[string]models.Test{}
	for i, name := range withRows {
		byName[name] = byID[ids[i]]
	}
	return byName, err
}

// addUnseenTests gives each draft a test. Its row is not listed until a run that counts reports it.
// With a path, its quarantine cannot go to a namesake that arrives first.
func addUnseenTests(tx *models.Tx, projectID int64, drafts []models.Quarantine) error {
	var names, hashes, paths []string
	for _, q := range drafts {
		if !q.Test.Listed {
			names, hashes, paths = append(names, q.Test.Name), append(hashes, models.Hash(q.Test.Name).String()), append(paths, q.Test.Path)
		}
	}
	if len(names) == 0 {
		return nil
	}
	err := tx.Exec(`INSERT INTO tests (project_id, name, name_hash, path, created_at) SELECT ?::bigint, name, hash::uuid, max(path), ?::timestamptz
		FROM unnest(?::text[], ?::text[], ?::text[]) AS unseen (name, hash, path) GROUP BY name, hash
		ON CONFLICT (project_id, name_hash) DO UPDATE SET path = excluded.path WHERE tests.path = ''`,
		projectID, tx.Now, models.Array(names), models.Array(hashes), models.Array(paths)).Error
	if err != nil {
		return err
	}
	tests, err := testsByExactName(tx.DB, projectID, names)
	for i := range drafts {
		if q := &drafts[i]; q.TestID == 0 {
			q.Test = tests[q.Test.Name]
			q.TestID = q.Test.ID
		}
	}
	return err
}
