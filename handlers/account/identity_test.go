package account_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/internal/test/kit/openidtest"
	"flakeward/models"
	"flakeward/views/paths"
)

func kim(groups ...string) openidtest.Person {
	return openidtest.Verified("kim", "kim@example.com", groups...)
}

func addressOf(browser *kit.Browser) string {
	return browser.Get(paths.Account).Want(http.StatusOK).Text(".page-heading .subtitle")
}

func TestAFirstSignInNeedsAVerifiedAddressAndAReasonToBeHere(t *testing.T) {
	s := startSite(t)
	s.AddPerson("Kim", "kim@example.com")
	for why, claims := range map[string]openidtest.Claims{
		"has not verified kim@example.com": {"email": "kim@example.com", "email_verified": false},
		"the optional claim xms_edov":      {"email": "kim@example.com"},
		"sent no email address":            {"preferred_username": "kim@example.com", "email_verified": true},
		"\u212aim@example.com\", which is": {"email": "\u212aim@example.com", "email_verified": true},
		"not a plain email address":        {"email": "Lee <kim@example.com>", "email_verified": true},
		"lee@example.com has no account":   {"email": "lee@example.com", "email_verified": true},
	} {
		claims["sub"] = "1"
		assert.Contains(t, s.refusal(openidtest.Person{Token: claims}), why)
	}
	assert.Equal(t, "kim@example.com", addressOf(s.signIn(openidtest.Verified("1", "Kim@Example.COM"))))
}

func TestAnInvitationAdmitsOnlyItsAddress(t *testing.T) {
	s := startSite(t)
	browser := s.Visitor()
	link := browser.Get(paths.Invitation(s.invite("kim@example.com", "admin"))).Find("a:contains('single sign-on')").AttrOr("href", "")
	start := strings.TrimPrefix(link, s.URL)
	assert.Contains(t, browser.Get(s.callback(browser, start, owner())).Want(http.StatusForbidden).Body, "The invitation is for kim@example.com")

	assert.Equal(t, s.project.Page, browser.Get(s.callback(browser, start, kim())).Want(http.StatusSeeOther).Header.Get("Location"))
	assert.Equal(t, "admin", s.role("kim@example.com"))

	s.invite("lee@example.com", "viewer")
	s.signIn(openidtest.Verified("lee", "lee@example.com"))
	assert.Equal(t, "viewer", s.role("lee@example.com"), "a verified address needs no link")
	assert.Empty(t, s.Admin.Items(s.project.API+"/invitations"))
}

func TestTwoFirstSignInsAtOnceMakeOneAccount(t *testing.T) {
	s := startSite(t)
	s.invite("kim@example.com", "member")
	var signIns sync.WaitGroup
	browsers := []*kit.Browser{s.Visitor(), s.Visitor()}
	for _, browser := range browsers {
		back := s.callback(browser, paths.SingleSignOn, kim())
		signIns.Go(func() { browser.Get(back) })
	}
	signIns.Wait()
	assert.Equal(t, addressOf(browsers[0]), addressOf(browsers[1]))
	assert.Equal(t, "member", s.role("kim@example.com"))
}

func TestJoiningShutsOutWhoeverClaimedTheAddressFirst(t *testing.T) {
	s := startSite(t)
	accepted := s.Client("").Must(http.MethodPost, paths.Invitation(s.invite("kim@example.com", "member"))+"/accept", kit.JSON{"password": kit.Password})
	token, earlier := s.Client(kit.Decode[struct{ Token string }](accepted).Token), s.Visitor()
	earlier.SignIn("kim@example.com", kit.Password).Want(http.StatusSeeOther)
	reset, err := s.Resets.Link(t.Context(), "kim@example.com")
	require.NoError(t, err)

	page := s.signIn(kim()).Get(paths.Account).Want(http.StatusOK)
	assert.Contains(t, page.Text("#flash"), "Its password and personal tokens have ended")
	assert.Contains(t, page.Body, "This account has no password")
	assert.Equal(t, "member", s.role("kim@example.com"))
	assert.False(t, earlier.SignedIn())
	earlier.SignIn("kim@example.com", kit.Password).Want(http.StatusUnauthorized)
	earlier.SignIn("kim@example.com", "").Want(http.StatusUnauthorized)
	earlier.Get(strings.TrimPrefix(reset, s.URL)).Want(http.StatusNotFound)
	token.Do(http.MethodGet, "/projects", nil).Want(http.StatusUnauthorized)
}

func TestJoiningKeepsWhatIsKnownToBeThePersons(t *testing.T) {
	s := startSite(t)
	proven, present := s.AddPerson("Kim", "kim@example.com"), s.AddPerson("Lee", "lee@example.com")
	require.NoError(t, s.DB().Model(proven.User).Update("proven", true).Error)
	for person, browser := range map[*kit.Person]*kit.Browser{proven: s.Visitor(), present: present.Browser(), s.Admin: s.Visitor()} {
		email := person.WithPassword().User.Email
		s.signInWith(browser, openidtest.Verified(email, email))
		person.Must(http.MethodGet, "/projects", nil)
		s.Visitor().SignIn(email, kit.Password).Want(http.StatusSeeOther)
	}
}

