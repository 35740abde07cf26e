// Package ingest records uploads, and joins them into runs.
package ingest

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"
	"gorm.io/gorm"

	"flakeward/internal/core/verdict"
	"flakeward/internal/core/wire"
	"flakeward/internal/server/apperr"
	"flakeward/models"
	projects "flakeward/models/project"
	"flakeward/models/stats"
)

// lateAfter is the age past which an upload sends no messages.
const lateAfter = 24 * time.Hour

// RuleSource returns a project's rules. Behind says that uploads which bear on them may be pending.
type RuleSource func(db *gorm.DB, project *models.Project, now time.Time, behind bool) (verdict.RuleSet, error)

// Service records runs.
type Service struct {
	store *models.Store
	rules RuleSource
	known knownTests
	// unfinished holds the contents of runs, by id.
	unfinished *lru.Cache[int64, *contents]
}

// New returns a service that judges by rules the uploads that bring no verdict.
func New(store *models.Store, rules RuleSource) *Service {
	unfinished, _ := lru.New[int64, *contents](runsKept) // It refuses only a size below 1.
	return &Service{store: store, rules: rules, unfinished: unfinished}
}

// Submission is a run to record.
type Submission struct {
	wire.Run
	// CheckSize is as in [verdict.Run]. It is set for report files.
	CheckSize bool

	// behind is set when it must be judged by confirmation reruns that could not be brought up to date.
	behind bool
}

// Receipt says where an upload went and how it was judged.
type Receipt struct {
	Number  int
	Verdict verdict.Verdict
	// UploadID is the upload's id, and BuildFailed its result with Flakeward.
	UploadID    int64
	BuildFailed bool
	// Repeated is set when the upload's key was recorded before.
	Repeated bool
	// CodeOwners is as in [wire.Receipt].
	CodeOwners string
	// Attachments is nil unless files are wanted or left out.
	Attachments *wire.AttachmentPlan

	farBehind bool
}

// Record stores an upload with its run's summary and its messages, all or nothing. The gate is then current.
// What is derived from its results is left pending.
func (s *Service) Record(ctx context.Context, access models.Access, submission *Submission) (receipt Receipt, err error) {
	submission.Clean()
	if err := submission.Validate(); err != nil {
		return receipt, invalid(err)
	}
	if submission.Untrusted {
		if err := submission.distrust(); err != nil {
			return receipt, err
		}
	}
	if err := s.awaitGuards(ctx, access.Project, submission); err != nil {
		return receipt, err
	}
	err = s.store.WriteAs(ctx, access, models.UploadRuns, func(tx *models.Tx, access models.Access) (err error) {
		receipt, err = s.accept(tx, access.Project, submission)
		return err
	})
	if err != nil {
		return receipt, err
	}
	if receipt.Repeated {
		return receipt, nil
	}
	s.store.NoteStored()
	if receipt.farBehind {
		s.store.CatchUpBriefly(ctx, access.Project.ID)
	}
	return receipt, nil
}

func (s *Service) accept(tx *models.Tx, project *models.Project, submission *Submission) (Receipt, error) {
	receipt, err := earlierReceipt(tx, project, submission.Key)
	if err != nil || receipt.Repeated {
		return receipt, err
	}
	if err := countTries(tx, project.ID, &submission.Details); err != nil {
		return receipt, err
	}
	if err := s.identify(tx, project.ID, submission); err != nil {
		return receipt, err
	}
	if err := s.judge(tx, project, submission); err != nil {
		return receipt, err
	}
	recorded, err := s.record(tx, project, submission)
	if err != nil {
		return receipt, err
	}
	receipt = Receipt{Number: recorded.Run.Number, Verdict: recorded.Upload.Verdict, UploadID: recorded.Upload.ID, BuildFailed: recorded.Upload.BuildFailed}
	if slices.ContainsFunc(recorded.Details, listsAttachments) {
		if receipt.Attachments, err = planAttachments(tx, recorded.Upload.ID, recorded.Details); err != nil {
			return receipt, err
		}
	}
	if recorded.Run.Untrusted {
		return receipt, s.store.On.UntrustedRecorded.Send(tx, recorded.Run)
	}
	if !recorded.Run.Counts {
		return receipt, nil
	}
	if receipt.CodeOwners, err = projects.OfferCodeOwners(tx, project, recorded.Run, submission.Ownership); err != nil {
		return receipt, err
	}
	if receipt.farBehind, err = leavePending(tx, recorded); err != nil {
		return receipt, err
	}
	if err := s.store.On.UploadRecorded.Send(tx, recorded); err != nil {
		return receipt, err
	}
	return receipt, s.sendFinished(tx, recorded)
}

