package api

import (
	"context"
	"net/http"
	"time"

	"flakeward/internal/core/wire"
	"flakeward/models"
	"flakeward/models/project"
)

// RegisterMembers adds the routes of a project's people.
func RegisterMembers(a *API) {
	Project(a, Route{ID: "list-members", Method: http.MethodGet, Path: "/members", Needs: models.View, Summary: "List members"}, a.listMembers)
	Project(a, Route{
		ID: "update-member", Method: http.MethodPatch, Path: "/members/{id}", Needs: models.Administer, Summary: "Change a member's role",
	}, a.changeRole)
	Project(a, Route{ID: "remove-member", Method: http.MethodDelete, Path: "/members/{id}", Needs: models.Administer, Summary: "Remove a member"},
		func(ctx context.Context, access models.Access, in *memberRemoval) (None, error) {
			return None{}, a.projects.Remove(ctx, access, in.ID, in.RevokeTokens)
		})
	Project(a, Route{ID: "leave-project", Method: http.MethodPost, Path: "/leave", Needs: models.View, Summary: "Leave the project"},
		func(ctx context.Context, access models.Access, _ *None) (None, error) {
			return None{}, a.projects.Leave(ctx, access)
		})
}

// memberSummary is [project.Member] with the API's names.
type memberSummary struct {
	ID         int64       `json:"id"`
	Name       string      `json:"name"`
	Email      string      `json:"email"`
	Role       models.Role `json:"role"`
	JoinedAt   time.Time   `json:"joined_at"`
	MappedRole models.Role `json:"mapped_role,omitempty" doc:"The role that single sign-on gives them, if any"`
}

func summarizeMember(m project.Member) memberSummary {
	return memberSummary{ID: m.ID, Name: m.Name, Email: m.Email, Role: m.Role, JoinedAt: m.JoinedAt, MappedRole: m.MappedRole}
}

type memberRemoval struct {
	ID           int64 `path:"id"`
	RevokeTokens bool  `query:"revoke_tokens" doc:"Also revoke the CI tokens that they made"`
}

type roleChange struct {
	ID   int64 `path:"id"`
	Body struct {
		Role string `json:"role" doc:"owner, admin, member, viewer or billing"`
	}
}

func (a *API) listMembers(ctx context.Context, access models.Access, in *Paging) (wire.List[memberSummary], error) {
	members, err := a.projects.Members(ctx, access)
	return List(models.PageOf(members, in.Page()), summarizeMember), err
}

func (a *API) changeRole(ctx context.Context, access models.Access, in *roleChange) (memberSummary, error) {
	member, err := a.projects.ChangeRole(ctx, access, in.ID, in.Body.Role)
	return summarizeMember(member), err
}