func TestAnAccountWithoutAPasswordGetsOneByALink(t *testing.T) {
	s := startSite(t)
	s.invite("kim@example.com", "member")
	browser, form := s.signIn(kim()), url.Values{"password": {kit.Password}}
	assert.Contains(t, browser.Post(paths.AccountPassword, form).Want(http.StatusConflict).Body, "has no password")
	link, err := s.Resets.Link(t.Context(), "kim@example.com")
	require.NoError(t, err)
	browser.Post(strings.TrimPrefix(link, s.URL), form).Want(http.StatusSeeOther)
	s.Visitor().SignIn("kim@example.com", kit.Password).Want(http.StatusSeeOther)
}

func TestAnAccountFollowsItsSubjectAndNotItsAddress(t *testing.T) {
	s := startSite(t)
	person := s.AddPerson("Kim", "kim@example.com")
	s.signIn(kim())
	assert.Equal(t, "k@example.com", addressOf(s.signIn(openidtest.Verified("kim", "k@example.com"))))
	assert.Equal(t, "k@example.com", addressOf(s.signIn(openidtest.Verified("kim", "owner@example.com"))))
	unverified := openidtest.Person{Token: openidtest.Claims{"sub": "kim", "email": "boss@example.com", "email_verified": false}}
	s.mapping("group", "qa", models.Member)
	assert.Equal(t, "k@example.com", addressOf(s.signIn(unverified)))

	first, second := s.signIn(openidtest.Verified("kim", "k@example.com", "qa")), openidtest.Verified("KIM", "k@example.com")
	assert.Contains(t, s.refusal(second), "belongs to another user of the provider")
	assert.Equal(t, "member", s.role("k@example.com"))

	admin := s.Admin.Browser()
	admin.Post(paths.DisconnectPerson(s.Admin.User.ID), nil).Want(http.StatusConflict)
	admin.Post(paths.DisconnectPerson(person.User.ID), nil).Want(http.StatusSeeOther)
	assert.False(t, first.SignedIn())
	assert.Equal(t, "", s.role("k@example.com"))
	assert.Equal(t, "k@example.com", addressOf(s.signIn(second)))
}

func TestConnectingUnderAnotherAddressNamesBoth(t *testing.T) {
	s := startSite(t)
	browser := s.Admin.Browser()
	page := browser.Get(s.callback(browser, paths.SingleSignOn, kim())).Want(http.StatusForbidden)
	assert.Contains(t, page.Text("[data-form-error]"), "as kim@example.com, but your account here is owner@example.com")
	assert.Equal(t, "owner@example.com", addressOf(browser))
}

func TestDisconnectingEndsEveryWayIn(t *testing.T) {
	s := startSite(t)
	admin := s.Admin.Browser()
	connected, never := s.AddPerson("Kim", "kim@example.com").WithPassword(), s.AddPerson("Lee", "lee@example.com").WithPassword()
	s.signInWith(connected.Browser(), kim())
	for _, person := range []*kit.Person{connected, never} {
		id, email, browser := person.User.ID, person.User.Email, person.Browser()
		admin.Post(paths.Administrator(id), url.Values{"admin": {"true"}}).Want(http.StatusSeeOther)
		reset, err := s.Resets.Link(t.Context(), email)
		require.NoError(t, err)

		assert.Contains(t, admin.Get(paths.AdminPeople).Body, paths.DisconnectPerson(id))
		admin.Post(paths.DisconnectPerson(id), nil).Want(http.StatusSeeOther)
		assert.False(t, browser.SignedIn())
		person.Do(http.MethodGet, "/projects", nil).Want(http.StatusUnauthorized)
		s.Visitor().SignIn(email, kit.Password).Want(http.StatusUnauthorized)
		s.Visitor().Get(strings.TrimPrefix(reset, s.URL)).Want(http.StatusNotFound)
		s.signIn(openidtest.Verified("next "+email, email)).Get(paths.AdminPeople).Want(http.StatusForbidden)
	}
}

func TestTheServerKeepsAnAdministrator(t *testing.T) {
	s := startSite(t)
	other := s.AddPerson("Kim", "kim@example.com")
	browsers := map[*kit.Person]*kit.Browser{s.Admin: s.Admin.Browser(), other: other.Browser()}
	set := func(by, whom *kit.Person, admin bool) *kit.Response {
		return browsers[by].Post(paths.Administrator(whom.User.ID), url.Values{"admin": {fmt.Sprint(admin)}})
	}
	set(s.Admin, s.Admin, false).Want(http.StatusConflict)
	set(other, other, true).Want(http.StatusForbidden)

	left, gone := s.Admin, other
	for round := range 20 {
		set(left, gone, true).Want(http.StatusSeeOther)
		// They demote each other in one round, and themselves in the next.
		targets := []*kit.Person{other, s.Admin}
		var race sync.WaitGroup
		race.Go(func() { set(s.Admin, targets[round%2], false) })
		race.Go(func() { set(other, targets[1-round%2], false) })
		race.Wait()
		var admins []int64
		require.NoError(t, s.DB().Table("users").Where("admin").Pluck("id", &admins).Error)
		require.Len(t, admins, 1)
		if admins[0] != left.User.ID {
			left, gone = gone, left
		}
		browsers[gone].Get(paths.AdminPeople).Want(http.StatusForbidden)
	}
	assert.Equal(t, 1, browsers[left].Get(paths.With(paths.AdminPeople, "q", " KIM@ ")).Find("tbody tr").Length())
}
