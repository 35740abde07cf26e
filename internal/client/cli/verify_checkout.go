package cli

import (
	"context"
	"fmt"
	"net/http"

	"flakeward/internal/ci"
	"flakeward/internal/client/api"
	"flakeward/internal/core/verdict"
	"flakeward/internal/core/wire"
)

// checkWillCount refuses, before any time is spent, repetitions that would not count.
func (v *verification) checkWillCount(ctx context.Context) (err error) {
	if v.dryRun {
		return nil
	}
	v.claim = ci.Claim{Root: ci.FindRepository().Root, Branch: v.details.Branch}
	if told, err := ci.Detect(ci.Source{Getenv: v.env.getenv, Checkout: func() ci.Checkout { return ci.Checkout{} }}); err == nil &&
		told.CI != "" && told.Branch == v.details.Branch {
		v.claim.Built = told.Commit
	}
	// What is wrong with the checkout is told below, once the server has said how much it asks of it.
	v.details.Commit, _ = v.claim.Committed(ctx)
	question := v.message()
	question.DryRun = true
	// An older server knows no dry run, and refuses the branch after the first repetition instead.
	if err := v.tell(ctx, question); err != nil && api.Status(err) != http.StatusUnprocessableEntity {
		return err
	}
	if v.details.Commit, err = v.commit(ctx); err != nil {
		needed := "committed and pushed"
		if v.proof != nil {
			needed = "committed"
		}
		return Conflict(fmt.Errorf("passes count only for code that is %s, but %w. Use --dry-run to try a fix", needed, err))
	}
	if files := v.claim.Untracked(ctx); files != "" {
		v.env.warn("the commit lacks the checkout's untracked files (%s); commit any that the fix needs", files)
	}
	return nil
}

// commit returns the commit under test. A proof counts only once it is merged, so it need not be pushed yet.
func (v *verification) commit(ctx context.Context) (string, error) {
	if v.proof != nil {
		return v.claim.Committed(ctx)
	}
	return v.claim.Check(ctx)
}

// checkUnchanged refuses a repetition during which the code changed.
func (v *verification) checkUnchanged(ctx context.Context) error {
	commit, err := v.commit(ctx)
	if err == nil && commit != v.details.Commit {
		err = fmt.Errorf("the checkout moved to commit %.7s", commit)
	}
	if err != nil {
		return Conflict(fmt.Errorf("repetition %d was not recorded: %w", v.passes+1, err))
	}
	return nil
}

func (v *verification) message(repetitions ...verdict.Status) wire.Verification {
	return wire.Verification{
		Branch: v.details.Branch, TargetBranch: v.details.TargetBranch, Commit: v.details.Commit, PullRequest: v.details.PullRequest,
		Repetitions: append([]verdict.Status{}, repetitions...),
	}
}
