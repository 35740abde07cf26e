package models

import (
	"slices"

	"flakeward/internal/server/apperr"
)

// Role is what someone is to a project.
type Role string

// The roles of people, and the one of a CI token.
const (
	Owner   Role = "owner"
	Admin   Role = "admin"
	Member  Role = "member"
	Viewer  Role = "viewer"
	Billing Role = "billing"
	CI      Role = "ci"
)

// Permission is a group of actions that the same roles may take.
type Permission int

// The permissions. The zero value is granted to no one.
const (
	// ReadRules covers the rules and the gate.
	ReadRules Permission = iota + 1
	// UploadRuns covers starting and uploading runs.
	UploadRuns
	// View covers every page, and watching.
	View
	// Edit covers quarantines, tickets, assignees and a test's retries.
	Edit
	// Administer covers critical marks, trials, overrides, settings, members, CI tokens and integrations.
	Administer
	// Own covers making and removing owners, and deleting the project.
	Own
)

func (p Permission) holders() (roles []Role, described string) {
	switch p {
	case ReadRules:
		return []Role{Owner, Admin, Member, Viewer, Billing, CI}, "the project's people"
	case UploadRuns:
		return []Role{Owner, Admin, Member, CI}, "owners, admins, members and CI tokens"
	case View:
		return []Role{Owner, Admin, Member, Viewer, Billing}, "the project's people"
	case Edit:
		return []Role{Owner, Admin, Member}, "owners, admins and members"
	case Administer:
		return []Role{Owner, Admin}, "owners and admins"
	case Own:
		return []Role{Owner}, "owners"
	}
	return nil, "other roles"
}

// Actor is who acts: a user, a CI token or an automation. Exactly one of the three is set.
type Actor struct {
	User       *User
	CIToken    *Token
	Automation string
	// ReadOnly is set for a user who came with a read-only token.
	ReadOnly bool
}

// Name is how the actor appears in events.
func (a Actor) Name() string {
	switch {
	case a.User != nil:
		return a.User.Name
	case a.CIToken != nil:
		return a.CIToken.Name
	}
	return a.Automation
}

// UserID returns nil unless a person acts.
func (a Actor) UserID() *int64 {
	if a.User == nil {
		return nil
	}
	return &a.User.ID
}

// RequireAdmin refuses anyone but an instance administrator.
func (a Actor) RequireAdmin() error {
	if a.User == nil || !a.User.Admin {
		return apperr.Forbidden("Only an instance administrator can do this.")
	}
	return nil
}

// RequireWrite refuses a read-only token, whatever its user's role.
func (a Actor) RequireWrite() error {
	if a.ReadOnly {
		return apperr.Forbidden("This token is read-only. To make changes, create another on your Account page.")
	}
	return nil
}

// Access is an actor with their role in one project, looked up for each request.
type Access struct {
	Actor
	Project *Project
	Role    Role
}

// Automated returns the access of a scheduled job, under the name that events show.
func Automated(name string, project *Project) Access {
	return Access{Actor: Actor{Automation: name}, Project: project, Role: Admin}
}

// Can reports whether the role has the permission.
func (a Access) Can(permission Permission) bool {
	roles, _ := permission.holders()
	return slices.Contains(roles, a.Role)
}

// Require returns an error that says who may act, unless the role has the permission.
// Reads call it. Writes name their permission to [Store.WriteAs].
func (a Access) Require(permission Permission) error {
	switch _, holders := permission.holders(); {
	case a.Can(permission):
		return nil
	case a.Role == CI:
		return apperr.Forbidden("A CI token may only read rules, upload runs and read the gate. Use a personal token.")
	default:
		return apperr.Forbidden("Only %s can do this.", holders)
	}
}
