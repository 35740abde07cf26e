package account_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/internal/test/kit/openidtest"
	"flakeward/models"
	"flakeward/views/paths"
)

func (s site) postMapping(kind, name string, role models.Role) *kit.Response {
	s.t.Helper()
	return s.Admin.Browser().Post(paths.AdminMappings, url.Values{"kind": {kind}, "name": {name}, "role": {string(role)}, "project": {s.project.Slug}})
}

func (s site) mapping(kind, name string, role models.Role) (id int64) {
	s.t.Helper()
	s.postMapping(kind, name, role).Want(http.StatusSeeOther)
	require.NoError(s.t, s.DB().Raw("SELECT max(id) FROM role_mappings").Scan(&id).Error)
	return id
}

// roleWith signs Kim in with those groups.
func (s site) roleWith(groups ...string) any {
	s.t.Helper()
	s.signIn(kim(groups...))
	return s.role("kim@example.com")
}

func TestMappedRolesFollowGroups(t *testing.T) {
	s := startSite(t)
	s.mapping("group", " QA ", models.Member)
	s.mapping("group", "leads", models.Admin)
	assert.Contains(t, s.refusal(kim("qa-friends")), "has no account here")
	assert.Equal(t, "member", s.roleWith("/qa"))
	assert.Contains(t, s.Admin.Browser().Get(paths.Members(s.project.Slug)).Text("tr:contains('kim@example.com')"), "Single sign-on")

	lead := s.signIn(kim("qa", "leads"))
	assert.Equal(t, "admin", s.role("kim@example.com"))
	lead.Post(paths.Invitations(s.project.Slug), url.Values{"email": {"spare@example.com"}, "role": {"admin"}})
	require.Len(t, s.Admin.Items(s.project.API+"/invitations"), 1)
	assert.Equal(t, "member", s.roleWith("qa"))
	assert.Empty(t, s.Admin.Items(s.project.API+"/invitations"), "a lost role cannot be had back through one's own invitation")

	s.project.Upload(kit.Passing(4))
	quarantine := s.project.Quarantine(s.Admin.Items(s.project.API + "/tests")[0]["name"].(string), kit.JSON{"assignee": "kim@example.com"})
	assert.Equal(t, "", s.roleWith())
	lead.Get(s.project.Page).Want(http.StatusNotFound)
	var held models.Quarantine
	require.NoError(t, s.DB().Take(&held, quarantine.ID).Error)
	assert.Equal(t, &s.Admin.User.ID, held.AssigneeID)

	var summaries []any
	for _, event := range s.Admin.Items(s.project.API + "/events?action=member&actor=automation") {
		summaries = append(summaries, event["summary"])
	}
	assert.Equal(t, []any{
		"Removed kim (kim@example.com)", "Changed the role of kim from admin to member",
		"Changed the role of kim from member to admin", "Added kim (kim@example.com) as member",
	}, summaries)
}

func TestMappingsNeverTakeWhatAPersonGave(t *testing.T) {
	s := startSite(t)
	s.mapping("group", "qa", models.Member)
	s.mapping("group", "leads", models.Admin)
	person := s.AddPerson("Kim", "kim@example.com")
	s.signInWith(person.Browser(), kim())
	s.project.Join(person, models.Viewer)
	member := fmt.Sprint(s.project.API, "/members/", person.User.ID)

	assert.Equal(t, "admin", s.roleWith("leads"))
	s.Admin.Do(http.MethodPatch, member, kit.JSON{"role": "member"}).Want(http.StatusConflict)
	s.Admin.Do(http.MethodPatch, member, kit.JSON{"role": "viewer"}).Want(http.StatusConflict)
	person.Must(http.MethodPatch, member, kit.JSON{"role": "admin"})
	assert.Equal(t, "viewer", s.roleWith(), "nobody makes their own mapped role last")

	assert.Equal(t, "member", s.roleWith("qa"))
	assert.Equal(t, "member", s.Admin.Must(http.MethodPatch, member, kit.JSON{"role": "member"}).JSON()["mapped_role"])
	assert.Equal(t, "member", s.roleWith())

	s.Admin.Must(http.MethodPatch, member, kit.JSON{"role": "owner"})
	assert.Equal(t, "owner", s.roleWith("leads"))
	assert.Equal(t, "owner", s.roleWith())

	assert.Equal(t, "owner", s.roleWith("qa"))
	s.Admin.Must(http.MethodDelete, member, nil)
	assert.Equal(t, "member", s.roleWith("qa"), "a mapping brings back only its own role")
}

