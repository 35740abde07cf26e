package account

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"gorm.io/gorm/clause"

	"flakeward/internal/server/apperr"
	"flakeward/internal/server/delivery"
	"flakeward/internal/server/identity"
	"flakeward/internal/server/secrets"
	"flakeward/models"
)

// attemptLifetime is how long someone may stay at the provider.
const attemptLifetime = 15 * time.Minute

// maxPurposeBytes bounds what a visitor can have stored.
const maxPurposeBytes = 8 << 10

const attemptPurpose = "sign-in attempt"

// Provider is the single sign-on provider. Its errors finish a sentence about it, and may be shown.
type Provider interface {
	SignInURL(ctx context.Context, challenge identity.Challenge) (string, error)
	Exchange(ctx context.Context, code string, challenge identity.Challenge) (identity.Claims, error)
}

// Attempts sends browsers to the provider, and receives each back once.
type Attempts struct {
	store    *models.Store
	keys     *secrets.Keyring
	provider Provider
}

// NewAttempts returns the service. The provider is nil on a server without single sign-on.
func NewAttempts(store *models.Store, keys *secrets.Keyring, provider Provider) *Attempts {
	return &Attempts{store: store, keys: keys, provider: provider}
}

// Purpose is what someone signs in for.
type Purpose struct {
	// Next is the page to go on to.
	Next string
	// Invitation is the code of one that they are accepting.
	Invitation string
}

// Callback is what a browser brings back from the provider.
type Callback struct {
	// Browser is the secret that [Attempts.Begin] was given.
	Browser                 string
	State, Code             string
	Error, ErrorDescription string
}

// signInAttempt is in the database, so that any replica can finish it.
type signInAttempt struct {
	SecretHash []byte
	Sealed     []byte
	ExpiresAt  time.Time
}

type attemptSecrets struct {
	identity.Challenge
	Purpose
}

func attemptHash(browser, state string) []byte { return HashSecret(state + " " + browser) }

func errNoProvider() error { return apperr.NotFound("This server has no single sign-on.") }

// Begin returns the provider's page for a browser, which holds a secret in a cookie. It may have several attempts at once.
func (s *Attempts) Begin(ctx context.Context, browser string, purpose Purpose) (string, error) {
	if s.provider == nil {
		return "", errNoProvider()
	}
	if len(purpose.Next)+len(purpose.Invitation) > maxPurposeBytes {
		return "", apperr.TooLarge("The address of the page to go on to is too long. Sign in from the home page, then open it again.")
	}
	challenge := identity.Challenge{State: NewSecret(""), Nonce: NewSecret(""), Verifier: NewSecret("")}
	address, err := s.provider.SignInURL(ctx, challenge)
	if err != nil {
		return "", s.failed(err)
	}
	content, err := json.Marshal(attemptSecrets{challenge, purpose})
	if err != nil {
		return "", fmt.Errorf("encode a sign-in attempt: %w", err)
	}
	return address, s.store.DB(ctx).Create(&signInAttempt{
		SecretHash: attemptHash(browser, challenge.State), Sealed: s.keys.Seal(attemptPurpose, string(content)),
		ExpiresAt: s.store.Now().Add(attemptLifetime),
	}).Error
}

// Finish uses an attempt up, and returns what the provider says about the person. The purpose comes with most errors too.
func (s *Attempts) Finish(ctx context.Context, callback Callback) (claims identity.Claims, purpose Purpose, err error) {
	if s.provider == nil {
		return claims, purpose, errNoProvider()
	}
	attempt, err := s.take(ctx, callback)
	if err != nil {
		return claims, attempt.Purpose, err
	}
	if callback.Error != "" || callback.Code == "" {
		return claims, attempt.Purpose, callback.refusal()
	}
	if claims, err = s.provider.Exchange(ctx, callback.Code, attempt.Challenge); err != nil {
		err = s.failed(err)
	}
	return claims, attempt.Purpose, err
}

func (s *Attempts) take(ctx context.Context, callback Callback) (attempt attemptSecrets, err error) {
	var row signInAttempt
	err = s.store.DB(ctx).Clauses(clause.Returning{}).Where("secret_hash = ?", attemptHash(callback.Browser, callback.State)).Delete(&row).Error
	if err != nil {
		return attempt, err
	}
	content, err := s.keys.Open(attemptPurpose, row.Sealed)
	if err != nil {
		return attempt, apperr.Malformed("This sign-in has been used, has expired or was started in another browser.")
	}
	if err := json.Unmarshal([]byte(content), &attempt); err != nil {
		return attempt, fmt.Errorf("decode a sign-in attempt: %w", err)
	}
	if !row.ExpiresAt.After(s.store.Now()) {
		return attempt, apperr.Malformed("This sign-in has expired, since it took more than %.0f minutes.", attemptLifetime.Minutes())
	}
	return attempt, nil
}

func (s *Attempts) failed(cause error) error {
	s.store.Log.Warn("the single sign-on provider failed", "error", cause)
	return apperr.Unavailable(0, "The provider could not sign you in: %s.", cause)
}

func (c Callback) refusal() error {
	said := delivery.CutRunes(delivery.OneLine(c.Error+" "+c.ErrorDescription), 300)
	switch c.Error {
	case "":
		return apperr.Malformed("The provider sent you back without a code.")
	case "access_denied":
		return apperr.Forbidden("The sign-in was cancelled, or the provider does not let you use Flakeward (%s).", said)
	case "invalid_scope":
		return apperr.Forbidden("The provider refused a scope (%s). An administrator can choose others with FLAKEWARD_OIDC_SCOPES.", said)
	}
	return apperr.Forbidden("The provider refused the sign-in (%s).", said)
}
