package project

import (
	"context"
	"slices"
	"strings"

	"flakeward/internal/server/apperr"
	"flakeward/internal/server/identity"
	"flakeward/models"
	"flakeward/models/account"
)

// SingleSignOn lets in those whom the provider has signed in, with the roles that invitations and mappings give them.
type SingleSignOn struct {
	store       *models.Store
	accounts    *account.Service
	projects    *Service
	invitations *Invitations
}

// NewSingleSignOn returns the service.
func NewSingleSignOn(projects *Service, invitations *Invitations) *SingleSignOn {
	return &SingleSignOn{store: projects.store, accounts: invitations.accounts, projects: projects, invitations: invitations}
}

// Entry is a finished sign-in.
type Entry struct {
	account.Recognized
	// Accepted are the invitations that it used up.
	Accepted []InvitationOffer
}

// Enter finds or creates a person's account, accepts their invitations and works out their mapped roles again.
// invitation is the code of the one that they came with, if any, and signedIn may be nil.
func (s *SingleSignOn) Enter(ctx context.Context, claims identity.Claims, invitation string, signedIn *models.User) (entry Entry, err error) {
	email, _ := account.VerifiedEmail(claims) // a known identity needs none
	offers, err := s.offers(ctx, claims, email, invitation)
	if err != nil {
		return entry, err
	}
	matching, err := s.matching(ctx, claims, email)
	if err != nil {
		return entry, err
	}
	entry.Recognized, err = s.accounts.Recognize(ctx, account.Arrival{Claims: claims, Admitted: len(offers)+len(matching) > 0, SignedIn: signedIn})
	if err != nil {
		return entry, err
	}
	for _, offer := range offers {
		if !offer.IsFor(entry.User) {
			continue
		}
		// Another tab may have accepted it meanwhile.
		if _, err := s.invitations.Accept(ctx, offer, InvitationReply{SignedIn: entry.User}); err == nil {
			entry.Accepted = append(entry.Accepted, offer)
		} else if !apperr.Is(err, apperr.KindNotFound) {
			return entry, err
		}
	}
	return entry, s.projects.remap(ctx, entry.User.ID, matching)
}

// offers returns the invitation that someone came with, and all to their verified address, which need no link.
func (s *SingleSignOn) offers(ctx context.Context, claims identity.Claims, email, code string) (offers []InvitationOffer, err error) {
	if err := s.invitations.offers(ctx).Where("invitations.email = ? OR secret_hash = ?", email, account.HashSecret(code)).Find(&offers).Error; err != nil {
		return nil, err
	}
	for _, offer := range offers {
		if claims.Email != "" && !strings.EqualFold(offer.Email, claims.Email) {
			return nil, apperr.Forbidden("The invitation is for %s, but the provider signed you in as %s. "+
				"Switch accounts at the provider, or ask for an invitation to this address.", offer.Email, claims.Email)
		}
	}
	return offers, nil
}

// matching refuses when groups matter and are not known, since a guess would either take roles away or keep lost ones.
func (s *SingleSignOn) matching(ctx context.Context, claims identity.Claims, email string) ([]RoleMapping, error) {
	var all []RoleMapping
	if err := s.store.DB(ctx).Find(&all).Error; err != nil {
		return nil, err
	}
	if claims.GroupsUnknown != nil && slices.ContainsFunc(all, func(m RoleMapping) bool { return m.Kind == ByGroup }) {
		return nil, apperr.Unavailable(0, "Your roles depend on your groups, which the provider did not give: %s.", claims.GroupsUnknown)
	}
	return slices.DeleteFunc(all, func(m RoleMapping) bool { return !m.matches(email, claims.Groups) }), nil
}

// Disconnect is [account.Service.Disconnect], and also takes away the person's mapped roles.
func (s *SingleSignOn) Disconnect(ctx context.Context, actor models.Actor, userID int64) error {
	if err := s.accounts.Disconnect(ctx, actor, userID); err != nil {
		return err
	}
	// With the identity gone, nothing else would take the roles, so a browser that leaves must not stop this.
	return s.projects.remap(context.WithoutCancel(ctx), userID, nil)
}
