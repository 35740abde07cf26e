package account

import (
	"context"
	"errors"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flakeward/internal/server/apperr"
	"flakeward/models"
	"flakeward/models/notify"
)

const (
	lifetime = time.Hour
	// mailInterval keeps a stranger from filling someone's mailbox.
	mailInterval = 5 * time.Minute
)

// Resets makes and redeems reset links.
type Resets struct {
	store    *models.Store
	accounts *Service
	mail     *notify.Service
	link     func(code string) string
}

// NewResets returns the service. link gives the whole address of a code's page. Only [Resets.Request] and
// [Resets.ByMail] need mail.
func NewResets(accounts *Service, mail *notify.Service, link func(code string) string) *Resets {
	return &Resets{store: accounts.store, accounts: accounts, mail: mail, link: link}
}

// ByMail reports whether people can ask for a link themselves.
func (s *Resets) ByMail() bool { return s.mail.MailIsSetUp() }

// Request mails a link to the address if it has an account. The answer is the same if it has none.
func (s *Resets) Request(ctx context.Context, email string) error {
	if err := s.accounts.RequirePasswords(ctx); err != nil {
		return err
	}
	if !s.ByMail() {
		return apperr.Conflict("This server sends no mail. Ask its administrator to run “flakeward reset-password” for you.")
	}
	user, err := s.user(ctx, email)
	if err != nil {
		return err
	}
	if user == nil {
		return nil
	}
	return s.store.Write(ctx, func(tx *models.Tx) error {
		code, err := s.issue(tx, user, true)
		if err != nil {
			return err
		}
		if code == "" {
			return nil
		}
		_, err = s.mail.QueueMail(tx, notify.Letter{
			To: user.Email, Subject: "Reset your Flakeward password",
			Paragraphs: []string{"Someone asked to reset the password of your Flakeward account. If that was not you, ignore this message."},
			Button:     notify.Link{Label: "Choose a new password", URL: s.link(code)},
			Footnote:   "The link works once, for an hour.",
			LinkHash:   HashSecret(code),
		})
		return err
	})
}

// Link returns a new link for the server's operator to pass on. It works while passwords are off too, as the way back in.
func (s *Resets) Link(ctx context.Context, email string) (link string, err error) {
	user, err := s.user(ctx, email)
	if err != nil {
		return "", err
	}
	if user == nil {
		return "", apperr.NotFound("No account has the address %s.", email)
	}
	err = s.store.Write(ctx, func(tx *models.Tx) error {
		code, err := s.issue(tx, user, false)
		link = s.link(code)
		return err
	})
	return link, err
}

func (s *Resets) user(ctx context.Context, email string) (*models.User, error) {
	email, err := ParseEmail(email)
	if err != nil {
		return nil, err
	}
	return ByEmail(s.store.DB(ctx), email)
}

// issue replaces the user's link, and returns the new code. One to be mailed leaves a very recent one as it is, and issue then returns "".
func (s *Resets) issue(tx *models.Tx, user *models.User, mailed bool) (string, error) {
	code := NewSecret("")
	stored := tx.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "user_id"}},
		DoUpdates: clause.AssignmentColumns([]string{"secret_hash", "created_at", "expires_at", "mailed"}),
		Where:     clause.Where{Exprs: []clause.Expression{gorm.Expr("NOT (? AND password_resets.mailed) OR password_resets.created_at <= ?", mailed, tx.Now.Add(-mailInterval))}},
	}).Create(&models.PasswordReset{UserID: user.ID, SecretHash: HashSecret(code), CreatedAt: tx.Now, ExpiresAt: tx.Now.Add(lifetime), Mailed: mailed})
	if stored.RowsAffected == 0 {
		return "", stored.Error
	}
	return code, stored.Error
}

// Owner returns the account whose password a code can set.
func (s *Resets) Owner(ctx context.Context, code string) (user models.User, err error) {
	db := s.store.DB(ctx)
	reset, err := s.find(db, code, s.store.Now())
	if err == nil {
		err = db.Take(&user, reset.UserID).Error
	}
	return user, err
}

// Redeem sets the password, and signs the account out everywhere. It returns the user, and whether their personal tokens
// ended too. They do while the address is unproven, because someone else may have claimed it first.
func (s *Resets) Redeem(ctx context.Context, code, password string) (user models.User, endedTokens bool, err error) {
	if user, err = s.Owner(ctx, code); err != nil {
		return user, false, err
	}
	hash, err := HashPassword(password)
	if err != nil {
		return user, false, err
	}
	err = s.store.Write(ctx, func(tx *models.Tx) error {
		reset, err := s.find(tx.Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate}), code, tx.Now)
		if err != nil {
			return err
		}
		if err := setPassword(tx, &user, hash, ""); err != nil {
			return err
		}
		if user.Proven {
			return nil
		}
		user.Proven, user.Generation = reset.Mailed, user.Generation+1
		if err := tx.Model(&user).Select("proven", "generation").Updates(&user).Error; err != nil {
			return err
		}
		ended := tx.Where("user_id = ?", user.ID).Delete(&models.Token{})
		endedTokens = ended.RowsAffected > 0
		return ended.Error
	})
	return user, endedTokens, err
}

func (s *Resets) find(db *gorm.DB, code string, now time.Time) (reset models.PasswordReset, err error) {
	err = db.Where("secret_hash = ? AND expires_at > ?", HashSecret(code), now).Take(&reset).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = apperr.NotFound("This reset link has been used, has expired or was replaced by a newer one. Ask for another.")
	}
	if err == nil && reset.Mailed {
		err = s.accounts.requirePasswords(db.Session(&gorm.Session{NewDB: true}))
	}
	return reset, err
}
