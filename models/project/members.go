package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

// Member is a person with their role in a project. ID is the user's.
type Member struct {
	ID       int64
	Name     string
	Email    string
	Role     models.Role
	JoinedAt time.Time
	// Role is the stronger of ManualRole, which a person gave, and MappedRole, from single sign-on. One may be empty.
	ManualRole, MappedRole models.Role
}

// Members lists a project's people by name.
func (s *Service) Members(ctx context.Context, access models.Access) (all []Member, err error) {
	if err := access.Require(models.View); err != nil {
		return nil, err
	}
	err = members(s.store.DB(ctx), access).Order("lower(name), id").Find(&all).Error
	return all, err
}

// Member returns one of a project's people.
func (s *Service) Member(ctx context.Context, access models.Access, userID int64) (Member, error) {
	if err := access.Require(models.View); err != nil {
		return Member{}, err
	}
	return findMember(s.store.DB(ctx), access, userID)
}

// ChangeRole gives a member a role by hand, which cannot be below one from single sign-on.
func (s *Service) ChangeRole(ctx context.Context, access models.Access, userID int64, roleName string) (member Member, err error) {
	role, err := ParseRole(roleName)
	if err != nil {
		return member, err
	}
	err = s.store.WriteAs(ctx, access, ToManage(role), func(tx *models.Tx, access models.Access) error {
		if member, err = manageable(tx, access, userID); err != nil {
			return err
		}
		if stronger(role, member.MappedRole) != role {
			return apperr.Conflict("Single sign-on gives %s the %s role. To lower it, change their groups at the provider, or the mapping.", member.Name, member.MappedRole)
		}
		// People cannot make their own mapped role last, which would keep it from ever being taken away.
		if role == member.ManualRole || (role == member.Role && userID == access.User.ID) {
			return nil
		}
		if _, err := otherOwner(tx, access, userID); err != nil {
			return err
		}
		if role == member.Role {
			summary := fmt.Sprintf("Gave %s the %s role, which they had from single sign-on", member.Name, role)
			if err := tx.Audit(access, models.Event{Action: "member.role_changed", Summary: summary}); err != nil {
				return err
			}
		}
		err := setRoles(tx, access, member, role, member.MappedRole, "")
		member.Role, member.ManualRole = role, role
		return err
	})
	return member, err
}

// setRoles stores the role that a member has by hand and the one from mappings, of which the stronger holds.
func setRoles(tx *models.Tx, access models.Access, member Member, manual, mapped models.Role, reason string) error {
	role := stronger(manual, mapped)
	err := membership(tx, access, member.ID).Updates(map[string]any{"role": role, "manual_role": manual, "mapped_role": mapped}).Error
	if err != nil {
		return err
	}
	if role == member.Role {
		return nil
	}
	if err := withdrawInvitations(tx, access, member.ID, role); err != nil {
		return err
	}
	summary := fmt.Sprintf("Changed the role of %s from %s to %s", member.Name, member.Role, role)
	return tx.Audit(access, models.Event{Action: "member.role_changed", Summary: summary, Reason: reason})
}

func members(db *gorm.DB, access models.Access) *gorm.DB {
	return db.Table("users").Select(`id, name, email, role, memberships.created_at AS joined_at,
		mapped_role, CASE mapped_role WHEN '' THEN role ELSE manual_role END AS manual_role`).
		Joins("JOIN memberships ON user_id = id AND project_id = ?", access.Project.ID)
}

func membership(tx *models.Tx, access models.Access, userID int64) *gorm.DB {
	return tx.Model(&models.Membership{}).Where("project_id = ? AND user_id = ?", access.Project.ID, userID)
}

func findMember(db *gorm.DB, access models.Access, userID int64) (member Member, err error) {
	err = members(db, access).Where("id = ?", userID).Take(&member).Error
	return member, models.OrNotFound(err, "member")
}

// manageable returns a member whose role the actor may take away.
func manageable(tx *models.Tx, access models.Access, userID int64) (Member, error) {
	member, err := findMember(tx.DB, access, userID)
	return member, cmp.Or(err, access.Require(ToManage(member.Role)))
}

// otherOwner returns the longest-standing owner besides a user, and refuses if the user is the only one.
func otherOwner(tx *models.Tx, access models.Access, userID int64) (owner Member, err error) {
	err = members(tx.DB, access).Where("role = ? AND id <> ?", models.Owner, userID).Order("joined_at, id").Take(&owner).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = apperr.Conflict("A project must keep an owner. Make someone else an owner first.")
	}
	return owner, err
}

// withdrawInvitations deletes a person's invitations that their role no longer lets them make.
// They have seen those links, and could use one to get the lost role back.
func withdrawInvitations(tx *models.Tx, access models.Access, userID int64, role models.Role) error {
	var invitations []models.Invitation
	if err := tx.Where("project_id = ? AND invited_by = ? AND expires_at > ?", access.Project.ID, userID, tx.Now).Find(&invitations).Error; err != nil {
		return err
	}
	for _, invitation := range invitations {
		if (models.Access{Role: role}).Can(ToManage(invitation.Role)) {
			continue
		}
		if err := RevokeInvitation(tx, access, invitation, "Its sender may no longer give that role."); err != nil {
			return err
		}
	}
	return nil
}

// RevokeInvitation deletes an invitation, and records that. The reason may be empty.
func RevokeInvitation(tx *models.Tx, access models.Access, invitation models.Invitation, reason string) error {
	if err := tx.Delete(&invitation).Error; err != nil {
		return err
	}
	return tx.Audit(access, models.Event{Action: "invitation.revoked", Summary: "Revoked the invitation of " + invitation.Email, Reason: reason})
}
