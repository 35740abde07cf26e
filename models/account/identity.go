package account

import (
	"context"
	"strings"
	"time"
	"unicode"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"flakeward/internal/server/apperr"
	"flakeward/internal/server/identity"
	"flakeward/models"
)

// Identity is who an account is at the provider.
type Identity struct {
	UserID          int64 `gorm:"primaryKey;autoIncrement:false"`
	Issuer, Subject string
	// VerifiedEmail, which may be empty, and Groups are those of the last sign-in.
	VerifiedEmail string
	Groups        models.List[string]
	SignedInAt    time.Time
}

// Identity returns who a user is at this server's provider, or nil if they have not signed in through it.
func (s *Service) Identity(ctx context.Context, user *models.User) (*Identity, error) {
	return s.identityOf(s.store.DB(ctx), user.ID)
}

func (s *Service) identityOf(db *gorm.DB, userID int64) (*Identity, error) {
	var found Identity
	if err := db.Where("issuer = ? AND user_id = ?", s.issuer, userID).Find(&found).Error; err != nil {
		return nil, err
	}
	if found.UserID == 0 {
		return nil, nil
	}
	return &found, nil
}

// VerifiedEmail returns the address that the provider vouches for, as it is stored, or an error that says why there is none.
func VerifiedEmail(claims identity.Claims) (string, error) {
	email, err := ParseEmail(claims.Email)
	// The Kelvin sign, for one, is lowered to a plain k, which would give someone else's address.
	disguised := strings.ContainsFunc(claims.Email, func(r rune) bool { return r > unicode.MaxASCII && unicode.ToLower(r) <= unicode.MaxASCII })
	switch {
	case claims.Email == "":
		return "", apperr.Forbidden("The provider sent no email address, which a first sign-in needs. Ask its administrator to send the email claim.")
	case err != nil || disguised || email != strings.ToLower(claims.Email):
		return "", apperr.Forbidden("The provider sent %q, which is not a plain email address.", claims.Email)
	case claims.Verified == nil:
		return "", apperr.Forbidden("The provider did not say that %s is verified, which a first sign-in needs. "+
			"Ask its administrator to send the claim email_verified or, in Microsoft Entra, the optional claim xms_edov.", email)
	case !*claims.Verified:
		return "", apperr.Forbidden("The provider has not verified %s. Verify the address there, then try again.", email)
	}
	return email, nil
}

// Arrival is someone whom the provider has signed in.
type Arrival struct {
	identity.Claims
	// Admitted lets them have a new account.
	Admitted bool
	// SignedIn is who the browser was signed in as, if anyone.
	SignedIn *models.User
}

// Recognized is the account of an [Arrival], and what became of it.
type Recognized struct {
	User *models.User
	// Joined is set when an existing account got its identity, and Reclaimed if that ended its earlier ways in.
	Joined, Reclaimed bool
	// Moved is set when the account took a new address from the provider, and Taken is one that another account has.
	Moved bool
	Taken string
}

// Recognize returns the account of an identity. An unknown one joins the account of its verified address, or gets a new one.
func (s *Service) Recognize(ctx context.Context, arrival Arrival) (found Recognized, err error) {
	err = s.store.Write(ctx, func(tx *models.Tx) error {
		if err := lockAccounts(tx); err != nil {
			return err
		}
		var user models.User
		err := tx.Where("id = (SELECT user_id FROM identities WHERE issuer = ? AND subject = ?)", s.issuer, arrival.Subject).Find(&user).Error
		if err != nil {
			return err
		}
		if user.ID == 0 {
			found, err = s.firstSignIn(tx, arrival)
		} else {
			found, err = followAddress(tx, &user, arrival.Claims)
		}
		if err != nil {
			return err
		}
		email, _ := VerifiedEmail(arrival.Claims)
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&Identity{
			UserID: found.User.ID, Issuer: s.issuer, Subject: arrival.Subject, VerifiedEmail: email, Groups: arrival.Groups, SignedInAt: tx.Now,
		}).Error
	})
	if models.IsDuplicate(err) {
		err = apperr.Conflict("An account for %s was created a moment ago. Try again.", arrival.Email)
	}
	if err == nil && found.Joined {
		s.store.Log.Info("account joined to single sign-on", "account", found.User.Email, "reclaimed", found.Reclaimed)
	}
	return found, err
}

// lockAccounts orders all changes of identities, administrators and whether passwords are on.
func lockAccounts(tx *models.Tx) error {
	return tx.Exec("SELECT pg_advisory_xact_lock(hashtextextended('flakeward accounts', 0))").Error
}

