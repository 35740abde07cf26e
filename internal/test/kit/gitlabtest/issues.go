package gitlabtest

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"flakeward/internal/test/kit/servicetest"
)

// firstID keeps issues' ids in the site apart from their numbers.
const firstID = 9000

var queried = regexp.MustCompile(`(issue|workItem)\(id: "gid://gitlab/(?:Issue|WorkItem)/(\d+)"\)`)

// Issue is an issue. They are numbered from 1, whichever project they are in.
type Issue struct {
	Title, Description string
	Labels             []string
	Closed, Duplicate  bool
	// Category is that of its status.
	Category string
	// MovedTo is the number of the issue that took its place, which closes it.
	MovedTo int
	// Elsewhere puts it in [OtherProject], and Hidden out of the token's sight.
	Elsewhere, Hidden bool
}

// SetIssues replaces the issues.
func (s *Server) SetIssues(issues ...Issue) { s.change(func() { s.issues = issues }) }

// Issues returns the issues.
func (s *Server) Issues() (issues []Issue) {
	s.change(func() { issues = slices.Clone(s.issues) })
	return issues
}

func (s *Server) visible(n int) bool { return n >= 1 && n <= len(s.issues) && !s.issues[n-1].Hidden }

func (s *Server) homeOf(n int) (id int, path string) {
	if s.issues[n-1].Elsewhere {
		return otherID, OtherProject
	}
	return ProjectID, s.path
}

func (s *Server) issueJSON(n int) object {
	issue, links := s.issues[n-1], object{"closed_as_duplicate_of": nil}
	project, path := s.homeOf(n)
	answer := object{
		"id": firstID + n, "iid": n, "project_id": project, "title": issue.Title, "state": "opened", "labels": issue.Labels,
		"web_url": fmt.Sprintf("%s/%s/-/issues/%d", s.Site(), path, n), "references": object{"full": fmt.Sprintf("%s#%d", path, n)},
		"moved_to_id": nil, "_links": links,
	}
	if issue.Closed || issue.Duplicate || issue.MovedTo != 0 {
		answer["state"] = "closed"
	}
	if issue.Duplicate {
		links["closed_as_duplicate_of"] = s.URL + ProjectPath + "/issues/75"
	}
	if issue.MovedTo != 0 {
		answer["moved_to_id"] = firstID + issue.MovedTo
	}
	return answer
}

func (s *Server) getIssue(c call) {
	if n := number(c.PathValue("n")); s.visible(n) && s.issues[n-1].Elsewhere == (c.project == otherID) {
		c.reply(http.StatusOK, s.issueJSON(n))
	} else {
		c.refuse(http.StatusNotFound, "404 Not found")
	}
}

func (s *Server) createIssue(c call) {
	var issue Issue
	if !servicetest.Read(c.Request, &issue) || issue.Title == "" || utf8.RuneCountInString(issue.Title) > 255 {
		c.refuse(http.StatusBadRequest, object{"title": []string{"is too long (maximum is 255 characters)"}})
		return
	}
	issue.Description = s.interpret(issue.Description)
	s.issues = append(s.issues, issue)
	c.reply(http.StatusCreated, s.issueJSON(len(s.issues)))
}

// graphQL answers where an issue is, and a work item's status.
func (s *Server) graphQL(c call) {
	var body struct{ Query string }
	servicetest.Read(c.Request, &body)
	match := queried.FindStringSubmatch(body.Query)
	if match == nil || match[1] == "workItem" && s.old {
		c.reply(http.StatusOK, object{"errors": []object{{"message": "No such type, so it can't be a fragment condition"}}})
		return
	}
	var found object
	switch n := number(match[2]) - firstID; {
	case !s.visible(n):
	case match[1] == "issue":
		project, _ := s.homeOf(n)
		found = object{"iid": strconv.Itoa(n), "projectId": project}
	case s.issues[n-1].Category == "":
		found = object{"widgets": []object{{}, {"status": nil}}}
	default:
		found = object{"widgets": []object{{}, {"status": object{"category": s.issues[n-1].Category}}}}
	}
	c.reply(http.StatusOK, object{"data": object{match[1]: found}})
}
