package account

import (
	"context"

	"gorm.io/gorm"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

// Ways says how people can sign in.
type Ways struct {
	// Issuer is the single sign-on provider, or empty.
	Issuer    string
	Passwords bool
}

// Ways returns how people can sign in. Passwords come back on when the server loses or changes its provider.
func (s *Service) Ways(ctx context.Context) (Ways, error) { return s.ways(s.store.DB(ctx)) }

func (s *Service) ways(db *gorm.DB) (Ways, error) {
	ways := Ways{Issuer: s.issuer}
	err := db.Raw("SELECT NOT EXISTS (SELECT FROM passwords_off WHERE issuer = ?)", s.issuer).Scan(&ways.Passwords).Error
	return ways, err
}

// RequirePasswords refuses while passwords are off.
func (s *Service) RequirePasswords(ctx context.Context) error {
	return s.requirePasswords(s.store.DB(ctx))
}

func (s *Service) requirePasswords(db *gorm.DB) error {
	ways, err := s.ways(db)
	if err == nil && !ways.Passwords {
		return apperr.Forbidden("Passwords are turned off on this server. Use single sign-on in a browser.")
	}
	return err
}

// SetPasswords turns passwords on or off. Off takes an administrator who has shown that the provider lets them in,
// and signs out those who have never come through it. Passwords stay stored.
func (s *Service) SetPasswords(ctx context.Context, actor models.Actor, on bool) error {
	err := s.administer(ctx, actor, func(tx *models.Tx) error {
		if on {
			return tx.Exec("DELETE FROM passwords_off").Error
		}
		own, err := s.identityOf(tx.DB, actor.User.ID)
		if err != nil {
			return err
		}
		if own == nil {
			return apperr.Conflict("Sign in through the provider yourself before you turn passwords off.")
		}
		if err := tx.Exec("DELETE FROM sessions WHERE user_id NOT IN (SELECT user_id FROM identities WHERE issuer = ?)", s.issuer).Error; err != nil {
			return err
		}
		return tx.Exec("INSERT INTO passwords_off VALUES (?) ON CONFLICT DO NOTHING", s.issuer).Error
	})
	if err == nil {
		s.store.Log.Info("passwords switched", "on", on, "by", actor.User.Email)
	}
	return err
}

// Unconnected counts the accounts that have never signed in through the provider.
func (s *Service) Unconnected(ctx context.Context, actor models.Actor) (count int, err error) {
	if err := actor.RequireAdmin(); err != nil {
		return 0, err
	}
	err = s.store.DB(ctx).Raw("SELECT count(*) FROM users WHERE id NOT IN (SELECT user_id FROM identities WHERE issuer = ?)", s.issuer).Scan(&count).Error
	return count, err
}
