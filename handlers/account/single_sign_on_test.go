package account_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/cmd/flakeward/app"
	"flakeward/internal/server/config"
	"flakeward/internal/test/kit"
	"flakeward/internal/test/kit/openidtest"
	"flakeward/models"
	"flakeward/views/paths"
)

// site is a server with a provider and a project.
type site struct {
	*kit.Server
	t        *testing.T
	provider *openidtest.Provider
	project  *kit.Project
}

func startSite(t *testing.T) site {
	t.Parallel()
	provider := openidtest.Start(t)
	s, _ := kit.StartWithMail(t, provider.Configure)
	return site{Server: s, t: t, provider: provider, project: s.AddProject()}
}

func owner() openidtest.Person { return openidtest.Verified("owner", "owner@example.com") }

// callback begins a sign-in at start, and returns the path to which the provider sends the browser back.
func (s site) callback(browser *kit.Browser, start string, who openidtest.Person) string {
	s.t.Helper()
	return s.provider.Approve(browser.Get(start).Want(http.StatusSeeOther).Header.Get("Location"), who).RequestURI()
}

func (s site) signInWith(browser *kit.Browser, who openidtest.Person) *kit.Browser {
	s.t.Helper()
	browser.Get(s.callback(browser, paths.SingleSignOn, who)).Want(http.StatusSeeOther)
	return browser
}

func (s site) signIn(who openidtest.Person) *kit.Browser {
	s.t.Helper()
	return s.signInWith(s.Visitor(), who)
}

// refusal returns what someone is told whose sign-in must fail.
func (s site) refusal(who openidtest.Person) string {
	s.t.Helper()
	browser := s.Visitor()
	page := browser.Get(s.callback(browser, paths.SingleSignOn, who))
	require.False(s.t, browser.SignedIn())
	return page.Text("[data-form-error]")
}

func (s site) invite(email, role string) string {
	s.t.Helper()
	return kit.Decode[struct{ Code string }](s.Admin.Must(http.MethodPost, s.project.API+"/invitations", kit.JSON{"email": email, "role": role})).Code
}

// role returns "" for someone outside the project.
func (s site) role(email string) any {
	s.t.Helper()
	for _, member := range s.Admin.Items(s.project.API + "/members") {
		if member["email"] == email {
			return member["role"]
		}
	}
	return ""
}

// replica returns another server on the same database and key.
func (s site) replica(oidc config.OIDC) *app.App {
	pool, err := models.Connect(s.DatabaseURL)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = pool.Close() })
	settings := s.Config
	settings.OIDC = oidc
	other, err := app.New(app.Options{
		Config: settings, Pool: pool, SecretKey: strings.Repeat("test key ", 4), Clock: s.Clock.Now, Log: s.Store.Log, Clients: fstest.MapFS{},
	})
	require.NoError(s.t, err)
	return other
}

func TestASignInWorksOnceInItsOwnBrowserAndInTime(t *testing.T) {
	s := startSite(t)
	browser, other := s.Visitor(), s.Visitor()
	first := s.callback(browser, paths.With(paths.SingleSignOn, "next", s.project.Page+"?a=1"), owner())
	second := s.callback(browser, paths.With(paths.SingleSignOn, "next", "//example.com"), owner())
	late := s.callback(browser, paths.With(paths.SingleSignOn, "next", paths.Inbox), owner())

	other.Get(first).Want(http.StatusBadRequest)
	other.Get(paths.SingleSignOn)
	other.Get(first).Want(http.StatusBadRequest)
	assert.False(t, other.SignedIn())

	assert.Equal(t, s.project.Page+"?a=1", browser.Get(first).Want(http.StatusSeeOther).Header.Get("Location"))
	assert.Equal(t, paths.Home, browser.Get(second).Want(http.StatusSeeOther).Header.Get("Location"))
	assert.Contains(t, browser.Get(first).Want(http.StatusBadRequest).Body, "has been used")

	browser.Get(paths.With(paths.SingleSignOn, "next", strings.Repeat("/a", 5000))).Want(http.StatusRequestEntityTooLarge)

	s.Clock.Advance(16 * time.Minute)
	page := browser.Get(late).Want(http.StatusBadRequest)
	assert.Contains(t, page.Body, "more than 15 minutes")
	assert.Equal(t, paths.StartSingleSignOn(s.URL, paths.Inbox), page.Find("a:contains('Try again')").AttrOr("href", ""))

	s.RunJobs()
	var left int64
	require.NoError(t, s.DB().Table("sign_in_attempts").Count(&left).Error)
	assert.Zero(t, left)
}

