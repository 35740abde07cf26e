package project

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flakeward/internal/server/apperr"
	"flakeward/models"
	"flakeward/models/account"
)

// mappingMatch is a mapping that matched a member at their last sign-in.
type mappingMatch struct {
	MappingID, ProjectID, UserID int64
}

// remap makes matching the only mappings that give a user roles. It locks just the projects in which that is a change.
func (s *Service) remap(ctx context.Context, userID int64, matching []RoleMapping) error {
	ids := make([]int64, len(matching))
	for i, mapping := range matching {
		ids[i] = mapping.ID
	}
	changed, err := s.changedProjects(ctx, userID, matching, ids)
	if err != nil {
		return err
	}
	for _, projectID := range changed {
		err := s.store.WriteProject(ctx, projectID, func(tx *models.Tx, project *models.Project) error {
			// A mapping may have been deleted since it matched.
			var current []RoleMapping
			if err := tx.Where("project_id = ? AND id = ANY(?)", projectID, models.Array(ids)).Order("id").Find(&current).Error; err != nil {
				return err
			}
			return s.applyMappings(tx, models.Automated("Single sign-on", project), userID, current)
		})
		if err != nil && !apperr.Is(err, apperr.KindNotFound) {
			return err
		}
	}
	return nil
}

// changedProjects returns the projects in which other mappings match a user now, or [fallBack] held their role down.
func (s *Service) changedProjects(ctx context.Context, userID int64, matching []RoleMapping, ids []int64) (changed []int64, err error) {
	db := s.store.DB(ctx)
	err = db.Raw(`SELECT project_id FROM role_mappings
		WHERE (id = ANY(?)) <> (id IN (SELECT mapping_id FROM mapping_matches WHERE user_id = ?))`, models.Array(ids), userID).Scan(&changed).Error
	if err != nil {
		return nil, err
	}
	var held []RoleMapping
	if err := db.Raw("SELECT project_id, mapped_role AS role FROM memberships WHERE user_id = ?", userID).Scan(&held).Error; err != nil {
		return nil, err
	}
	for _, has := range held {
		if slices.ContainsFunc(matching, func(m RoleMapping) bool {
			return m.ProjectID == has.ProjectID && stronger(has.Role, m.Role) != has.Role
		}) {
			changed = append(changed, has.ProjectID)
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed), nil
}

// fallBack returns the project's mappings that fit a member's last sign-in, those added since too, so that replacing
// a mapping removes nobody. They may have left a group since, so none gives more than the mapped role that they have.
func fallBack(tx *models.Tx, access models.Access, userID int64) (mappings []RoleMapping, err error) {
	member, err := findMember(tx.DB, access, userID)
	if err != nil {
		return nil, err
	}
	var last account.Identity
	if err := tx.Where("user_id = ?", userID).Find(&last).Error; err != nil {
		return nil, err
	}
	if err := tx.Where("project_id = ?", access.Project.ID).Order("id").Find(&mappings).Error; err != nil {
		return nil, err
	}
	mappings = slices.DeleteFunc(mappings, func(m RoleMapping) bool { return !m.matches(last.VerifiedEmail, last.Groups) })
	for i, mapping := range mappings {
		if stronger(member.MappedRole, mapping.Role) == mapping.Role {
			mappings[i].Role = member.MappedRole
		}
	}
	return mappings, nil
}

// applyMappings gives a user the strongest of the role that they have by hand and those of a project's matching mappings.
func (s *Service) applyMappings(tx *models.Tx, access models.Access, userID int64, matching []RoleMapping) error {
	var member Member
	if err := members(tx.DB, access).Where("id = ?", userID).Find(&member).Error; err != nil {
		return err
	}
	mapped, reason := models.Role(""), "No group or domain of theirs is mapped to this project."
	for _, mapping := range matching {
		if stronger(mapped, mapping.Role) != mapped {
			mapped, reason = mapping.Role, "By the mapping of "+mapping.Whom()
		}
	}
	var err error
	switch role := stronger(member.ManualRole, mapped); {
	case role == "" && member.ID == 0:
		return nil
	case role == "":
		return s.unmap(tx, access, member, reason)
	case member.ID == 0:
		err = admit(tx, access, userID, mapped, reason)
	default:
		err = setRoles(tx, access, member, member.ManualRole, mapped, reason)
	}
	if err != nil {
		return err
	}
	return recordMatches(tx, access.Project.ID, userID, matching)
}

func admit(tx *models.Tx, access models.Access, userID int64, role models.Role, reason string) error {
	err := tx.Exec("INSERT INTO memberships (project_id, user_id, role, mapped_role, created_at) VALUES (?, ?, ?, ?, ?)",
		access.Project.ID, userID, role, role, tx.Now).Error
	if err != nil {
		return err
	}
	member, err := findMember(tx.DB, access, userID)
	if err != nil {
		return err
	}
	return tx.Audit(access, models.Event{Action: "member.joined", Summary: fmt.Sprintf("Added %s (%s) as %s", member.Name, member.Email, role), Reason: reason})
}

// unmap removes someone who had only a mapped role. That is never an owner's, so there is one to inherit.
// Nobody is there to ask about their CI tokens, and revoking one would stop builds, so the event names them.
func (s *Service) unmap(tx *models.Tx, access models.Access, member Member, reason string) error {
	heir, err := otherOwner(tx, access, member.ID)
	if err != nil {
		return err
	}
	tokens, err := tokensBy(tx.DB, access.Project.ID, member.ID)
	if err != nil {
		return err
	}
	var names []string
	for _, token := range tokens {
		names = append(names, "“"+token.Name+"”")
	}
	if len(names) > 0 {
		reason += " The CI tokens that they made still work: " + strings.Join(names, ", ") + "."
	}
	return s.part(tx, models.Removal{Access: access, UserID: member.ID, HeirID: heir.ID},
		models.Event{Action: "member.removed", Summary: fmt.Sprintf("Removed %s (%s)", member.Name, member.Email), Reason: reason})
}

func recordMatches(tx *models.Tx, projectID, userID int64, matching []RoleMapping) error {
	if err := tx.Where("project_id = ? AND user_id = ?", projectID, userID).Delete(&mappingMatch{}).Error; err != nil {
		return err
	}
	for _, mapping := range matching {
		if err := tx.Create(&mappingMatch{MappingID: mapping.ID, ProjectID: projectID, UserID: userID}).Error; err != nil {
			return err
		}
	}
	return nil
}

// stronger returns the stronger of two roles, either of which may be empty.
func stronger(a, b models.Role) models.Role {
	if order := append(Roles(), ""); slices.Index(order, b) < slices.Index(order, a) {
		return b
	}
	return a
}
