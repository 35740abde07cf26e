package project

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gorm.io/gorm"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

// MappingKind is what a mapping looks at.
type MappingKind string

// The kinds of mapping.
const (
	ByGroup  MappingKind = "group"
	ByDomain MappingKind = "domain"
)

const maxGroupLength = 255

var domainName = regexp.MustCompile(`^[\pL\pN-]+(\.[\pL\pN-]+)+$`)

// RoleMapping gives a role to whoever signs in through the provider with a group, or with a verified address at a domain.
type RoleMapping struct {
	ID        int64
	ProjectID int64
	Kind      MappingKind
	Name      string
	Role      models.Role
	CreatedAt time.Time
}

// Whom names those that a mapping is for, in a sentence.
func (m RoleMapping) Whom() string { return fmt.Sprintf("the %s “%s”", m.Kind, m.Name) }

// matches takes email empty unless it is verified. Keycloak may send a group as a path, with a slash before it.
func (m RoleMapping) matches(email string, groups []string) bool {
	if m.Kind == ByDomain {
		return strings.HasSuffix(email, "@"+m.Name)
	}
	plain := func(group string) string { return strings.TrimPrefix(strings.TrimSpace(group), "/") }
	return slices.ContainsFunc(groups, func(group string) bool { return strings.EqualFold(plain(group), plain(m.Name)) })
}

// MappableRoles lists the roles that a mapping can give. Only people make owners, so no change at the provider
// can leave a project without one.
func MappableRoles() []models.Role {
	return slices.DeleteFunc(Roles(), func(role models.Role) bool { return role == models.Owner })
}

// MappingDraft is a mapping as it was typed.
type MappingDraft struct {
	Kind, Name, Role string
	// Project is a slug.
	Project string
}

func (d MappingDraft) parse() (m RoleMapping, err error) {
	m.Kind, m.Name = MappingKind(strings.ToLower(strings.TrimSpace(d.Kind))), strings.TrimSpace(d.Name)
	switch m.Kind {
	case ByGroup:
		if strings.Trim(m.Name, "/") == "" || utf8.RuneCountInString(m.Name) > maxGroupLength || strings.ContainsFunc(m.Name, unicode.IsControl) {
			return m, apperr.Invalid("name", "Enter one group as the provider names it, in at most %d characters.", maxGroupLength)
		}
	case ByDomain:
		m.Name = strings.ToLower(strings.TrimPrefix(strings.TrimPrefix(m.Name, "*@"), "@"))
		if !domainName.MatchString(m.Name) || len(m.Name) > maxGroupLength {
			return m, apperr.Invalid("name", "Enter one domain, such as example.com. Each subdomain needs a mapping of its own.")
		}
	default:
		return m, apperr.Invalid("kind", "Choose a group or a domain.")
	}
	if m.Role, err = ParseRole(d.Role); err != nil || !slices.Contains(MappableRoles(), m.Role) {
		return m, apperr.Invalid("role", "The role must be admin, member, viewer or billing. Owners are made by hand.")
	}
	return m, nil
}

// ListedMapping is a mapping with its project, and the number of members that it matched at their last sign-in.
type ListedMapping struct {
	RoleMapping
	ProjectSlug string
	ProjectName string
	People      int
}

func listedMappings(db *gorm.DB) *gorm.DB {
	return db.Table("role_mappings").Joins("JOIN projects ON projects.id = project_id").
		Select(`role_mappings.*, slug AS project_slug, projects.name AS project_name,
			(SELECT count(*) FROM mapping_matches WHERE mapping_id = role_mappings.id) AS people`).
		Order("lower(projects.name), kind, lower(role_mappings.name), role_mappings.id")
}

// Mappings lists every project's mappings for an instance administrator.
func (s *Service) Mappings(ctx context.Context, actor models.Actor) (all []ListedMapping, err error) {
	if err := actor.RequireAdmin(); err != nil {
		return nil, err
	}
	err = listedMappings(s.store.DB(ctx)).Find(&all).Error
	return all, err
}

