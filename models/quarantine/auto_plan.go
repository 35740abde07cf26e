package quarantine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/core/flakiness"
	"flakeward/models"
	"flakeward/models/health"
	"flakeward/models/stats"
)

// Decision is what auto-quarantine does with an unhealthy test.
type Decision string

// The decisions, as the API spells them.
const (
	Take          Decision = "take"
	NoSlot        Decision = "no_slot"
	BrokenLeftOut Decision = "broken_left_out"
	BelowBars     Decision = "below_bars"
	Critical      Decision = "critical"
	Inactive      Decision = "not_active"
)

func (d Decision) rank() int {
	return slices.Index([]Decision{Take, NoSlot, BrokenLeftOut, BelowBars, Critical, Inactive}, d)
}

// UnhealthyTest is an unhealthy test that is not quarantined.
type UnhealthyTest struct {
	TestID     int64
	Name, File string
	Owners     models.List[string]
	Critical   bool
	Findings   flakiness.Assessment `gorm:"serializer:json"`
	Decision   Decision
	// Unexplained is set while Findings say no more than that it is below the bars.
	Unexplained bool
}

// Reason says why the test is taken, or why not.
func (p UnhealthyTest) Reason() string {
	switch p.Decision {
	case Take, NoSlot:
		return p.Findings.Evidence()
	case BrokenLeftOut:
		return "Broken tests are taken only with Also Quarantine Broken Tests."
	case Critical:
		return "Critical tests, their subtests and their namesakes are never quarantined."
	case Inactive:
		return "It has not run in the last 30 days, or has stopped running."
	default:
		return p.Findings.Reason()
	}
}

// Preview is what auto-quarantine would do if it ran now.
type Preview struct {
	WithBroken bool
	Slots      Slots
	// Taken counts the tests that it would take, which come first.
	Taken int
	Tests models.Paged[UnhealthyTest]
}

// Preview plans a pass, whether or not auto-quarantine is on, and quarantines nothing.
// An owner, as in [models.OwnedBy], narrows the list once the slots are given out.
func (s *Service) Preview(ctx context.Context, access models.Access, withBroken bool, owner string, page models.Page) (preview Preview, err error) {
	if err := access.Require(models.View); err != nil {
		return preview, err
	}
	if err := s.catchUp(ctx, access.Project.ID); err != nil {
		return preview, err
	}
	db, now := s.store.DB(ctx), s.store.Now()
	preview.WithBroken = withBroken
	if preview.Slots, err = CountSlots(db, access.Project, now); err != nil {
		return preview, err
	}
	unhealthy, err := plan(db, unquarantined(db, now).Where("tests.project_id = ?", access.Project.ID), withBroken, preview.Slots.Free(), now)
	if err != nil {
		return preview, err
	}
	// Where they are many, only those on the page are explained, and the rest stay last in their group.
	if len(unexplained(unhealthy)) <= health.AssessedAtOnce {
		if err := s.explain(ctx, access.Project.ID, unhealthy); err != nil {
			return preview, err
		}
		slices.SortFunc(unhealthy, func(a, b UnhealthyTest) int { return cmp.Or(byDecision(a, b), worstFirst(a, b)) })
	}
	preview.Taken = len(taken(unhealthy))
	preview.Tests = models.PageOf(slices.DeleteFunc(unhealthy, func(p UnhealthyTest) bool { return !models.Owns(owner, p.Owners) }), page)
	return preview, s.explain(ctx, access.Project.ID, preview.Tests.Items)
}

func unexplained(unhealthy []UnhealthyTest) []int64 {
	return unhealthyIDs(slices.DeleteFunc(slices.Clone(unhealthy), func(p UnhealthyTest) bool { return !p.Unexplained }))
}

func (s *Service) explain(ctx context.Context, projectID int64, unhealthy []UnhealthyTest) error {
	for batch := range slices.Chunk(unexplained(unhealthy), health.AssessedAtOnce) {
		err := s.store.WriteDerived(ctx, projectID, func(tx *models.Tx, project *models.Project) error {
			found, err := health.Explain(tx, project, batch)
			for i, p := range unhealthy {
				if findings, explained := found[p.TestID]; explained {
					unhealthy[i].Findings, unhealthy[i].Unexplained = findings, false
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// catchUp takes a lock only when some test's assessment is due.
func (s *Service) catchUp(ctx context.Context, projectID int64) error {
	var due int64
	err := health.Unhealthy(s.store.DB(ctx)).Where("tests.project_id = ?", projectID).Where(health.Due(s.store.Now())).Count(&due).Error
	if err != nil {
		return err
	}
	if due == 0 {
		return nil
	}
	return s.store.WriteInParts(ctx, projectID, health.AssessDue)
}

func unquarantined(db *gorm.DB, now time.Time) *gorm.DB {
	return health.Unhealthy(db).Where("NOT EXISTS (SELECT FROM quarantines WHERE quarantines.test_id = tests.id AND ?)", models.InForce(now))
}

// plan decides on the selected tests from their stored assessments, giving the free slots to the worst.
func plan(db, selected *gorm.DB, withBroken bool, free int, now time.Time) (unhealthy []UnhealthyTest, err error) {
	err = selected.Select("tests.id AS test_id, name, file, owners, " + models.TreatedAsCritical + " AS critical, findings, findings IS NULL AS unexplained").
		Where("assessments.test_id IS NOT NULL").Find(&unhealthy).Error
	if err != nil {
		return nil, err
	}
	activities, err := stats.Activities(db, unhealthyIDs(unhealthy))
	for i, p := range unhealthy {
		if p.Unexplained {
			unhealthy[i].Findings = flakiness.Assessment{Missing: flakiness.BarBuilds, Runs: 1}
		}
	}
	slices.SortFunc(unhealthy, worstFirst)
	for i, p := range unhealthy {
		unhealthy[i].Decision = p.decide(activities[p.TestID].Active(now), withBroken, free)
		if unhealthy[i].Decision == Take {
			free--
		}
	}
	slices.SortStableFunc(unhealthy, byDecision)
	return unhealthy, err
}

func worstFirst(a, b UnhealthyTest) int {
	return cmp.Or(flakiness.WorstFirst(a.Findings, b.Findings), cmp.Compare(a.TestID, b.TestID))
}

func byDecision(a, b UnhealthyTest) int { return a.Decision.rank() - b.Decision.rank() }

func (p UnhealthyTest) decide(active, withBroken bool, free int) Decision {
	switch {
	case p.Critical:
		return Critical
	case !active:
		return Inactive
	case !p.Findings.Cleared():
		return BelowBars
	case p.Findings.Health == flakiness.Broken && !withBroken:
		return BrokenLeftOut
	case free == 0:
		return NoSlot
	}
	return Take
}

func taken(unhealthy []UnhealthyTest) []UnhealthyTest {
	return slices.DeleteFunc(slices.Clone(unhealthy), func(p UnhealthyTest) bool { return p.Decision != Take })
}

func unhealthyIDs(unhealthy []UnhealthyTest) []int64 {
	ids := make([]int64, len(unhealthy))
	for i, p := range unhealthy {
		ids[i] = p.TestID
	}
	return ids
}
