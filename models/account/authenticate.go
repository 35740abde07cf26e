package account

import (
	"cmp"
	"context"
	"math"
	"net/netip"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

// One client may fail to sign in to one account maxFailures times within failureWindow.
const (
	maxFailures   = 10
	failureWindow = 5 * time.Minute
)

// Credentials is an attempt to prove who one is.
type Credentials struct {
	Email    string
	Password string
	// Client is the network address that the attempt came from.
	Client string
}

type signInFailure struct {
	Source  uuid.UUID
	Account *uuid.UUID
	At      time.Time
}

// Authenticate returns the account that the credentials open. An unknown address gets the same answers
// as a wrong password, the rate limit included.
func (s *Service) Authenticate(ctx context.Context, attempt Credentials) (*models.User, error) {
	if err := s.RequirePasswords(ctx); err != nil {
		return nil, err
	}
	email, _ := ParseEmail(attempt.Email) // text that is no address has no account either
	db, source := s.store.DB(ctx), models.Hash(email, network(attempt.Client))
	if err := checkRate(db, source, s.store.Now()); err != nil {
		return nil, err
	}
	user, err := ByEmail(db, email)
	if err != nil {
		return nil, err
	}
	matches := passwordMatches(cmp.Or(user, &models.User{}).PasswordHash, attempt.Password)
	if err := s.store.Write(ctx, func(tx *models.Tx) error { return recordAttempt(tx, email, source, matches) }); err != nil {
		return nil, err
	}
	if !matches {
		return nil, apperr.Unauthenticated("The email address or the password is wrong.")
	}
	return user, nil
}

// recordAttempt checks the rate again under a lock, so that guesses sent all at once learn no more than guesses in turn.
func recordAttempt(tx *models.Tx, email string, source uuid.UUID, succeeded bool) error {
	if err := tx.Exec("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", source.String()).Error; err != nil {
		return err
	}
	if err := checkRate(tx.DB, source, tx.Now); err != nil {
		return err
	}
	if succeeded {
		return tx.Where("source = ?", source).Delete(&signInFailure{}).Error
	}
	return tx.Create(&signInFailure{Source: source, Account: new(models.Hash(email)), At: tx.Now}).Error
}

func checkRate(db *gorm.DB, source uuid.UUID, now time.Time) error {
	var recent []signInFailure
	err := db.Where("source = ? AND at > ?", source, now.Add(-failureWindow)).Order("at").Find(&recent).Error
	if err != nil {
		return err
	}
	if len(recent) < maxFailures {
		return nil
	}
	wait := min(recent[0].At.Add(failureWindow).Sub(now), failureWindow)
	return apperr.TooMany(wait, "Too many wrong passwords. Try again in %.0f min.", math.Ceil(wait.Minutes()))
}

// network counts an IPv6 client by its /64, because one machine can use every address in it.
func network(client string) string {
	if address, err := netip.ParseAddr(client); err == nil && address.Unmap().Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return client
}
