package integration_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/internal/test/kit/githubtest"
	"flakeward/internal/test/kit/gitlabtest"
	"flakeward/internal/test/kit/integrationtest"
	"flakeward/models"
)

// Saving calls no service, so these addresses are never contacted.
func TestGitLabAddressesAreReadAsPeoplePasteThem(t *testing.T) {
	t.Parallel()
	p := integrationtest.Start(t)
	const com, own, rooted, shop = "https://gitlab.com", "https://code.example", "http://example.test:8929/gitlab", "acme/web/shop"
	save := func(site, project, secret string) *kit.Response {
		return p.Owner.Do(http.MethodPut, p.API+"/integrations/gitlab", object{"url": site, "repository": project, "secret": secret})
	}
	for _, c := range [][4]string{
		{"", " /acme/web/shop/ ", com, shop},
		{"GitLab.com/acme", "gitlab.com/acme/web/shop.git", com, shop},
		{com, "https://gitlab.com/acme/web/shop/-/merge_requests/7?tab=1#note_2", com, shop},
		{com, "ssh://git@altssh.gitlab.com:443/acme/web/shop.git", com, shop},
		{com, "my.group/web/settings", com, "my.group/web/settings"},
		{com, "278964", com, "278964"},
		{com, "https://oauth2:secret@code.example/acme/web/shop.git/", own, shop},
		{com, "git@code.example:acme/web/shop.git", own, shop},
		{com, "gitlab.example/acme/web/shop", "https://gitlab.example", shop},
		{"code.example/api/v4/", "code.example/acme/web/shop", own, shop},
		{own + "/dashboard/projects", "ssh://git@ssh.example:2222/acme/web/shop.git", own, shop},
		{own + "/acme/web/shop/-/tree/main", shop, own, shop},
		{own, "acme/dashboard/shop", own, "acme/dashboard/shop"},
		{rooted + "/", rooted + "/acme/web/shop/", rooted, shop},
		{rooted + "/users/sign_in", "gitlab/shop", rooted, "gitlab/shop"},
		{rooted + "/acme/web/shop", shop, rooted, shop},
		{own + "/acme/web/shop", own + "/acme/web/shop", own, shop},
	} {
		assert.Subset(t, save(c[0], c[1], "t").Want(http.StatusOK).JSON()["settings"], object{"url": c[2], "repository": c[3]}, c)
	}
	for _, c := range [][4]string{
		{com, "shop", "t", "repository"},
		{com, "acme/../admin", "t", "repository"},
		{com, "https://gitlab.com/acme", "t", "repository"},
		{own, "https://other.example/acme/shop", "t", "repository"},
		{"ftp://code.example", shop, "t", "url"},
		{com, shop, "gldt-deploy", "secret"},
		{com, "https://other.example/acme/shop", "", "secret"},
	} {
		assert.Equal(t, c[3], save(c[0], c[1], c[2]).Want(http.StatusUnprocessableEntity).JSON()["field"], c)
	}
}

func TestGitLabTestSaysWhatIsWrong(t *testing.T) {
	g := startGitLab(t)
	for _, c := range [][4]string{
		{g.fake.Site(), gitlabtest.Project, gitlabtest.Token, "GitLab accepted"},
		{g.fake.Site(), "42", gitlabtest.Token, "GitLab accepted"},
		{g.fake.Site(), gitlabtest.Project, gitlabtest.ExpiredToken, "Token is expired"},
		{g.fake.Site(), gitlabtest.Project, "glpat-unknown", "wrong, expired or revoked"},
		{g.fake.Site(), gitlabtest.Project, gitlabtest.ReadOnlyToken, "lacks a scope"},
		{g.fake.Site(), gitlabtest.Project, gitlabtest.GitToken, "lacks a scope"},
		{g.fake.Site(), "acme/typo", gitlabtest.Token, "has no project acme/typo"},
		{g.fake.URL, gitlabtest.Project, gitlabtest.Token, "the site's address is whole"},
	} {
		g.Set(models.GitLab, object{"url": c[0], "repository": c[1], "secret": c[2]})
		assert.Contains(t, g.Owner.Must(http.MethodPost, g.API+"/integrations/gitlab/test", nil).JSON()["message"], c[3])
	}

	guarded := kit.Start(t).AddProject()
	guarded.Owner.Must(http.MethodPut, guarded.API+"/integrations/gitlab", object{"url": g.fake.Site(), "repository": gitlabtest.Project, "secret": gitlabtest.Token})
	assert.Contains(t, guarded.Owner.Must(http.MethodPost, guarded.API+"/integrations/gitlab/test", nil).JSON()["message"], "FLAKEWARD_ALLOW_PRIVATE_HOSTS")
}

func TestGitLabCommentIsFoundAgainAndOnlyOurOwnIsEdited(t *testing.T) {
	g := startGitLab(t)
	const colleague = 6
	g.fake.AddPipeline(branchPipeline("success"))
	g.announce(onPull, kit.InJob("e2e"))
	assert.Empty(t, g.fake.Notes(gitlabtest.Bot), "there is no news yet")
	g.report("P", onPull)
	copied := g.fake.Notes(gitlabtest.Bot)[0].Body

	g.fake.DeleteNotes()
	for range 230 {
		g.fake.AddNote(gitlabtest.Note{Request: 7, Author: colleague, Body: copied})
	}
	g.report("P", onPull, kit.InJob("unit"))
	g.fake.Rename("acme/store")
	assert.Equal(t, []string{"failed"}, g.report("F", kit.OnCommit(commit), kit.OnBranch("feature"), kit.InJob("lint")))

	require.Len(t, g.fake.Notes(gitlabtest.Bot), 1)
	assert.Contains(t, g.fake.Notes(gitlabtest.Bot)[0].Body, "gate failed")
	assert.Equal(t, copied, g.fake.Notes(colleague)[0].Body)
}

