package integration

import (
	"context"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/core/wire"
	"flakeward/internal/server/delivery"
	"flakeward/models"
	"flakeward/models/quarantine"
)

// showProof starts no report: a commit with no run would show a gate that is pending for good.
func showProof(tx *models.Tx, proof models.Proof) error {
	return refreshShownCommit(tx, models.Run{ProjectID: proof.ProjectID, Commit: proof.Commit})
}

// proofLines lists the tests that were verified on a commit.
func (s *Service) proofLines(db *gorm.DB, project *models.Project, commit string) (lines []delivery.Line, err error) {
	var proofs []struct {
		TestID           int64
		Name             string
		Passes, Failures int
	}
	err = db.Raw(`SELECT test_id, name, sum(passes) AS passes, sum(failures) AS failures FROM proofs JOIN tests ON tests.id = test_id
		WHERE proofs.project_id = ? AND commit = ? GROUP BY test_id, name ORDER BY failures DESC, name`, project.ID, commit).Scan(&proofs).Error
	for _, p := range proofs {
		tally := wire.Proof{Passes: p.Passes, Failures: p.Failures}.Tally()
		lines = append(lines, delivery.Line{Text: p.Name, URL: s.links.Test(project.Slug, p.TestID), Detail: tally})
	}
	return lines, err
}

// PollMerges asks the code hosts whether verified commits were merged, which no run can show after a squash or a rebase.
// A host's failure is kept with its integration, and is no failure of the job.
func (s *Service) PollMerges(ctx context.Context) error {
	waiting := func() *gorm.DB { return quarantine.WaitingProofs(s.store.DB(ctx), s.store.Now()).Where("failures = 0") }
	return s.store.EachProjectAtOnce(ctx, projectsAtOnce, waiting().Select("project_id"), func(projectID int64) error {
		hosts, err := enabled(s.store.DB(ctx), projectID, models.CodeHosts()...)
		if err != nil || len(hosts) == 0 {
			return err
		}
		var proofs []models.Proof
		if err := waiting().Where("project_id = ?", projectID).Order("verified_at DESC").Limit(maxListed).Find(&proofs).Error; err != nil {
			return err
		}
		for _, host := range hosts {
			for proofID, merges := range s.lookUpMerges(ctx, host, ownsNumbers(host, hosts), proofs) {
				if err := s.recordMerges(ctx, projectID, proofID, merges); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// lookUpMerges returns merges by proof, and stops asking a host that is down or limited.
func (s *Service) lookUpMerges(ctx context.Context, host models.Integration, byNumber bool, proofs []models.Proof) map[int64][]delivery.Merge {
	ctx, cancel := context.WithTimeout(ctx, pollTime)
	defer cancel()
	found := map[int64][]delivery.Merge{}
	for _, proof := range proofs {
		if !byNumber {
			proof.PullRequest = 0
		}
		err := s.call(ctx, host, forTickets, func(account delivery.Account) error {
			merges, err := s.clients.Hosts[host.Kind].Merges(ctx, account, proof.Commit, proof.PullRequest)
			if len(merges) > 0 {
				found[proof.ID] = merges
			}
			return err
		})
		if err != nil && !delivery.IsPermanent(err) {
			break
		}
	}
	return found
}

func (s *Service) recordMerges(ctx context.Context, projectID, proofID int64, merges []delivery.Merge) error {
	return s.store.WriteProject(ctx, projectID, func(tx *models.Tx, project *models.Project) error {
		var first time.Time
		for _, merge := range merges {
			if project.IsDefaultBranch(merge.Into, false) && (first.IsZero() || merge.At.Before(first)) {
				first = merge.At
			}
		}
		if first.IsZero() {
			return nil
		}
		return quarantine.MarkMerged(tx, project, proofID, first)
	})
}
