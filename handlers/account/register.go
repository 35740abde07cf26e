// Package account serves a person's own pages: setup, sign-in, invitations, password resets, profile, tokens and inbox.
package account

import (
	"net/http"

	"flakeward/handlers/web"
	"flakeward/internal/server/secrets"
	"flakeward/models/account"
	"flakeward/models/project"
	"flakeward/views/paths"
)

// SignIn is what the pages for getting in need.
type SignIn struct {
	Accounts     *account.Service
	Invitations  *project.Invitations
	Resets       *account.Resets
	Attempts     *account.Attempts
	SingleSignOn *project.SingleSignOn
	Keys         *secrets.Keyring
	BaseURL      string
}

type signInPages struct {
	*web.Routes
	SignIn
}

// RegisterSignIn adds the pages.
func RegisterSignIn(pages *web.Routes, services SignIn) {
	h := signInPages{Routes: pages, SignIn: services}
	pages.Public(http.MethodGet, paths.Setup, h.requireSetupCode(h.showSetup))
	pages.Public(http.MethodPost, paths.Setup, h.requireSetupCode(h.setUp))
	pages.Public(http.MethodGet, paths.Login, h.showSignIn)
	pages.Public(http.MethodPost, paths.Login, h.signIn)
	pages.Public(http.MethodGet, paths.SingleSignOn, h.goToProvider)
	pages.Public(http.MethodGet, paths.SingleSignOnCallback, h.returnFromProvider)
	pages.Public(http.MethodPost, paths.Logout, h.signOut)
	pages.Public(http.MethodPost, paths.Theme, chooseTheme)

	pages.Public(http.MethodGet, paths.Invitation(":code"), h.showInvitation)
	pages.Public(http.MethodPost, paths.Invitation(":code"), h.acceptInvitation)
	pages.Public(http.MethodGet, paths.ForgotPassword, h.showForgotten)
	pages.Public(http.MethodPost, paths.ForgotPassword, h.requestReset)
	pages.Public(http.MethodGet, paths.PasswordReset(":code"), h.showReset)
	pages.Public(http.MethodPost, paths.PasswordReset(":code"), h.resetPassword)
}
