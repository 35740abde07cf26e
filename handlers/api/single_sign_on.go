package api

import (
	"context"
	"net/http"
	"time"

	"flakeward/internal/core/wire"
	"flakeward/models"
	"flakeward/models/project"
	"flakeward/views/paths"
)

// RegisterSingleSignOn adds the routes of role mappings, and the switch for passwords.
func RegisterSingleSignOn(a *API) {
	Admin(a, Route{ID: "get-single-sign-on", Method: http.MethodGet, Path: "/admin/sso", Summary: "Read how people sign in"}, a.readSignOn)
	Admin(a, Route{ID: "update-single-sign-on", Method: http.MethodPatch, Path: "/admin/sso", Summary: "Turn passwords on or off"},
		func(ctx context.Context, actor models.Actor, in *Body[signOnChanges]) (signOnDetails, error) {
			if err := a.accounts.SetPasswords(ctx, actor, in.Body.Passwords); err != nil {
				return signOnDetails{}, err
			}
			return a.readSignOn(ctx, actor, nil)
		})
	Admin(a, Route{ID: "list-mappings", Method: http.MethodGet, Path: "/admin/sso/mappings", Summary: "List every project's role mappings"},
		func(ctx context.Context, actor models.Actor, in *Paging) (wire.List[mappingSummary], error) {
			mappings, err := a.projects.Mappings(ctx, actor)
			return List(models.PageOf(mappings, in.Page()), summarizeMapping), err
		})
	Admin(a, Route{
		ID: "create-mapping", Method: http.MethodPost, Path: "/admin/sso/mappings", Status: http.StatusCreated, Summary: "Map a group or a domain to a role",
	}, func(ctx context.Context, actor models.Actor, in *Body[newMapping]) (mappingSummary, error) {
		mapping, err := a.projects.AddMapping(ctx, actor, project.MappingDraft(in.Body))
		return summarizeMapping(mapping), err
	})
	Admin(a, Route{ID: "delete-mapping", Method: http.MethodDelete, Path: "/admin/sso/mappings/{id}", Summary: "Delete a mapping, and take its role away"},
		func(ctx context.Context, actor models.Actor, in *recordPath) (None, error) {
			return None{}, a.projects.DeleteMapping(ctx, actor, in.ID)
		})
	Project(a, Route{ID: "list-project-mappings", Method: http.MethodGet, Path: "/mappings", Needs: models.View, Summary: "List the project's role mappings"},
		func(ctx context.Context, access models.Access, in *Paging) (wire.List[mappingSummary], error) {
			mappings, err := a.projects.MappingsOf(ctx, access)
			return List(models.PageOf(mappings, in.Page()), summarizeMapping), err
		})
}

type signOnDetails struct {
	Issuer      string `json:"issuer" doc:"Empty if there is no provider"`
	RedirectURI string `json:"redirect_uri"`
	Passwords   bool   `json:"passwords"`
	Unconnected int    `json:"unconnected" doc:"Accounts that have not signed in through the provider"`
}

type signOnChanges struct {
	Passwords bool `json:"passwords"`
}

type newMapping struct {
	Kind    string `json:"kind" doc:"group or domain"`
	Name    string `json:"name"`
	Role    string `json:"role" doc:"admin, member, viewer or billing"`
	Project string `json:"project" doc:"Its slug"`
}

type mappingSummary struct {
	ID        int64               `json:"id"`
	Kind      project.MappingKind `json:"kind" enum:"group,domain"`
	Name      string              `json:"name"`
	Role      models.Role         `json:"role"`
	Project   string              `json:"project" doc:"Its slug"`
	People    int                 `json:"people" doc:"Members to whom it applies"`
	CreatedAt time.Time           `json:"created_at"`
}

func summarizeMapping(m project.ListedMapping) mappingSummary {
	return mappingSummary{ID: m.ID, Kind: m.Kind, Name: m.Name, Role: m.Role, Project: m.ProjectSlug, People: m.People, CreatedAt: m.CreatedAt.UTC()}
}

func (a *API) readSignOn(ctx context.Context, actor models.Actor, _ *None) (signOnDetails, error) {
	ways, err := a.accounts.Ways(ctx)
	if err != nil {
		return signOnDetails{}, err
	}
	unconnected, err := a.accounts.Unconnected(ctx, actor)
	return signOnDetails{Issuer: ways.Issuer, RedirectURI: a.BaseURL + paths.SingleSignOnCallback, Passwords: ways.Passwords, Unconnected: unconnected}, err
}
