package project

import (
	"cmp"
	"context"
	"errors"

	"gorm.io/gorm"

	"flakeward/internal/server/apperr"
	"flakeward/models"
	"flakeward/models/account"
)

// InvitationOffer is what the holder of an invitation's link may know.
type InvitationOffer struct {
	models.Invitation
	ProjectSlug string
	ProjectName string
	Sender      string
	// HasAccount is set when the invited address has one already.
	HasAccount bool
}

// IsFor reports whether the user, who may be nil, is the person invited.
func (o InvitationOffer) IsFor(user *models.User) bool { return user != nil && user.Email == o.Email }

// Offer looks an invitation up by its code.
func (s *Invitations) Offer(ctx context.Context, code string) (offer InvitationOffer, err error) {
	err = s.offers(ctx).Where("secret_hash = ?", account.HashSecret(code)).Take(&offer).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = gone()
	}
	return offer, err
}

func (s *Invitations) offers(ctx context.Context) *gorm.DB {
	return s.store.DB(ctx).Table("invitations").
		Select(`invitations.*, slug AS project_slug, projects.name AS project_name, sender.name AS sender,
			EXISTS (SELECT FROM users WHERE email = invitations.email) AS has_account`).
		Joins("JOIN projects ON projects.id = project_id JOIN users sender ON sender.id = invited_by").
		Where("expires_at > ?", s.store.Now()).Order("invitations.id")
}

func gone() error {
	return apperr.NotFound("This invitation has been used, has expired or was revoked. Ask for a new one.")
}

// InvitationReply is what someone gives to accept an invitation.
type InvitationReply struct {
	// SignedIn is who the browser is signed in as, if anyone.
	SignedIn *models.User
	// Name and Password are those of a new account. An existing one needs its password, or to be signed in.
	Name     string
	Password string
	// Client is the network address that the reply came from.
	Client string
	// WantsToken asks for a personal token too.
	WantsToken bool
}

// Accepted is a new member.
type Accepted struct {
	User  *models.User
	Token string
}

// Accept adds the invited person to the project, and uses the invitation up.
func (s *Invitations) Accept(ctx context.Context, offer InvitationOffer, reply InvitationReply) (accepted Accepted, err error) {
	if accepted.User, err = s.invitee(ctx, offer, reply); err != nil {
		return accepted, err
	}
	err = s.store.WriteProject(ctx, offer.ProjectID, func(tx *models.Tx, project *models.Project) error {
		if err := join(tx, project, offer, accepted.User); err != nil {
			return err
		}
		if !reply.WantsToken {
			return nil
		}
		issued, err := account.Issue(tx.DB, models.Token{UserID: &accepted.User.ID, Generation: accepted.User.Generation, Name: "Invitation to " + project.Slug})
		accepted.Token = issued.Secret
		return err
	})
	if models.IsDuplicate(err) {
		err = apperr.Conflict("An account for %s was created a moment ago. Try again with its password.", offer.Email)
	}
	return accepted, err
}

// invitee returns the account that joins, which is not stored yet if it is new. The link alone never opens
// an existing account, because whoever made the invitation has the link too.
func (s *Invitations) invitee(ctx context.Context, offer InvitationOffer, reply InvitationReply) (*models.User, error) {
	if offer.IsFor(reply.SignedIn) {
		return reply.SignedIn, nil
	}
	if err := s.accounts.RequirePasswords(ctx); err != nil {
		return nil, err
	}
	if !offer.HasAccount {
		user, err := account.Draft{Email: offer.Email, Name: reply.Name, Password: reply.Password}.User()
		return &user, err
	}
	user, err := s.accounts.Authenticate(ctx, account.Credentials{Email: offer.Email, Password: reply.Password, Client: reply.Client})
	if apperr.Is(err, apperr.KindUnauthenticated) {
		err = apperr.Unauthenticated("%s has an account already, and that is not its password.", offer.Email)
	}
	return user, err
}

func join(tx *models.Tx, project *models.Project, offer InvitationOffer, user *models.User) error {
	if used := tx.Delete(&models.Invitation{}, offer.ID); used.RowsAffected == 0 {
		return cmp.Or(used.Error, gone())
	}
	if user.ID == 0 {
		if err := tx.Create(user).Error; err != nil {
			return err
		}
	}
	access, reason := models.Access{Actor: models.Actor{User: user}, Project: project}, "Invited by "+offer.Sender
	var member Member
	if err := members(tx.DB, access).Where("id = ?", user.ID).Find(&member).Error; err != nil {
		return err
	}
	// A mapping, or a new address at the provider, can make someone a member while they are invited.
	if member.ID != 0 {
		return setRoles(tx, access, member, stronger(member.ManualRole, offer.Role), member.MappedRole, reason)
	}
	if err := tx.Create(&models.Membership{ProjectID: project.ID, UserID: user.ID, Role: offer.Role}).Error; err != nil {
		return err
	}
	return tx.Audit(access, models.Event{Action: "member.joined", Summary: "Joined as " + string(offer.Role), Reason: reason})
}