func TestDeletingAMappingTakesItsAccessAtOnce(t *testing.T) {
	s := startSite(t)
	domain, leads := s.mapping("domain", " @Example.COM", models.Viewer), s.mapping("group", "leads", models.Admin)
	s.signIn(owner())
	assert.Equal(t, "admin", s.roleWith("leads"))
	for _, email := range []string{"a@notexample.com", "a@sub.example.com", "a@example.com.test"} {
		assert.Contains(t, s.refusal(openidtest.Verified(email, email)), "has no account here")
	}

	admin := s.Admin.Browser()
	admin.Post(paths.DeleteMapping(leads), nil).Want(http.StatusSeeOther)
	assert.Equal(t, "viewer", s.role("kim@example.com"))
	admin.Post(paths.DeleteMapping(domain), nil).Want(http.StatusSeeOther)
	assert.Equal(t, "", s.role("kim@example.com"))
	assert.Equal(t, "owner", s.role("owner@example.com"))

	s.mapping("domain", "example.com", models.Viewer)
	assert.Equal(t, "viewer", s.roleWith())
	s.signIn(openidtest.Person{Token: openidtest.Claims{"sub": "kim", "email": "kim@example.com", "email_verified": false}})
	assert.Equal(t, "", s.role("kim@example.com"), "a domain counts only while the address is verified")

	assert.Equal(t, "viewer", s.roleWith())
	require.NoError(t, s.Projects.Delete(t.Context(), s.project.Access(s.Admin)))
	assert.Contains(t, admin.Get(paths.AdminSingleSignOn).Body, "No mappings yet")
}

func TestReplacingAMappingRemovesAndRaisesNobody(t *testing.T) {
	s := startSite(t)
	remove := func(id int64) { s.Admin.Browser().Post(paths.DeleteMapping(id), nil).Want(http.StatusSeeOther) }
	domain := s.mapping("domain", "example.com", models.Member)
	s.signIn(kim("qa"))
	s.signIn(openidtest.Verified("lee", "lee@example.com"))

	group := s.mapping("group", "qa", models.Admin)
	remove(domain)
	assert.Equal(t, "member", s.role("kim@example.com"), "only a sign-in shows that she is still in the group")
	assert.Equal(t, "", s.role("lee@example.com"))
	assert.Equal(t, "admin", s.roleWith("qa"))

	domain = s.mapping("domain", "example.com", models.Viewer)
	remove(group)
	assert.Equal(t, "viewer", s.role("kim@example.com"))

	group = s.mapping("group", "qa", models.Member)
	remove(domain)
	s.signIn(openidtest.Person{Token: openidtest.Claims{"sub": "kim", "email": "kim@example.com", "email_verified": false, "groups": []string{"qa"}}})
	s.mapping("domain", "example.com", models.Viewer)
	remove(group)
	assert.Equal(t, "", s.role("kim@example.com"), "her address was not verified at her last sign-in")
}

func TestLosingAMappedRoleNamesTheCITokensThatStay(t *testing.T) {
	s := startSite(t)
	s.mapping("group", "leads", models.Admin)
	s.signIn(kim("leads")).Post(s.project.Page+"/settings/tokens", url.Values{"name": {"Nightly"}}).Want(http.StatusOK)
	assert.Equal(t, "", s.roleWith())
	assert.Contains(t, s.Admin.Items(s.project.API + "/events?action=member")[0]["reason"], "still work: “Nightly”.")
}

func TestLeavingSaysHowOneComesBack(t *testing.T) {
	s := startSite(t)
	s.mapping("group", "qa", models.Member)
	leave := paths.LeaveProject(s.project.Slug)
	assert.Contains(t, s.signIn(kim("qa")).Get(leave).Body, "will add you again")
	assert.Contains(t, s.project.AddMember(models.Viewer).Browser().Get(leave).Body, "need a new invitation")
}

func TestUnknownGroupsChangeNoRole(t *testing.T) {
	s := startSite(t)
	unknown := kim()
	unknown.UserInfoDown, unknown.Token["groups"] = true, nil
	s.mapping("domain", "example.com", models.Viewer)
	s.signIn(unknown)

	s.mapping("group", "qa", models.Member)
	assert.Equal(t, "member", s.roleWith("qa"))
	assert.Contains(t, s.refusal(unknown), "Your roles depend on your groups")
	assert.Equal(t, "member", s.role("kim@example.com"))
}

func TestAWrongMappingIsExplainedAndKept(t *testing.T) {
	s := startSite(t)
	s.mapping("group", "qa", models.Member)
	assert.Contains(t, s.postMapping("group", "QA", models.Member).Want(http.StatusConflict).Body, "exists already")
	assert.Contains(t, s.postMapping("group", "qa", models.Owner).Want(http.StatusUnprocessableEntity).Text(".field-error"), "Owners are made by hand")
	for _, name := range []string{"kim@example.com", "*.example.com", "a.com, b.com", "https://example.com", "com"} {
		page := s.postMapping("domain", name, models.Member).Want(http.StatusUnprocessableEntity)
		assert.Contains(t, page.Text(".field-error"), "Enter one domain")
		assert.Equal(t, name, page.Find("[name=name]").AttrOr("value", ""))
	}
}
