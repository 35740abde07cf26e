// Package gitlabtest is a fake of a self-managed GitLab under a relative URL root, with one project in a subgroup.
package gitlabtest

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"flakeward/internal/server/delivery"
	"flakeward/internal/test/kit/servicetest"
)

// What the server has.
const (
	Project   = "acme/web/shop"
	ProjectID = 42
	// ProjectPath is the path of the project in the API.
	ProjectPath = api + "/projects/42"
	// OtherProject is where issues can be moved to.
	OtherProject = "acme/platform"
	// Bot is the user of every token.
	Bot = 5
)

// The tokens that the server knows.
const (
	Token         = "glpat-fakeAccessToken"
	ReadOnlyToken = "glpat-readsTheAPI"
	GitToken      = "glpat-readsTheRepository"
	ExpiredToken  = "glpat-expired"
)

const (
	root    = "/gitlab"
	api     = root + "/api/v4"
	otherID = 43
)

type object = servicetest.Object

// Server holds the project's pipelines, merge requests and issues.
type Server struct {
	*servicetest.Server
	// path is the project's present one. Its first leads to it.
	path         string
	old          bool
	resetOnly    bool
	conflicts    int
	timeouts     int
	protected    string
	parents      map[string][]string
	pipelines    []Pipeline
	jobs         []Job
	requests     map[int]*MergeRequest
	notes        []Note
	lastNote     int
	issues       []Issue
	quickActions []string
}

// call is a request that has signed in.
type call struct {
	*http.Request
	w       http.ResponseWriter
	scope   string
	project int
}

// Start starts a server with an empty project.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{path: Project, parents: map[string][]string{}, requests: map[int]*MergeRequest{}}
	mux := http.NewServeMux()
	mux.Handle("GET "+api+"/user", signedIn(func(c call) { c.reply(http.StatusOK, object{"id": Bot}) }))
	mux.Handle("GET "+api+"/personal_access_tokens/self", signedIn(func(c call) { c.reply(http.StatusOK, object{"scopes": []string{c.scope}}) }))
	mux.Handle("POST "+root+"/api/graphql", signedIn(s.graphQL))
	for pattern, handle := range map[string]func(call){
		"GET ":                                         func(c call) { c.reply(http.StatusOK, object{"id": c.project}) },
		"GET /pipelines":                               s.listPipelines,
		"GET /repository/commits/{sha}":                s.getCommit,
		"GET /repository/commits/{sha}/statuses":       s.listJobs,
		"GET /repository/commits/{sha}/merge_requests": s.listMergeRequests,
		"POST /statuses/{sha}":                         s.setStatus,
		"GET /merge_requests/{n}":                      s.withRequest(func(c call, m *MergeRequest) { c.reply(http.StatusOK, m.json()) }),
		"GET /merge_requests/{n}/pipelines":            s.withRequest(s.listRequestPipelines),
		"GET /merge_requests/{n}/notes":                s.withRequest(s.listNotes),
		"POST /merge_requests/{n}/notes":               s.withRequest(s.createNote),
		"PUT /merge_requests/{n}/notes/{note}":         s.withRequest(s.updateNote),
		"GET /issues/{n}":                              s.getIssue,
		"POST /issues":                                 s.createIssue,
	} {
		method, path, _ := strings.Cut(pattern, " ")
		mux.Handle(method+" "+api+"/projects/{project}"+path, signedIn(s.inProject(path, handle)))
	}
	s.Server = servicetest.Start(t, mux, s.rateLimit)
	return s
}

// Site returns the address that people see.
func (s *Server) Site() string { return s.URL + root }

// Account returns the account of [Token].
func (s *Server) Account() delivery.Account {
	return delivery.Account{URL: s.Site(), Secret: Token, Target: Project}
}

func (s *Server) change(change func()) {
	s.Mu.Lock()
	defer s.Mu.Unlock()
	change()
}

// Rename moves the project to another path.
func (s *Server) Rename(path string) { s.change(func() { s.path = path }) }

// BeOld makes the server an older, free edition. It has no statuses of issues, does not filter jobs by pipeline,
// and makes a new pipeline for a status when the one that is named does not fit.
func (s *Server) BeOld() { s.change(func() { s.old = true }) }

// OmitRetryAfter leaves a rate limit with only RateLimit-Reset.
func (s *Server) OmitRetryAfter() { s.change(func() { s.resetOnly = true }) }

func (s *Server) rateLimit(w http.ResponseWriter, _ *http.Request) {
	if !s.resetOnly {
		w.Header().Set("Retry-After", "600")
	}
	w.Header().Set("RateLimit-Reset", strconv.FormatInt(time.Now().Add(servicetest.Wait).Unix(), 10))
	http.Error(w, "Retry later", http.StatusTooManyRequests)
}

func signedIn(handle func(call)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		c := call{Request: r, w: w, scope: map[string]string{Token: "api", ReadOnlyToken: "read_api", GitToken: "read_repository"}[token]}
		reads := r.Method == http.MethodGet || strings.HasSuffix(r.URL.Path, "/graphql")
		switch {
		case token == ExpiredToken:
			c.reply(http.StatusUnauthorized, object{"error": "invalid_token", "error_description": "Token is expired."})
		case c.scope == "":
			c.refuse(http.StatusUnauthorized, "401 Unauthorized")
		case c.scope == "api" || c.scope == "read_api" && reads:
			handle(c)
		default:
			c.reply(http.StatusForbidden, object{"error": "insufficient_scope", "scope": "api"})
		}
	}
}

func (s *Server) inProject(path string, handle func(call)) func(call) {
	return func(c call) {
		switch named := strings.ToLower(c.PathValue("project")); {
		case named == s.path || named == strconv.Itoa(ProjectID):
			c.project = ProjectID
			handle(c)
		case (named == OtherProject || named == strconv.Itoa(otherID)) && path == "/issues/{n}":
			c.project = otherID
			handle(c)
		case named != Project:
			c.refuse(http.StatusNotFound, "404 Project Not Found")
		case c.Method != http.MethodGet:
			c.refuse(http.StatusMethodNotAllowed, "Non GET methods are not allowed for moved projects")
		default:
			rest := strings.TrimPrefix(c.URL.Path, api+"/projects/"+c.PathValue("project"))
			http.Redirect(c.w, c.Request, ProjectPath+rest+"?"+c.URL.RawQuery, http.StatusMovedPermanently)
		}
	}
}

func (c call) reply(status int, body any) { servicetest.Reply(c.w, status, body) }

func (c call) refuse(status int, message any) { c.reply(status, object{"message": message}) }

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// page answers with one page of a list. As for a long list, it gives no totals.
func (c call) page(items []object) {
	size, page := min(number(c.FormValue("per_page")), 100), max(number(c.FormValue("page")), 1)
	if size < 1 {
		size = 20
	}
	c.w.Header().Set("X-Next-Page", "")
	if page*size < len(items) {
		c.w.Header().Set("X-Next-Page", strconv.Itoa(page+1))
	}
	c.reply(http.StatusOK, append([]object{}, items[min((page-1)*size, len(items)):min(page*size, len(items))]...))
}