func TestGitLabShowsOnlyWhatIsTurnedOn(t *testing.T) {
	g := startGitLab(t)
	g.fake.AddPipeline(branchPipeline("success"))
	g.Set(models.GitLab, object{"check": false})
	assert.Equal(t, []string{"success"}, g.report("F", onPull))
	assert.Len(t, g.fake.Notes(gitlabtest.Bot), 1)

	g.fake.DeleteNotes()
	g.Set(models.GitLab, object{"check": true, "comment": false})
	assert.Equal(t, []string{"failed"}, g.report("F", onPull))
	assert.Empty(t, g.fake.Notes(gitlabtest.Bot))
}

func TestProjectWithBothHostsTellsEach(t *testing.T) {
	g := startGitLab(t)
	github := g.GitHub()
	github.SetPull(3, commit, "")
	g.fake.AddPipeline(branchPipeline("success"))

	assert.Equal(t, []string{"failed"}, g.report("F", onPull))

	assert.Equal(t, "failure", last(github.Statuses()).State)
	assert.Equal(t, last(github.Comments()).Body, last(g.fake.Notes(gitlabtest.Bot)).Body)
	for _, connected := range g.Owner.Items(g.API + "/integrations") {
		assert.Empty(t, connected["last_error"], "number 7 is GitLab's")
	}
}

func TestVerifiedFixCountsOnceItsMergeRequestIsMerged(t *testing.T) {
	g := startGitLab(t)
	g.fake.AddPipeline(branchPipeline("success"))
	g.Upload(outcomes{"a": "F"})
	q := g.Project.Project.Quarantine("a")
	g.report("P", onPull)
	g.Owner.Must(http.MethodPost, g.QuarantineAPI(q)+"/verifications",
		object{"key": "1", "branch": "feature", "commit": commit, "pull_request": 7, "repetitions": []string{"passed", "passed"}})
	require.NoError(t, g.Deliver())
	assert.Regexp(t, "Verified on this commit.*\n- .*a.*2 passed", last(g.fake.Notes(gitlabtest.Bot)).Body)

	passesAfter := func(into string, merged time.Time, commits ...string) int {
		g.fake.SetMergeRequest(gitlabtest.MergeRequest{Number: 7, Into: into, MergedAt: merged, Commits: commits})
		g.Server.RunJobs()
		return g.Reread(q).PassesInARow
	}
	merged := g.Server.Clock.Advance(time.Hour)
	assert.Zero(t, passesAfter("main", time.Time{}, commit), "it is open")
	assert.Zero(t, passesAfter("release", merged, commit), "it went into another branch")
	assert.Zero(t, passesAfter("main", merged, commit, newer), "a later push followed the commit")
	assert.Equal(t, 2, passesAfter("main", merged, commit))
}

func TestGitLabIssueIsFollowedThroughMovesAndRenames(t *testing.T) {
	p := start(t)
	fake := p.GitLab()
	fake.SetIssues(gitlabtest.Issue{Title: "Flaky cart"})
	assert.Equal(t, "#1", p.link(fake.Site() + "/" + gitlabtest.Project + "/-/work_items/1#note_3").Want(http.StatusOK).JSON()["key"])
	ticketAfter := func(issues ...gitlabtest.Issue) jsonObject {
		fake.SetIssues(issues...)
		require.Empty(t, p.releasedAfterPoll())
		return p.Owner.Must(http.MethodGet, p.ticket, nil).JSON()
	}

	fake.Rename("acme/store")
	assert.Subset(t, ticketAfter(gitlabtest.Issue{}), jsonObject{"url": fake.Site() + "/acme/store/-/issues/1", "error": ""})
	assert.Contains(t, ticketAfter(gitlabtest.Issue{MovedTo: 2}, gitlabtest.Issue{Hidden: true})["error"], "moved to where the token cannot see it")
	assert.Subset(t, ticketAfter(gitlabtest.Issue{MovedTo: 2}, gitlabtest.Issue{MovedTo: 3}, gitlabtest.Issue{Elsewhere: true}),
		jsonObject{"key": gitlabtest.OtherProject + "#3", "state": "open", "error": ""})

	fake.SetIssues(gitlabtest.Issue{}, gitlabtest.Issue{}, gitlabtest.Issue{Elsewhere: true, Closed: true})
	assert.Len(t, p.releasedAfterPoll(), 1)
}

func TestIssueNumberMustBelongToOneHost(t *testing.T) {
	p := start(t)
	github, gitlab := p.GitHub(), p.GitLab()
	github.SetIssues(githubtest.Issue{}, githubtest.Issue{IsPullRequest: true})
	gitlab.SetIssues(gitlabtest.Issue{}, gitlabtest.Issue{})

	assert.Contains(t, p.link("#1").Want(http.StatusUnprocessableEntity).JSON()["detail"], "Both GitHub and GitLab")
	assert.Contains(t, p.link("#2").Want(http.StatusOK).JSON()["url"], gitlab.Site())
	for _, address := range []string{github.URL + "/acme/shop/issues/1", gitlab.Site() + "/acme/web/shop/-/issues/1"} {
		assert.Equal(t, address, p.link(address).Want(http.StatusOK).JSON()["url"])
	}
	assert.Contains(t, p.link("https://other.example/acme/web/shop/-/issues/1").Want(http.StatusUnprocessableEntity).JSON()["detail"], "not the connected site")
}