func TestAnotherReplicaFinishesASignIn(t *testing.T) {
	s := startSite(t)
	begun := httptest.NewRecorder()
	s.replica(s.Config.OIDC).ServeHTTP(begun, httptest.NewRequest(http.MethodGet, paths.SingleSignOn, nil))
	cookie, _, _ := strings.Cut(begun.Header().Get("Set-Cookie"), ";")
	browser := s.Visitor()
	browser.Get(s.provider.Approve(begun.Header().Get("Location"), owner()).RequestURI(), "Cookie", cookie).Want(http.StatusSeeOther)
	assert.True(t, browser.SignedIn())
}

func TestTheProvidersRefusalIsShownOnlyForARealSignIn(t *testing.T) {
	s := startSite(t)
	browser := s.Visitor()
	denied := paths.With(s.callback(browser, paths.SingleSignOn, owner()), "code", "", "error", "access_denied", "error_description", "<b>Not assigned</b>")
	assert.NotContains(t, s.Visitor().Get(denied).Body, "Not assigned")
	assert.Contains(t, browser.Get(denied).Want(http.StatusForbidden).Text("[data-form-error]"), "<b>Not assigned</b>")
}

func TestAllElseWorksWhileTheProviderIsAway(t *testing.T) {
	s := startSite(t)
	browser := s.Visitor()
	begun := s.callback(browser, paths.SingleSignOn, owner())
	s.provider.Away.Store(true)
	browser.Get(begun).Want(http.StatusServiceUnavailable)
	assert.Contains(t, browser.Get(paths.SingleSignOn).Want(http.StatusServiceUnavailable).Text("[data-form-error]"), "(502 Bad Gateway).")
	browser.SignIn(s.Admin.WithPassword().User.Email, kit.Password).Want(http.StatusSeeOther)
	s.project.Upload(kit.Passing(1))

	s.provider.Away.Store(false)
	assert.True(t, s.signIn(owner()).SignedIn())
}

func TestPasswordsOffShutsEveryDoorButTheCommands(t *testing.T) {
	s := startSite(t)
	admin, anyone := s.Admin.WithPassword().Browser(), s.Client("")
	kim := s.AddPerson("Kim", "kim@example.com").WithPassword()
	kimsBrowser, forKim, forNew := kim.Browser(), s.invite("kim@example.com", "member"), s.invite("new@example.com", "member")
	mailed, err := s.Resets.Link(t.Context(), "kim@example.com")
	require.NoError(t, err)
	require.NoError(t, s.DB().Exec("UPDATE password_resets SET mailed = true").Error)

	assert.Contains(t, admin.Post(paths.AdminPasswords, nil).Want(http.StatusConflict).Body, "Sign in through the provider yourself")
	s.signInWith(admin, owner()).Post(paths.AdminPasswords, nil).Want(http.StatusSeeOther)
	assert.False(t, kimsBrowser.SignedIn())

	form := url.Values{"email": {"kim@example.com"}, "name": {"Kim"}, "password": {kit.Password}}
	for _, path := range []string{paths.Login, paths.Invitation(forKim), paths.Invitation(forNew), paths.ForgotPassword, strings.TrimPrefix(mailed, s.URL)} {
		assert.Zero(t, s.Visitor().Get(path).Find("input[type=password], input[type=email]").Length(), path)
		assert.Contains(t, s.Visitor().Post(path, form).Want(http.StatusForbidden).Body, "Passwords are turned off", path)
	}
	anyone.Do(http.MethodPost, paths.Invitation(forNew)+"/accept", kit.JSON{"password": kit.Password}).Want(http.StatusForbidden)
	anyone.Do(http.MethodPost, paths.ForgotPassword, kit.JSON{"email": "kim@example.com"}).Want(http.StatusForbidden)
	anyone.Do(http.MethodPost, strings.TrimPrefix(mailed, s.URL), kit.JSON{"password": kit.Password}).Want(http.StatusForbidden)
	kim.Do(http.MethodPost, "/account/password", kit.JSON{"current_password": kit.Password, "password": kit.Password}).Want(http.StatusForbidden)
	kim.Must(http.MethodGet, "/projects", nil)

	for _, oidc := range []config.OIDC{{}, {Issuer: s.provider.URL + "/another"}} {
		assert.NoError(t, s.replica(oidc).Accounts.RequirePasswords(t.Context()), "passwords are off only for the provider that was tried")
	}

	s.provider.Away.Store(true)
	link, err := s.Resets.Link(t.Context(), "owner@example.com")
	require.NoError(t, err)
	back := s.Visitor()
	back.Post(strings.TrimPrefix(link, s.URL), form).Want(http.StatusSeeOther)
	back.Post(paths.AdminPasswords, url.Values{"on": {"true"}}).Want(http.StatusSeeOther)
	s.Visitor().SignIn("kim@example.com", kit.Password).Want(http.StatusSeeOther)
}
