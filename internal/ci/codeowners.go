package ci

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"flakeward/internal/core/wire"
)

const gitLabName = "GitLab CI"

// codeOwnersPlaces returns where a host looks, in its order, and then where only the other host does.
func codeOwnersPlaces(system string) []string {
	if system == gitLabName {
		return []string{"CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS", ".github/CODEOWNERS"}
	}
	return []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"}
}

// Ownership reads the repository's CODEOWNERS file for a run in a CI system. The text is empty only when git confirms that
// there is no file. A job with no checkout cannot tell, and gets the zero value.
func (r *Repository) Ownership(ctx context.Context, system string) (wire.Ownership, error) {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	raw, known, err := r.readCodeOwners(ctx, codeOwnersPlaces(system))
	switch {
	case err != nil || !known:
		return wire.Ownership{}, err
	case len(raw) > wire.MaxCodeOwnersBytes:
		return wire.Ownership{}, fmt.Errorf("it is larger than %d KiB", wire.MaxCodeOwnersBytes>>10)
	}
	if raw, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw); err != nil {
		return wire.Ownership{}, err
	}
	text, digest := wire.CleanCodeOwners(string(raw))
	found := wire.Ownership{CodeOwners: &text, CodeOwnersDigest: digest}
	if date, err := r.git(ctx, "-c", "log.showSignature=false", "log", "-1", "--format=%cI", "HEAD", "--"); err == nil {
		found.CommittedAt, _ = time.Parse(time.RFC3339, strings.TrimSpace(string(date))) // The server can do without.
	}
	return found, nil
}

// readCodeOwners asks git for what a sparse checkout leaves out.
func (r *Repository) readCodeOwners(ctx context.Context, places []string) (text []byte, known bool, err error) {
	listing, gitErr := r.git(ctx, append([]string{"ls-tree", "--name-only", "HEAD", "--"}, places...)...)
	for _, place := range places {
		file := filepath.Join(r.Root, place)
		info, statErr := os.Stat(file)
		switch {
		case statErr == nil && info.Mode().IsRegular() && r.Path(file) != "":
			text, err = readUpTo(file, wire.MaxCodeOwnersBytes+1)
			return text, true, err
		case statErr != nil && slices.Contains(strings.Fields(string(listing)), place):
			text, err = r.git(ctx, "cat-file", "blob", "HEAD:./"+place)
			return text, true, err
		}
	}
	return nil, gitErr == nil, nil
}

func readUpTo(file string, limit int64) ([]byte, error) {
	opened, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return io.ReadAll(io.LimitReader(opened, limit))
}

func (r *Repository) git(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = r.Root
	return cmd.Output()
}
