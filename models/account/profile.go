package account

import (
	"cmp"
	"context"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

// Rename changes the name by which others see a user. Events keep the name of their time.
func (s *Service) Rename(ctx context.Context, user *models.User, name string) error {
	name, err := ParseName(name)
	if err != nil {
		return err
	}
	return s.store.DB(ctx).Model(user).Update("name", name).Error
}

// PasswordChange is a user's request for a new password.
type PasswordChange struct {
	Current, New string
	// Client is the network address that the request came from.
	Client string
	// Session is the secret of the one session that stays signed in, if any.
	Session string
}

// ChangePassword signs the user's other browsers out. A wrong current password counts as a failed sign-in.
func (s *Service) ChangePassword(ctx context.Context, user *models.User, change PasswordChange) error {
	if user.PasswordHash == "" {
		return cmp.Or(s.RequirePasswords(ctx), apperr.Conflict("This account has no password. To choose one, ask for a reset link."))
	}
	_, err := s.Authenticate(ctx, Credentials{Email: user.Email, Password: change.Current, Client: change.Client})
	if apperr.Is(err, apperr.KindUnauthenticated) {
		return apperr.Invalid("current_password", "The current password is wrong.")
	}
	if err != nil {
		return err
	}
	hash, err := HashPassword(change.New)
	if err != nil {
		return err
	}
	return s.store.Write(ctx, func(tx *models.Tx) error { return setPassword(tx, user, hash, change.Session) })
}

// setPassword stores a password's hash, and ends the user's reset link, any lock-out, and every session but the one with keptSecret.
func setPassword(tx *models.Tx, user *models.User, hash, keptSecret string) error {
	if err := tx.Where("user_id = ?", user.ID).Delete(&models.PasswordReset{}).Error; err != nil {
		return err
	}
	saved := tx.Model(&models.User{ID: user.ID}).Where("generation = ?", user.Generation).Update("password_hash", hash)
	if saved.Error != nil {
		return saved.Error
	}
	if saved.RowsAffected == 0 {
		return apperr.Unauthenticated("The password was reset a moment ago. Sign in again.")
	}
	if err := tx.Where("account = ?", models.Hash(user.Email)).Delete(&signInFailure{}).Error; err != nil {
		return err
	}
	return tx.Where("user_id = ? AND secret_hash <> ?", user.ID, HashSecret(keptSecret)).Delete(&models.Session{}).Error
}