// Mapping returns one mapping for an instance administrator.
func (s *Service) Mapping(ctx context.Context, actor models.Actor, id int64) (mapping ListedMapping, err error) {
	if err := actor.RequireAdmin(); err != nil {
		return mapping, err
	}
	err = listedMappings(s.store.DB(ctx)).Where("role_mappings.id = ?", id).Take(&mapping).Error
	return mapping, models.OrNotFound(err, "mapping")
}

// MappingsOf tells a project's people who else can come in.
func (s *Service) MappingsOf(ctx context.Context, access models.Access) (all []ListedMapping, err error) {
	if err := access.Require(models.View); err != nil {
		return nil, err
	}
	err = listedMappings(s.store.DB(ctx)).Where("project_id = ?", access.Project.ID).Find(&all).Error
	return all, err
}

// Mappable returns the slug and name of every project, for an instance administrator to map.
func (s *Service) Mappable(ctx context.Context, actor models.Actor) (all []models.Project, err error) {
	if err := actor.RequireAdmin(); err != nil {
		return nil, err
	}
	err = s.store.DB(ctx).Select("slug", "name").Order("lower(name), id").Find(&all).Error
	return all, err
}

// AddMapping stores a mapping. It applies to each person from their next sign-in, since only then are their groups known.
func (s *Service) AddMapping(ctx context.Context, actor models.Actor, draft MappingDraft) (added ListedMapping, err error) {
	mapping, err := draft.parse()
	if err := cmp.Or(actor.RequireAdmin(), actor.RequireWrite(), err); err != nil {
		return added, err
	}
	slug := strings.ToLower(strings.TrimSpace(draft.Project))
	if err := s.store.DB(ctx).Raw("SELECT id FROM projects WHERE slug = ?", slug).Scan(&mapping.ProjectID).Error; err != nil {
		return added, err
	}
	if mapping.ProjectID == 0 {
		return added, apperr.Invalid("project", "Choose one of this server's projects.")
	}
	err = s.store.WriteProject(ctx, mapping.ProjectID, func(tx *models.Tx, project *models.Project) error {
		if err := tx.Create(&mapping).Error; err != nil {
			return err
		}
		added = ListedMapping{RoleMapping: mapping, ProjectSlug: project.Slug, ProjectName: project.Name}
		return tx.Audit(models.Access{Actor: actor, Project: project},
			models.Event{Action: "member.mapping_added", Summary: fmt.Sprintf("Mapped %s to the %s role", mapping.Whom(), mapping.Role)})
	})
	if models.IsDuplicate(err) {
		err = apperr.Conflict("That mapping exists already.")
	}
	return added, err
}

// DeleteMapping deletes a mapping, and at once takes away what only it gave.
func (s *Service) DeleteMapping(ctx context.Context, actor models.Actor, id int64) error {
	mapping, err := s.Mapping(ctx, actor, id)
	if err := cmp.Or(err, actor.RequireWrite()); err != nil {
		return err
	}
	return s.store.WriteProject(ctx, mapping.ProjectID, func(tx *models.Tx, project *models.Project) error {
		var matched []int64
		if err := tx.Model(&mappingMatch{}).Where("mapping_id = ?", id).Order("user_id").Pluck("user_id", &matched).Error; err != nil {
			return err
		}
		if deleted := tx.Delete(&RoleMapping{}, id); deleted.RowsAffected == 0 {
			return cmp.Or(deleted.Error, apperr.NotFound("No such mapping."))
		}
		access := models.Access{Actor: actor, Project: project}
		summary := fmt.Sprintf("Deleted the mapping of %s to the %s role", mapping.Whom(), mapping.Role)
		if err := tx.Audit(access, models.Event{Action: "member.mapping_deleted", Summary: summary}); err != nil {
			return err
		}
		for _, userID := range matched {
			others, err := fallBack(tx, access, userID)
			if err != nil {
				return err
			}
			if err := s.applyMappings(tx, access, userID, others); err != nil {
				return err
			}
		}
		return nil
	})
}
