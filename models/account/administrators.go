package account

import (
	"cmp"
	"context"
	"strings"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

// Person is an account as administrators see it.
type Person struct {
	ID          int64
	Name, Email string
	Admin       bool
	HasPassword bool
	// SignedInAt is their last sign-in through the provider, or nil.
	SignedInAt *time.Time
	// LastAdmin is set for the only administrator.
	LastAdmin bool
}

// People lists the accounts whose name or address holds text, administrators first.
func (s *Service) People(ctx context.Context, actor models.Actor, text string, page models.Page) (models.Paged[Person], error) {
	if err := actor.RequireAdmin(); err != nil {
		return models.Paged[Person]{}, err
	}
	var all []Person
	err := s.people(s.store.DB(ctx)).Where("concat_ws(chr(10), name, email) ILIKE ?", models.Containing(strings.TrimSpace(text))).
		Order("admin DESC, lower(name), id").Find(&all).Error
	return models.PageOf(all, page), err
}

// Person returns one account.
func (s *Service) Person(ctx context.Context, actor models.Actor, id int64) (Person, error) {
	if err := actor.RequireAdmin(); err != nil {
		return Person{}, err
	}
	return s.person(s.store.DB(ctx), id)
}

func (s *Service) person(db *gorm.DB, id int64) (person Person, err error) {
	err = s.people(db).Where("id = ?", id).Take(&person).Error
	return person, models.OrNotFound(err, "person")
}

func (s *Service) people(db *gorm.DB) *gorm.DB {
	return db.Table("users").Joins("LEFT JOIN identities ON user_id = id AND issuer = ?", s.issuer).
		Select(`id, name, email, admin, password_hash <> '' AS has_password, signed_in_at,
			admin AND (SELECT count(*) FROM users WHERE admin) = 1 AS last_admin`)
}

// SetAdmin makes someone an instance administrator, or takes that away from any but the last.
func (s *Service) SetAdmin(ctx context.Context, actor models.Actor, id int64, admin bool) (person Person, err error) {
	err = s.administer(ctx, actor, func(tx *models.Tx) error {
		if person, err = s.person(tx.DB, id); err != nil {
			return err
		}
		if person.LastAdmin && !admin {
			return apperr.Conflict("The server must keep an administrator. Make someone else one first.")
		}
		return tx.Model(&models.User{ID: id}).Update("admin", admin).Error
	})
	// Events belong to projects, so the log is the record.
	if err == nil && person.Admin != admin {
		s.store.Log.Info("administrator changed", "account", person.Email, "administrator", admin, "by", actor.User.Email)
		return s.person(s.store.DB(ctx), id)
	}
	return person, err
}

// administer makes an administrator's change. It reads their role again under the lock, so that of two who demote
// each other at once, the second is refused.
func (s *Service) administer(ctx context.Context, actor models.Actor, change func(tx *models.Tx) error) error {
	if err := cmp.Or(actor.RequireAdmin(), actor.RequireWrite()); err != nil {
		return err
	}
	return s.store.Write(ctx, func(tx *models.Tx) error {
		if err := lockAccounts(tx); err != nil {
			return err
		}
		var current models.User
		if err := tx.Take(&current, actor.User.ID).Error; err != nil {
			return err
		}
		if err := (models.Actor{User: &current}).RequireAdmin(); err != nil {
			return err
		}
		return change(tx)
	})
}
