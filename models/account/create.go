package account

import (
	"cmp"
	"context"
	"strings"

	"gorm.io/gorm"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

// Draft is what a person gives to get an account.
type Draft struct {
	Email string
	// Name defaults to the part of the address before the @.
	Name     string
	Password string
}

// User checks the draft and returns the row to store. Hashing is slow, so call it outside any transaction.
func (d Draft) User() (user models.User, err error) {
	if user.Email, err = ParseEmail(d.Email); err != nil {
		return user, err
	}
	mailbox, _, _ := strings.Cut(user.Email, "@")
	if user.Name, err = ParseName(cmp.Or(strings.TrimSpace(d.Name), mailbox)); err != nil {
		return user, err
	}
	user.PasswordHash, err = HashPassword(d.Password)
	return user, err
}

// Any reports whether an account exists.
func (s *Service) Any(ctx context.Context) (bool, error) { return anyUser(s.store.DB(ctx)) }

func anyUser(db *gorm.DB) (exists bool, err error) {
	err = db.Raw("SELECT EXISTS (SELECT FROM users)").Scan(&exists).Error
	return exists, err
}

// CreateFirst creates the first instance administrator, with a personal token unless token is empty.
// Of several callers at once, all but one get a conflict.
func (s *Service) CreateFirst(ctx context.Context, draft Draft, token string) (*models.User, error) {
	user, err := draft.User()
	if err != nil {
		return nil, err
	}
	return &user, s.store.Write(ctx, func(tx *models.Tx) error {
		if err := tx.Exec("LOCK TABLE users IN SHARE ROW EXCLUSIVE MODE").Error; err != nil {
			return err
		}
		exists, err := anyUser(tx.DB)
		if err != nil {
			return err
		}
		if exists {
			return apperr.Conflict("The first account exists already. Sign in instead.")
		}
		user.Admin = true
		if err := tx.Create(&user).Error; err != nil {
			return err
		}
		if token == "" {
			return nil
		}
		return tx.Create(&models.Token{UserID: &user.ID, Name: "Bootstrap", SecretHash: HashSecret(token)}).Error
	})
}

// ByEmail returns the account of an address as [ParseEmail] gives it, or nil.
func ByEmail(db *gorm.DB, email string) (*models.User, error) {
	var user models.User
	if err := db.Where("email = ?", email).Find(&user).Error; err != nil {
		return nil, err
	}
	if user.ID == 0 {
		return nil, nil
	}
	return &user, nil
}
