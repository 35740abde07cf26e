package ci

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Claim says that the code in a working copy is what others get from a branch.
type Claim struct {
	// Root is the working copy's top folder.
	Root, Branch string
	// Built is the commit that a CI system says it is building, if one does. It had that from the branch's host.
	Built string
}

// Check returns the commit that is checked out, or says why the claim is wrong or cannot be checked.
func (c Claim) Check(ctx context.Context) (commit string, err error) {
	if commit, err = c.cleanCommit(ctx); err != nil || commit == c.Built {
		return commit, err
	}
	return commit, c.checkPushed(ctx)
}

// Committed is [Claim.Check] for code that need not be pushed. For a CI system's trial merge, which no branch
// will ever have, it returns the pull request's head.
func (c Claim) Committed(ctx context.Context) (commit string, err error) {
	commit, err = c.cleanCommit(ctx)
	if c.Built == "" || commit == c.Built {
		return commit, err
	}
	checkout := ReadCheckout(ctx, c.Root)
	if checkout.headOf(commit) == c.Built || (checkout.isJenkinsMerge() && slices.Contains(checkout.Parents, c.Built)) {
		return c.Built, err
	}
	return commit, err
}

func (c Claim) cleanCommit(ctx context.Context) (commit string, err error) {
	if _, err := os.Stat(filepath.Join(c.Root, ".git")); err != nil {
		if c.Built != "" {
			return c.Built, nil
		}
		return "", errors.New("this folder is not in a git checkout")
	}
	if commit, err = c.git(ctx, "rev-parse", "--verify", "HEAD"); err != nil {
		return "", err
	}
	return commit, c.checkCommitted(ctx)
}

func (c Claim) checkCommitted(ctx context.Context) error {
	status, err := c.git(ctx, "--no-optional-locks", "status", "--porcelain", "--untracked-files=no", "--ignore-submodules=untracked")
	if err != nil {
		return err
	}
	if status == "" {
		return nil
	}
	return fmt.Errorf("the checkout has uncommitted changes (%s)", firstAndMore(strings.TrimSpace(status[2:])))
}

// Untracked names the files that are neither committed nor ignored. It is empty if git knows of none.
func (c Claim) Untracked(ctx context.Context) string {
	files, _ := c.git(ctx, "ls-files", "--others", "--exclude-standard")
	return firstAndMore(files)
}

func firstAndMore(lines string) string {
	first, _, _ := strings.Cut(lines, "\n")
	if more := strings.Count(lines, "\n"); more > 0 {
		return fmt.Sprintf("%s and %d more", first, more)
	}
	return first
}

func (c Claim) checkPushed(ctx context.Context) error {
	if c.Branch == "" {
		return errors.New("the checkout is on no branch; name one with --branch")
	}
	upstreams, err := c.upstreams(ctx)
	if err != nil {
		return err
	}
	if len(upstreams) == 0 {
		return nil
	}
	ahead, err := c.git(ctx, slices.Concat([]string{"rev-list", "--max-count=1", "HEAD", "--not"}, upstreams, []string{"--"})...)
	if err != nil {
		return err
	}
	if ahead == "" {
		return nil
	}
	return fmt.Errorf("the checkout has a commit that %s lacks (%.7s)", strings.TrimPrefix(refName(upstreams[0]), "refs/remotes/"), ahead)
}

// upstreams returns the branch's upstream, or else its namesakes on the remotes. With no remote the branch is its own.
func (c Claim) upstreams(ctx context.Context) ([]string, error) {
	remotes, err := c.git(ctx, "remote")
	if err != nil {
		return nil, err
	}
	if remotes == "" {
		return c.existing(ctx, "refs/heads/"+c.Branch), nil
	}
	if upstream, _ := c.git(ctx, "rev-parse", "--verify", "--symbolic-full-name", c.Branch+"@{upstream}"); strings.HasPrefix(upstream, "refs/remotes/") {
		return []string{upstream}, nil
	}
	var namesakes []string
	for remote := range strings.FieldsSeq(remotes) {
		namesakes = append(namesakes, c.existing(ctx, "refs/remotes/"+remote+"/"+c.Branch)...)
	}
	if len(namesakes) == 0 {
		return nil, fmt.Errorf("no remote is known to have the branch %s; push or fetch it", c.Branch)
	}
	return namesakes, nil
}

func (c Claim) existing(ctx context.Context, ref string) []string {
	if _, err := c.git(ctx, "show-ref", "--verify", "--quiet", ref); err != nil {
		return nil
	}
	return []string{ref}
}

func (c Claim) git(ctx context.Context, args ...string) (string, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stderr = c.Root, &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git cannot describe the checkout: %s", cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimRight(string(out), "\r\n"), nil
}
