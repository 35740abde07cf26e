package paths

import "net/url"

// Pages and forms of accounts.
const (
	SampleProject   = "/projects/sample"
	ForgotPassword  = "/password-resets"
	AccountPassword = Account + "/password"
	AccountSessions = Account + "/sessions"
	AccountTokens   = Account + "/tokens"
)

// Single sign-on, and the administrators' pages about access. Providers have the callback on record, so it must not change.
const (
	SingleSignOn         = Login + "/sso"
	SingleSignOnCallback = SingleSignOn + "/callback"
	AdminPeople          = "/admin/people"
	AdminSingleSignOn    = "/admin/sso"
	AdminPasswords       = AdminSingleSignOn + "/passwords"
	AdminMappings        = AdminSingleSignOn + "/mappings"
)

// StartSingleSignOn sends a browser to the provider, and afterwards to next. It is a whole address, because the cookie
// that it sets must be on the host to which the provider sends the browser back.
func StartSingleSignOn(baseURL, next string) string { return With(baseURL+SingleSignOn, "next", next) }

// Administrator makes someone an instance administrator, or takes that away.
func Administrator(userID int64) string { return AdminPeople + segment(userID) + "/administrator" }

// DisconnectPerson parts an account from its identity at the provider.
func DisconnectPerson(userID int64) string { return AdminPeople + segment(userID) + "/disconnect" }

// DeleteMapping deletes a role mapping.
func DeleteMapping(id int64) string { return AdminMappings + segment(id) + "/delete" }

// PasswordReset is the link at which someone chooses a new password.
func PasswordReset(code string) string { return ForgotPassword + "/" + url.PathEscape(code) }

// Invitation is the link at which someone joins a project.
func Invitation(code string) string { return "/invitations/" + url.PathEscape(code) }

// RulesLink serves a project's rules without a token.
func RulesLink(code string) string { return "/rules/" + url.PathEscape(code) }

// Invitations is where a project's invitations are made.
func Invitations(slug string) string { return Settings(slug) + "/invitations" }

// Member changes one person's role.
func Member(slug string, userID int64) string { return Members(slug) + segment(userID) }

// RemoveMember takes someone out of a project.
func RemoveMember(slug string, userID int64) string { return Member(slug, userID) + "/remove" }

// LeaveProject takes the person signed in out of a project.
func LeaveProject(slug string) string { return Settings(slug) + "/leave" }

// DeleteProject deletes a project.
func DeleteProject(slug string) string { return Settings(slug) + "/delete" }

// SwitchRulesLink turns a project's rules link on or off.
func SwitchRulesLink(slug string) string { return Settings(slug) + "/rules-link" }

// NewIn is the dialog that adds to a list of tokens, invitations or mappings.
func NewIn(list string) string { return list + "/new" }

// Revoke ends one of a list of tokens, sessions or invitations.
func Revoke(list string, id int64) string { return list + segment(id) + "/revoke" }