func (s *Service) record(tx *models.Tx, project *models.Project, submission *Submission) (r models.RecordedUpload, err error) {
	r.Project = project
	if r.Lane, err = findLane(tx, project, submission.Details); err != nil {
		return r, err
	}
	if r.Run, err = s.runForUpload(tx, &r, submission.Details); err != nil {
		return r, err
	}
	r.Others = without(r.Others, r.Run)
	r.Upload = newUpload(r.Run, submission, tx.Now)
	r.Late = isLate(r.Upload)
	if err := tx.Create(&r.Upload).Error; err != nil {
		return r, err
	}
	if err := s.storeResults(tx, &r, submission.Results); err != nil {
		return r, err
	}
	if err := s.addShard(tx, &r); err != nil {
		return r, err
	}
	wasFull := r.Run.IsFull
	if err := s.sumUp(tx, &r.Run, &r); err != nil {
		return r, err
	}
	// A baseline that lagged could forgive a run that was cut short.
	if r.Run.Counts && (wasFull || r.Run.IsFull || len(r.Others) > 0) {
		err = stats.UpdateBaselines(tx, r.Lane.ID)
	}
	return r, err
}

func isLate(upload models.Upload) bool { return upload.ReceivedAt.Sub(upload.FinishedAt) > lateAfter }

// awaitGuards catches up before the server judges a failure that a quarantine may ask confirmation reruns for,
// or that the target branch may cover unless it is part of an incident.
func (s *Service) awaitGuards(ctx context.Context, project *models.Project, submission *Submission) error {
	if submission.Verdict != nil || !submission.hasFailure() {
		return nil
	}
	var guarded bool
	err := s.store.DB(ctx).Raw("SELECT EXISTS (SELECT FROM quarantines WHERE project_id = ? AND confirm_failures AND ?)",
		project.ID, models.InForce(s.store.Now())).Scan(&guarded).Error
	submission.behind = (guarded || submission.asksTarget(project)) && !s.store.CatchUpBriefly(ctx, project.ID)
	return err
}

func (s *Submission) hasFailure() bool {
	return slices.ContainsFunc(s.Results, func(r verdict.Result) bool {
		outcome := r.Outcome()
		return outcome == verdict.Failed || (outcome == verdict.Flaky && s.FailOnFlaky)
	})
}

// asksTarget reports whether the target branch's failures could change the verdict.
func (s *Submission) asksTarget(project *models.Project) bool {
	return project.ForgiveTargetFailures && s.scope().MayExcuseTarget() && s.hasFailure()
}

func (s *Service) judge(tx *models.Tx, project *models.Project, submission *Submission) error {
	if submission.Verdict != nil {
		return completeVerdict(tx, project, submission)
	}
	settings := *project
	settings.ForgiveTargetFailures = submission.asksTarget(project) // Finding them reads history, under the lock.
	rules, err := s.rules(tx.DB, &settings, tx.Now, submission.behind)
	if err != nil {
		return err
	}
	policy := rules.At(submission.scope(), tx.Now)
	for i := range submission.Results {
		policy.Annotate(&submission.Results[i])
	}
	run := submission.ForJudging()
	run.CheckSize = submission.CheckSize && !submission.Partial
	submission.Verdict = new(policy.Judge(run))
	return nil
}

func earlierReceipt(tx *models.Tx, project *models.Project, key string) (Receipt, error) {
	var upload models.Upload
	if key == "" {
		return Receipt{}, nil
	}
	if err := tx.Where("project_id = ? AND key_hash = ?", project.ID, keyHash(key)).Find(&upload).Error; err != nil {
		return Receipt{}, err
	}
	if upload.ID == 0 {
		return Receipt{}, nil
	}
	var run models.Run
	if err := tx.Select("number").Take(&run, upload.RunID).Error; err != nil {
		return Receipt{}, err
	}
	plan, err := planAttachments(tx, upload.ID, nil)
	return Receipt{Number: run.Number, Verdict: upload.Verdict, UploadID: upload.ID, BuildFailed: upload.BuildFailed, Repeated: true, Attachments: plan}, err
}

func keyHash(key string) *uuid.UUID {
	if key == "" {
		return nil
	}
	return new(models.Hash(key))
}

func invalid(err error) error {
	if field, ok := errors.AsType[*wire.FieldError](err); ok {
		return apperr.Invalid(field.Field, "%s.", field.Error())
	}
	return err
}
