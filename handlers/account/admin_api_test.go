package account_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/models"
)

func TestAScriptManagesPeople(t *testing.T) {
	s := startSite(t)
	s.mapping("group", "qa", models.Member)
	browser := s.signIn(kim("qa"))
	found := s.Admin.Items("/admin/people?q=KIM@")
	require.Len(t, found, 1)
	assert.Subset(t, found[0], kit.JSON{"email": "kim@example.com", "admin": false, "has_password": false})
	assert.NotNil(t, found[0]["sso_signed_in_at"])

	other, self := fmt.Sprint("/admin/people/", found[0]["id"]), fmt.Sprint("/admin/people/", s.Admin.User.ID)
	s.Admin.Do(http.MethodPatch, self, kit.JSON{"admin": false}).Want(http.StatusConflict)
	s.Admin.Do(http.MethodPost, self+"/disconnect", nil).Want(http.StatusConflict)
	for _, admin := range []bool{true, false, true} {
		assert.Equal(t, admin, s.Admin.Must(http.MethodPatch, other, kit.JSON{"admin": admin}).JSON()["admin"])
	}
	s.Admin.Do(http.MethodPatch, other, kit.JSON{}).Want(http.StatusUnprocessableEntity)

	s.Admin.Do(http.MethodPost, other+"/disconnect", nil).Want(http.StatusNoContent)
	assert.False(t, browser.SignedIn())
	assert.Equal(t, "", s.role("kim@example.com"))
	assert.Subset(t, s.Admin.Items("/admin/people?q=kim")[0], kit.JSON{"admin": false, "sso_signed_in_at": nil})
	s.Admin.Do(http.MethodPost, "/admin/people/999/disconnect", nil).Want(http.StatusNotFound)
}

func TestAScriptManagesMappings(t *testing.T) {
	s := startSite(t)
	const mappings = "/admin/sso/mappings"
	draft := func(field, value string) kit.JSON {
		body := kit.JSON{"kind": "Group", "name": " qa ", "role": "Member", "project": strings.ToUpper(s.project.Slug)}
		body[field] = value
		return body
	}
	for field, value := range map[string]string{"kind": "team", "name": "qa\nleads", "role": "owner", "project": "nowhere"} {
		assert.Equal(t, field, s.Admin.Do(http.MethodPost, mappings, draft(field, value)).Want(http.StatusUnprocessableEntity).JSON()["field"])
	}
	added := s.Admin.Do(http.MethodPost, mappings, draft("name", " qa ")).Want(http.StatusCreated).JSON()
	assert.Subset(t, added, kit.JSON{"kind": "group", "name": "qa", "role": "member", "project": s.project.Slug})
	s.Admin.Do(http.MethodPost, mappings, draft("name", "QA")).Want(http.StatusConflict)

	assert.Equal(t, "member", s.roleWith("qa"))
	added["people"] = 1.0
	for _, list := range []string{mappings, s.project.API + "/mappings"} {
		listed := s.Admin.Items(list)
		require.Len(t, listed, 1)
		assert.EqualValues(t, added, listed[0])
	}
	assert.Empty(t, s.Admin.Items(s.AddProject().API+"/mappings"))

	one := fmt.Sprint(mappings, "/", added["id"])
	s.Admin.Do(http.MethodDelete, one, nil).Want(http.StatusNoContent)
	assert.Equal(t, "", s.role("kim@example.com"))
	s.Admin.Do(http.MethodDelete, one, nil).Want(http.StatusNotFound)
}

func TestAScriptSwitchesPasswords(t *testing.T) {
	s := startSite(t)
	email := s.Admin.WithPassword().User.Email
	assert.Subset(t, s.Admin.Must(http.MethodGet, "/admin/sso", nil).JSON(),
		kit.JSON{"issuer": s.provider.URL, "redirect_uri": s.URL + "/login/sso/callback", "passwords": true, "unconnected": 1.0})
	s.Admin.Do(http.MethodPatch, "/admin/sso", kit.JSON{"passwords": false}).Want(http.StatusConflict)

	s.signIn(owner())
	s.Admin.Do(http.MethodPatch, "/admin/sso", kit.JSON{}).Want(http.StatusUnprocessableEntity)
	assert.Equal(t, false, s.Admin.Must(http.MethodPatch, "/admin/sso", kit.JSON{"passwords": false}).JSON()["passwords"])
	s.Visitor().SignIn(email, kit.Password).Want(http.StatusForbidden)

	s.provider.Away.Store(true)
	assert.Equal(t, true, s.Admin.Must(http.MethodPatch, "/admin/sso", kit.JSON{"passwords": true}).JSON()["passwords"])
	s.Visitor().SignIn(email, kit.Password).Want(http.StatusSeeOther)
}
