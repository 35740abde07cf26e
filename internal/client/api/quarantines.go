package api

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"

	"flakeward/internal/core/wire"
)

// The states by which quarantines are listed.
const (
	Active   = "active"
	Released = "released"
)

// Quarantines lists those in a state: all of them, or one test's, given by its name or its framework's id.
func (c *Client) Quarantines(ctx context.Context, state, test string) ([]wire.Quarantine, error) {
	query := url.Values{"state": {state}}
	if test != "" {
		query.Set("test", test)
	}
	return all[wire.Quarantine](ctx, c, c.route("/quarantines"), query)
}

// QuarantinesOf lists those in a state whose tests have an owner, or all of them if that is empty.
func (c *Client) QuarantinesOf(ctx context.Context, state, owner string) ([]wire.Quarantine, error) {
	query := url.Values{"state": {state}}
	if owner != "" {
		query.Set("owner", owner)
	}
	return all[wire.Quarantine](ctx, c, c.route("/quarantines"), query)
}

// Quarantine returns one quarantine, active or released.
func (c *Client) Quarantine(ctx context.Context, id int64) (wire.Quarantine, error) {
	return call[wire.Quarantine](ctx, c, read(c.route("/quarantines/%d", id)), "id", "test")
}

// AddQuarantine quarantines a test.
func (c *Client) AddQuarantine(ctx context.Context, quarantine wire.NewQuarantine) (wire.Quarantine, error) {
	return post[wire.Quarantine](ctx, c, request{url: c.route("/quarantines")}, quarantine, "id", "test")
}

// importTimeout allows for the longest list in a large project.
const importTimeout = 2 * time.Minute

// PreviewImport asks what importing a skip list would do.
func (c *Client) PreviewImport(ctx context.Context, list wire.Import) (wire.ImportPlan, error) {
	return post[wire.ImportPlan](ctx, c, request{url: c.route("/quarantines/import/preview"), timeout: importTimeout}, list, "summary", "digest")
}

// Import quarantines the tests of a skip list.
func (c *Client) Import(ctx context.Context, list wire.Import) (wire.ImportPlan, error) {
	return post[wire.ImportPlan](ctx, c, request{url: c.route("/quarantines/import"), timeout: importTimeout}, list, "summary", "digest")
}

// Release ends a quarantine.
func (c *Client) Release(ctx context.Context, id int64) error {
	body, err := c.send(ctx, request{method: http.MethodDelete, url: c.route("/quarantines/%d", id)})
	if len(body) > 0 {
		return errStranger
	}
	return err
}

// FixInstructions returns the text for a coding agent.
func (c *Client) FixInstructions(ctx context.Context, id int64) (string, error) {
	text, err := c.send(ctx, read(c.route("/quarantines/%d/fix-instructions", id)))
	return string(text), err
}

// Verify adds repetitions of a test to its quarantine's streak, or to the proof of their commit.
func (c *Client) Verify(ctx context.Context, id int64, verification wire.Verification) (wire.Verified, error) {
	return post[wire.Verified](ctx, c, request{url: c.route("/quarantines/%d/verifications", id), retries: uploadRetries}, verification, "id", "test")
}

// VerifyTest adds repetitions of a test that is not quarantined to the proof of their commit.
func (c *Client) VerifyTest(ctx context.Context, id int64, verification wire.Verification) (wire.Proof, error) {
	return post[wire.Proof](ctx, c, request{url: c.route("/tests/%d/verifications", id), retries: uploadRetries}, verification, "commit", "state")
}

// SendDescendants answers a receipt's question about a verified commit.
func (c *Client) SendDescendants(ctx context.Context, found wire.Descendants) error {
	body, err := json.Marshal(found)
	if err != nil {
		return err
	}
	_, err = c.send(ctx, request{method: http.MethodPost, url: c.route("/proofs/descendants"), body: body, timeout: startTimeout})
	return err
}
