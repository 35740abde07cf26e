package project_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/models/project"
)

func TestRepositoriesAsPeoplePasteThem(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		" acme/shop ", "acme/shop.git", "github.com/acme/shop", "https://github.com/acme/shop/", "https://user:secret@git.example.com/acme/shop.git",
		"git@github.com:acme/shop.git", "ssh://git@git.example.com:2222/acme/shop.git", "https://github.com/acme/shop/tree/main/e2e",
		"https://github.com/acme/shop?tab=readme#top", "https://gitlab.com/acme/shop/-/pipelines",
	} {
		repository, err := project.ParseRepository(text)
		require.NoError(t, err, text)
		assert.Equal(t, "acme/shop", repository, text)
	}
	for _, text := range []string{"acme/web/actions", "https://gitlab.com/acme/web/actions/", "https://git.example.com/acme/web/actions/-/issues"} {
		repository, err := project.ParseRepository(text)
		require.NoError(t, err, text)
		assert.Equal(t, "acme/web/actions", repository, text)
	}
	for _, text := range []string{"shop", "acme/", "acme/../admin", "acme/my shop", "https://github.com/acme"} {
		_, err := project.ParseRepository(text)
		assert.Error(t, err, text)
	}
}

func TestCreatingAndFindingProjects(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	s.AddProject()
	created := s.Admin.Do("POST", "/projects", kit.JSON{"slug": "Shop"}).Want(http.StatusCreated).JSON()
	assert.Subset(t, created, kit.JSON{"slug": "shop", "role": "owner", "quarantine_limit_percent": 2.0, "default_duration_days": 14.0, "quarantine_limit": 1.0})
	s.Admin.Do("POST", "/projects", kit.JSON{"slug": "shop"}).Want(http.StatusConflict)
	for _, slug := range []string{"", "-", "my shop", "a/b", strings.Repeat("a", 64)} {
		s.Admin.Do("POST", "/projects", kit.JSON{"slug": slug}).Want(http.StatusUnprocessableEntity)
	}

	s.Admin.Must("PATCH", "/projects/shop", kit.JSON{"repository": "git@github.com:Acme/Shop.git"})
	found := s.Admin.Items("/projects?repository=acme/SHOP")
	require.Len(t, found, 1)
	assert.Equal(t, "shop", found[0]["slug"])
}

func TestAnyNameGetsAFreeSlugThatIsShownBeforehand(t *testing.T) {
	t.Parallel()
	browser := kit.Start(t).Admin.Browser()
	for _, c := range []struct{ name, slug string }{
		{"Web Shop (2)", "web-shop-2"}, {"Web shop", "web-shop"}, {"web shop!", "web-shop-3"}, {"Zahlungsübersicht", "zahlungsubersicht"},
		{"Straße", "strasse"}, {"決済", "jue-ji"}, {"🙂", "project"}, {strings.Repeat("a", 70), strings.Repeat("a", 59)},
	} {
		form := url.Values{"name": {c.name}}
		assert.Equal(t, "/p/"+c.slug, browser.Get("/projects/new?"+form.Encode()).Text("#slug-preview code"))
		assert.Equal(t, "/p/"+c.slug, browser.Post("/projects/new", form).Header.Get("Location"))
	}
}

func TestSettingsKeepToTheirRanges(t *testing.T) {
	t.Parallel()
	p := kit.Start(t).AddProject()
	for field, values := range map[string]struct{ good, bad []any }{
		"quarantine_limit_percent": {[]any{0.5, 50}, []any{0.49, 50.1}},
		"default_duration_days":    {[]any{7, 30}, []any{0, 60}},
		"max_duration_days":        {[]any{7, 90}, []any{0, 45, 91}},
		"release_after_passes":     {[]any{3, 50}, []any{2, 51}},
		"default_retries":          {[]any{5, 0}, []any{-1, 6}},
		"run_timeout_minutes":      {[]any{1, 10080}, []any{0, 10081}},
		"default_branch":           {[]any{"release/2", ""}, []any{"release/*", "a b"}},
	} {
		for _, value := range values.good {
			p.Owner.Must("PATCH", p.API, kit.JSON{field: value})
			assert.EqualValues(t, value, p.Owner.Must("GET", p.API, nil).JSON()[field], field)
		}
		for _, value := range values.bad {
			refusal := p.Owner.Do("PATCH", p.API, kit.JSON{field: value, "auto_quarantine": true}).Want(http.StatusUnprocessableEntity)
			assert.Equal(t, field, refusal.JSON()["field"])
		}
	}
	assert.Equal(t, false, p.Owner.Must("GET", p.API, nil).JSON()["auto_quarantine"], "a refused request changes nothing")
}

func TestTheSettingsFormKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	p := kit.Start(t).AddProject()
	browser := p.Owner.Browser()
	form := url.Values{"name": {"<b>Shop</b>"}, "repository": {"shop"}, "required_jobs": {"e2e (a, b)\r\n\r\n unit \r\nunit"}, "run_timeout_minutes": {"30"}}
	refused := browser.Post(p.Page+"/settings", form).Want(http.StatusUnprocessableEntity)
	assert.Equal(t, "shop", refused.Find("[aria-invalid]").AttrOr("value", ""))
	assert.Equal(t, "<b>Shop</b>", refused.Find("#field-name").AttrOr("value", ""))

	form.Set("repository", "acme/shop")
	browser.Post(p.Page+"/settings", form).Want(http.StatusSeeOther)
	assert.Equal(t, []any{"e2e (a, b)", "unit"}, p.Owner.Must("GET", p.API, nil).JSON()["required_jobs"])
}

func TestTheRulesLinkServesRulesWhileItIsOn(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	p := s.AddProject()
	p.Upload(kit.Outcomes{"a": "F"})
	p.Owner.Must("POST", p.API+"/quarantines", kit.JSON{"test": "a", "reason": "a private note"})
	turnOn := func() string {
		return strings.TrimPrefix(p.Owner.Must("PATCH", p.API, kit.JSON{"rules_link": true}).JSON()["rules_url"].(string), s.URL)
	}
	link := turnOn()
	assert.Equal(t, link, turnOn())
	rules := s.Visitor().Get(link).Want(http.StatusOK)
	assert.Len(t, rules.JSON()["rules"], 1)
	assert.NotContains(t, rules.Body, "a private note")

	assert.Nil(t, p.Owner.Must("PATCH", p.API, kit.JSON{"rules_link": false}).JSON()["rules_url"])
	assert.NotEqual(t, link, turnOn())
	s.Visitor().Get(link).Want(http.StatusNotFound)
}

func TestDeletionLeavesNothingOfTheProject(t *testing.T) {
	t.Parallel()
	s := kit.Start(t)
	fill := func() *kit.Project {
		p := s.AddProject()
		p.Upload(kit.Outcomes{"a|firefox": "F", "b": "FP"})
		p.Owner.Must("POST", p.API+"/quarantines", kit.JSON{"test": "a"})
		p.Owner.Must("POST", p.API+"/invitations", kit.JSON{"email": "new@example.com", "role": "member"})
		p.Upload(kit.Outcomes{"a|firefox": "F", "b": "P"})
		return p
	}
	rowsByTable := func() map[string]int64 {
		var tables []string
		require.NoError(t, s.DB().Raw("SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT LIKE 'river%'").Scan(&tables).Error)
		rows := map[string]int64{}
		for _, table := range tables {
			var count int64
			require.NoError(t, s.DB().Table(table).Count(&count).Error)
			rows[table] = count
		}
		return rows
	}
	fill()
	browser := s.Admin.Browser()
	before, doomed := rowsByTable(), fill()

	browser.Post(doomed.Page+"/settings/delete", url.Values{"confirm": {"yes"}}).Want(http.StatusUnprocessableEntity)
	browser.Post(doomed.Page+"/settings/delete", url.Values{"confirm": {doomed.Slug}}).Want(http.StatusSeeOther)
	assert.Equal(t, before, rowsByTable())
	doomed.CI.Do("GET", "/projects/-/rules", nil).Want(http.StatusUnauthorized)
}
