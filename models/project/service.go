// Package project keeps projects: their settings, members, invitations, role mappings and events.
package project

import (
	"context"

	"flakeward/models"
)

// Service manages projects.
type Service struct {
	store *models.Store
}

// New returns the service.
func New(store *models.Store) *Service { return &Service{store: store} }

// OfRepository is [Service.Of] for the projects of one repository, in any letter case. Empty means any.
func (s *Service) OfRepository(ctx context.Context, actor models.Actor, repository string) (projects []Joined, err error) {
	if repository, err = ParseRepository(repository); err != nil {
		return nil, err
	}
	err = s.joined(ctx, actor).Where("lower(?) IN ('', lower(repository))", repository).Order("lower(name), id").Find(&projects).Error
	return projects, err
}

// ByRulesLink returns the access of someone who holds a project's rules link.
func (s *Service) ByRulesLink(ctx context.Context, code string) (models.Access, error) {
	var project models.Project
	err := s.store.DB(ctx).Where("rules_link = ? AND rules_link <> ''", code).Take(&project).Error
	return models.Access{Project: &project, Role: models.CI}, models.OrNotFound(err, "rules link")
}
