package api

import (
	"context"
	"net/http"
	"time"

	"flakeward/internal/core/wire"
	"flakeward/models"
	"flakeward/models/account"
	"flakeward/models/project"
)

// RegisterPeople adds the administrator's routes for the server's accounts.
func RegisterPeople(a *API, singleSignOn *project.SingleSignOn) {
	Admin(a, Route{ID: "list-people", Method: http.MethodGet, Path: "/admin/people", Summary: "List the server's accounts"},
		func(ctx context.Context, actor models.Actor, in *peopleFilter) (wire.List[personSummary], error) {
			people, err := a.accounts.People(ctx, actor, in.Text, in.Page())
			return List(people, summarizePerson), err
		})
	Admin(a, Route{ID: "update-person", Method: http.MethodPatch, Path: "/admin/people/{id}", Summary: "Make or remove an administrator"},
		func(ctx context.Context, actor models.Actor, in *personChange) (personSummary, error) {
			person, err := a.accounts.SetAdmin(ctx, actor, in.ID, in.Body.Admin)
			return summarizePerson(person), err
		})
	Admin(a, Route{
		ID: "disconnect-person", Method: http.MethodPost, Path: "/admin/people/{id}/disconnect",
		Summary: "End someone's single sign-on, password, sessions, personal tokens, mapped roles and administrator role",
	}, func(ctx context.Context, actor models.Actor, in *recordPath) (None, error) {
		return None{}, singleSignOn.Disconnect(ctx, actor, in.ID)
	})
}

type personSummary struct {
	ID          int64      `json:"id"`
	Name        string     `json:"name"`
	Email       string     `json:"email"`
	Admin       bool       `json:"admin" doc:"Administers the instance"`
	HasPassword bool       `json:"has_password"`
	SignedInAt  *time.Time `json:"sso_signed_in_at" doc:"Their last sign-in through the provider, or null if they are not connected"`
}

type peopleFilter struct {
	Paging
	Text string `query:"q" doc:"Part of a name or an address"`
}

type personChange struct {
	ID   int64 `path:"id"`
	Body struct {
		Admin bool `json:"admin"`
	}
}

func summarizePerson(p account.Person) personSummary {
	return personSummary{ID: p.ID, Name: p.Name, Email: p.Email, Admin: p.Admin, HasPassword: p.HasPassword, SignedInAt: p.SignedInAt}
}