func (s *Service) firstSignIn(tx *models.Tx, arrival Arrival) (Recognized, error) {
	email, err := VerifiedEmail(arrival.Claims)
	if err != nil {
		return Recognized{}, err
	}
	user, err := ByEmail(tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}), email)
	if err != nil {
		return Recognized{}, err
	}
	if user != nil {
		return s.join(tx, user, arrival.SignedIn)
	}
	if !arrival.Admitted && arrival.SignedIn != nil {
		return Recognized{}, apperr.Forbidden("The provider signed you in as %s, but your account here is %s, and only the same address connects. "+
			"Switch accounts at the provider, or have %[1]s invited to a project, which gives it an account of its own.", email, arrival.SignedIn.Email)
	}
	if !arrival.Admitted {
		return Recognized{}, apperr.Forbidden("%s has no account here, and neither an invitation nor a group or domain that gives one. "+
			"Ask one of a project's owners or admins to invite you.", email)
	}
	user = &models.User{Email: email, Proven: true}
	if user.Name, err = ParseName(arrival.Name); err != nil {
		user.Name, _, _ = strings.Cut(email, "@")
	}
	return Recognized{User: user}, tx.Create(user).Error
}

// join gives an account to the owner of its address. Whoever made an invitation could have claimed an unproven address
// first, so such an account loses every earlier way in. Two cases need none of that: the person is signed in to it
// already, or it is the first account and still an administrator, whose maker runs the server.
func (s *Service) join(tx *models.Tx, user, signedIn *models.User) (Recognized, error) {
	other, err := s.identityOf(tx.DB, user.ID)
	if err != nil {
		return Recognized{}, err
	}
	if other != nil {
		return Recognized{}, apperr.Forbidden("The account %s belongs to another user of the provider. "+
			"If that was you, ask an administrator to disconnect it on the People page.", user.Email)
	}
	var first models.User
	if err := tx.First(&first).Error; err != nil {
		return Recognized{}, err
	}
	trusted := user.Proven || (signedIn != nil && signedIn.ID == user.ID) || (first.ID == user.ID && user.Admin)
	if !trusted {
		if err := setPassword(tx, user, "", ""); err != nil {
			return Recognized{}, err
		}
		if err := tx.Where("user_id = ?", user.ID).Delete(&models.Token{}).Error; err != nil {
			return Recognized{}, err
		}
		user.PasswordHash, user.Generation = "", user.Generation+1
	}
	user.Proven = true
	return Recognized{User: user, Joined: true, Reclaimed: !trusted}, tx.Model(user).Select("proven", "generation").Updates(user).Error
}

// followAddress moves an account to its new address at the provider, if that is verified and free.
func followAddress(tx *models.Tx, user *models.User, claims identity.Claims) (Recognized, error) {
	email, _ := VerifiedEmail(claims)
	if email == "" || email == user.Email {
		return Recognized{User: user}, nil
	}
	holder, err := ByEmail(tx.DB, email)
	if err != nil {
		return Recognized{}, err
	}
	if holder != nil {
		return Recognized{User: user, Taken: email}, nil
	}
	// The old mailbox may pass to someone else.
	if err := tx.Where("user_id = ?", user.ID).Delete(&models.PasswordReset{}).Error; err != nil {
		return Recognized{}, err
	}
	user.Email = email
	return Recognized{User: user, Moved: true}, tx.Model(user).Update("email", email).Error
}

// Disconnect ends every way into an account, whether or not it has an identity. The next to join it may be another
// person, so its address counts as unproven again, and it stops being an administrator. The actor remains one.
func (s *Service) Disconnect(ctx context.Context, actor models.Actor, userID int64) error {
	var user models.User
	err := s.administer(ctx, actor, func(tx *models.Tx) error {
		if err := tx.Clauses(clause.Locking{Strength: "NO KEY UPDATE"}).Take(&user, userID).Error; err != nil {
			return models.OrNotFound(err, "person")
		}
		if userID == actor.User.ID {
			return apperr.Conflict("Only another administrator can disconnect you.")
		}
		if err := setPassword(tx, &user, "", ""); err != nil {
			return err
		}
		for _, table := range []any{&Identity{}, &models.Token{}} {
			if err := tx.Where("user_id = ?", userID).Delete(table).Error; err != nil {
				return err
			}
		}
		return tx.Model(&models.User{ID: userID}).Updates(map[string]any{"admin": false, "proven": false, "generation": user.Generation + 1}).Error
	})
	if err == nil {
		s.store.Log.Info("account disconnected from single sign-on", "account", user.Email, "was_administrator", user.Admin, "by", actor.User.Email)
	}
	return err
}
