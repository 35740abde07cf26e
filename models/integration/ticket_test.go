package integration_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit"
	"flakeward/internal/test/kit/githubtest"
	"flakeward/internal/test/kit/gitlabtest"
	"flakeward/internal/test/kit/integrationtest"
	"flakeward/internal/test/kit/jiratest"
	"flakeward/internal/test/kit/lineartest"
	"flakeward/internal/test/kit/servicetest"
	"flakeward/models"
)

type jsonObject = kit.JSON

// project has one quarantine.
type project struct {
	*integrationtest.Project
	ticket string
}

func start(t *testing.T) project {
	t.Parallel()
	p := integrationtest.Start(t)
	p.Upload(kit.Outcomes{"a": "F", "b": "P", "c": "P", "d": "P"}, integrationtest.Tricky)
	return project{p, p.Quarantine(servicetest.TrickyName) + "/ticket"}
}

func (p project) link(reference string) *kit.Response {
	return p.Owner.Do(http.MethodPut, p.ticket, jsonObject{"reference": reference})
}

func (p project) releasedAfterPoll() []jsonObject {
	p.Server.RunJobs()
	return p.Owner.Items(p.API + "/quarantines?state=released")
}

// tracker is a connected fake. finish marks its first ticket done.
type tracker struct {
	*servicetest.Server
	secret, lookupPath string
	description        func() string
	finish             func()
}

var trackers = map[models.IntegrationKind]func(project) tracker{
	models.Jira: func(p project) tracker {
		fake := p.Jira()
		return tracker{fake.Server, jiratest.Token, "/rest/api/3/issue/10001", func() string { return fake.Issues()[0].Description },
			func() { fake.SetIssues(jiratest.Issue{Key: "MOVED-9", Category: "done"}) }}
	},
	models.Linear: func(p project) tracker {
		fake := p.Linear()
		return tracker{fake.Server, lineartest.APIKey, "/graphql", func() string { return fake.Issues()[0].Description },
			func() { fake.SetIssues(lineartest.Issue{Identifier: "MOVED-9", State: "completed"}) }}
	},
	models.GitHub: func(p project) tracker {
		fake := p.GitHub()
		return tracker{fake.Server, githubtest.Token, githubtest.RepoPath + "/issues/1", func() string { return fake.Issues()[0].Body },
			func() { fake.SetIssues(githubtest.Issue{ClosedAs: "completed"}) }}
	},
	models.GitLab: func(p project) tracker {
		fake := p.GitLab()
		return tracker{fake.Server, gitlabtest.Token, gitlabtest.ProjectPath + "/issues/1", func() string { return fake.Issues()[0].Description },
			func() { fake.SetIssues(gitlabtest.Issue{Closed: true}) }}
	},
}

func TestOnlyATicketSeenToBeDoneReleases(t *testing.T) {
	t.Parallel()
	for kind, connect := range trackers {
		t.Run(string(kind), func(t *testing.T) {
			p := start(t)
			fake := connect(p)
			p.Owner.Do(http.MethodPost, p.ticket, jsonObject{"tracker": kind}).Want(http.StatusCreated)
			assert.Contains(t, fake.description(), kit.Failure)
			assert.NotContains(t, fake.description(), p.Owner.User.Name)
			assert.Empty(t, p.releasedAfterPoll(), "it is open")
			fake.finish()

			for _, fault := range []servicetest.Fault{servicetest.Down, servicetest.RateLimited} {
				fake.Set(fault)
				assert.Empty(t, p.releasedAfterPoll())
				assert.NotEmpty(t, p.Owner.Must(http.MethodGet, p.ticket, nil).JSON()["error"])
			}
			fake.Set(servicetest.Healthy)
			p.Set(kind, jsonObject{"secret": "revoked"})
			assert.Empty(t, p.releasedAfterPoll(), "bad credentials")
			p.Set(kind, jsonObject{"secret": fake.secret})

			stalled := fake.StallNext(fake.lookupPath)
			ctx, stopServer := context.WithCancel(t.Context())
			go func() { <-stalled; stopServer() }()
			require.ErrorIs(t, p.Server.Tickets.Poll(ctx), context.Canceled)

			released := p.releasedAfterPoll()
			require.Len(t, released, 1)
			assert.Equal(t, "ticket_closed", released[0]["release_reason"])
		})
	}
}

func TestTicketClosedWithoutAFixOnlyTellsTheAssigneeOnce(t *testing.T) {
	p := start(t)
	jira := p.Jira()
	jira.SetIssues(jiratest.Issue{Key: "QA-1", Category: "new"})
	p.link(" qa-1 ").Want(http.StatusOK)

	jira.SetIssues(jiratest.Issue{Key: "QA-1", Category: "done", Resolution: "Won't Do"})
	assert.Empty(t, p.releasedAfterPoll())
	assert.Empty(t, p.releasedAfterPoll())

	assert.Equal(t, "dropped", p.Owner.Must(http.MethodGet, p.ticket, nil).JSON()["state"])
	assert.Equal(t, 1, strings.Count(p.Owner.Browser().Get("/inbox").Body, "QA-1 was closed without a fix"))
}

func TestSameIDOnAnotherSiteDoesNotRelease(t *testing.T) {
	p := start(t)
	p.Jira().SetIssues(jiratest.Issue{Key: "QA-1", Category: "new"})
	p.link("QA-1").Want(http.StatusOK)

	p.Jira().SetIssues(jiratest.Issue{Key: "QA-1", Category: "done"})

	assert.Empty(t, p.releasedAfterPoll())
}

func TestLinkSaysWhyItRefuses(t *testing.T) {
	p := start(t)
	p.link("ENG-1").Want(http.StatusConflict)
	jira, linear := p.Jira(), p.Linear()
	jira.SetIssues(jiratest.Issue{Key: "ENG-1", Category: "new"}, jiratest.Issue{Key: "QA-2", Category: "done"})
	linear.SetIssues(lineartest.Issue{Identifier: "ENG-1", State: "started"})

	for reference, want := range map[string]string{
		"": "Enter the key or URL", "QA-9": "no such ticket", "QA-2": "already done", "ENG-1": "Both Jira and Linear",
		"https://other.example/browse/ENG-1": "not the connected site",
	} {
		assert.Contains(t, p.link(reference).Want(http.StatusUnprocessableEntity).JSON()["detail"], want)
	}
	assert.Contains(t, p.link(linear.URL + "/acme/issue/ENG-1").Want(http.StatusOK).JSON()["url"], linear.URL)
}

func TestMembersLinkAndUnlinkButViewersOnlyRead(t *testing.T) {
	p := start(t)
	p.GitHub().SetIssues(githubtest.Issue{Title: "Flaky cart"})
	member, viewer, other := p.AddMember(models.Member), p.AddMember(models.Viewer), p.Server.AddProject()

	member.Must(http.MethodPut, p.ticket, jsonObject{"reference": "#1"})
	assert.Subset(t, viewer.Must(http.MethodGet, p.ticket, nil).JSON(), jsonObject{"key": "#1", "title": "Flaky cart"})
	viewer.Do(http.MethodDelete, p.ticket, nil).Want(http.StatusForbidden)
	other.Owner.Do(http.MethodGet, other.API+p.ticket[len(p.API):], nil).Want(http.StatusNotFound)
	member.Must(http.MethodDelete, p.ticket, nil)
	member.Do(http.MethodGet, p.ticket, nil).Want(http.StatusNotFound)
}
