package models

import "time"

// User is an account.
type User struct {
	ID           int64
	Email        string
	Name         string
	PasswordHash string
	// Admin marks an instance administrator.
	Admin bool
	// Proven is set once a link mailed to the address has been followed, or the provider has vouched for it.
	Proven bool
	// Generation rises when a reset ends all earlier ways in. Sessions and personal tokens work only within theirs,
	// so one that was being made during the reset is dead too.
	Generation int
	CreatedAt  time.Time
}

// Session is one signed-in browser.
type Session struct {
	ID         int64
	UserID     int64
	SecretHash []byte
	UserAgent  string
	Generation int
	CreatedAt  time.Time
	ExpiresAt  time.Time
}

// PasswordReset is a link that lets its holder choose a user's password, once.
type PasswordReset struct {
	UserID     int64 `gorm:"primaryKey;autoIncrement:false"`
	SecretHash []byte
	CreatedAt  time.Time
	ExpiresAt  time.Time
	// Mailed is false for a link that the operator passes on, which proves nothing about the address.
	Mailed bool
}

// Token is a personal token if it has a user, and a CI token if it has a project.
type Token struct {
	ID         int64
	UserID     *int64
	ProjectID  *int64
	Name       string
	SecretHash []byte
	CreatedAt  time.Time
	LastUsedAt *time.Time
	Generation int
	// ReadOnly is set for a personal token that may change nothing.
	ReadOnly bool
	// CreatedBy is who made a CI token, and Maker their name where it is loaded.
	CreatedBy *int64
	Maker     string `gorm:"->"`
}

// Membership gives a user a role in a project.
type Membership struct {
	ProjectID int64 `gorm:"primaryKey"`
	UserID    int64 `gorm:"primaryKey"`
	Role      Role
	CreatedAt time.Time
}

// Invitation offers a role to whoever holds its link and the account of its address. Accepting it deletes it.
type Invitation struct {
	ID         int64
	ProjectID  int64
	Email      string
	Role       Role
	SecretHash []byte
	InvitedBy  int64
	CreatedAt  time.Time
	ExpiresAt  time.Time
}
