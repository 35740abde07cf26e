// Package account keeps users, their identities and password resets, and the sessions and tokens by which they and CI are recognised.
package account

import (
	"context"
	"errors"

	"flakeward/models"
)

// Service manages accounts.
type Service struct {
	store  *models.Store
	issuer string
}

// New returns the service. issuer names the single sign-on provider, and is empty if there is none.
func New(store *models.Store, issuer string) *Service { return &Service{store: store, issuer: issuer} }

// DeleteExpired only frees space: whatever reads these rows checks their age itself.
func (s *Service) DeleteExpired(ctx context.Context) error {
	db, now := s.store.DB(ctx), s.store.Now()
	return errors.Join(
		db.Where("expires_at <= ?", now).Delete(&models.Session{}).Error,
		db.Where("expires_at <= ?", now).Delete(&models.Invitation{}).Error,
		db.Where("expires_at <= ?", now).Delete(&models.PasswordReset{}).Error,
		db.Where("expires_at <= ?", now).Delete(&signInAttempt{}).Error,
		db.Where("at <= ?", now.Add(-failureWindow)).Delete(&signInFailure{}).Error,
	)
}
