package gitlabtest

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"flakeward/internal/test/kit/servicetest"
)

// MergeRequest is a merge request. It is open until it has a time of merging.
type MergeRequest struct {
	Number       int
	Branch, Into string
	// Commits end with its head.
	Commits  []string
	MergedAt time.Time
}

// Note is a comment on a merge request.
type Note struct {
	Request, Author int
	Body            string

	id int
}

// As in older versions, a block ends at any line of three backticks, however long the fence that began it.
var (
	codeBlock   = regexp.MustCompile("(?ms)^```.+?\n```$")
	quickAction = regexp.MustCompile(`(?m)^/[a-z_]+(?: .*)?$`)
)

// SetMergeRequest adds or replaces a merge request.
func (s *Server) SetMergeRequest(m MergeRequest) {
	s.change(func() {
		s.requests[m.Number] = &m
		for _, sha := range m.Commits {
			s.parents[sha] = nil
		}
	})
}

// AddNote adds someone's comment.
func (s *Server) AddNote(note Note) { s.change(func() { s.addNote(note) }) }

// DeleteNotes deletes every comment.
func (s *Server) DeleteNotes() { s.change(func() { s.notes = nil }) }

// Notes returns the comments of an author, oldest first.
func (s *Server) Notes(author int) (notes []Note) {
	s.change(func() {
		notes = slices.DeleteFunc(slices.Clone(s.notes), func(n Note) bool { return n.Author != author })
	})
	return notes
}

// QuickActions returns the commands that were found in comments and descriptions.
func (s *Server) QuickActions() (commands []string) {
	s.change(func() { commands = slices.Clone(s.quickActions) })
	return commands
}

// interpret returns a text as it is stored, and keeps its quick actions.
func (s *Server) interpret(text string) string {
	text = strings.ReplaceAll(text, "\r", "")
	s.quickActions = append(s.quickActions, quickAction.FindAllString(codeBlock.ReplaceAllString(text, ""), -1)...)
	return strings.TrimSpace(text)
}

func (m *MergeRequest) json() object {
	answer := object{"iid": m.Number, "state": "opened", "sha": m.Commits[len(m.Commits)-1], "target_branch": m.Into, "merged_at": nil}
	if !m.MergedAt.IsZero() {
		answer["state"], answer["merged_at"] = "merged", m.MergedAt
	}
	return answer
}

func (s *Server) withRequest(handle func(call, *MergeRequest)) func(call) {
	return func(c call) {
		if m := s.requests[number(c.PathValue("n"))]; m != nil {
			handle(c, m)
		} else {
			c.refuse(http.StatusNotFound, "404 Not found")
		}
	}
}

func (s *Server) listMergeRequests(c call) {
	sha, ok := s.commit(c)
	if !ok {
		return
	}
	var listed []object
	for _, n := range slices.Sorted(maps.Keys(s.requests)) {
		if slices.Contains(s.requests[n].Commits, sha) {
			listed = append(listed, s.requests[n].json())
		}
	}
	c.page(listed)
}

func (n Note) json() object {
	return object{"id": n.id, "body": n.Body, "author": object{"id": n.Author}}
}

func (s *Server) listNotes(c call, m *MergeRequest) {
	var listed []object
	for _, note := range s.notes {
		if note.Request == m.Number {
			listed = append(listed, note.json())
		}
	}
	if c.FormValue("sort") != "asc" {
		slices.Reverse(listed)
	}
	c.page(listed)
}

func (s *Server) addNote(note Note) Note {
	s.lastNote++
	note.id = s.lastNote
	s.notes = append(s.notes, note)
	return note
}

func (s *Server) readNote(c call) (body string, ok bool) {
	var note Note
	if !servicetest.Read(c.Request, &note) || note.Body == "" || len(note.Body) > 1_000_000 {
		c.reply(http.StatusBadRequest, object{"error": "body is invalid"})
		return "", false
	}
	return s.interpret(note.Body), true
}

func (s *Server) createNote(c call, m *MergeRequest) {
	if body, ok := s.readNote(c); ok {
		c.reply(http.StatusCreated, s.addNote(Note{Request: m.Number, Author: Bot, Body: body}).json())
	}
}

// updateNote lets the token edit anyone's, as a Maintainer's can.
func (s *Server) updateNote(c call, m *MergeRequest) {
	i := slices.IndexFunc(s.notes, func(n Note) bool { return n.Request == m.Number && n.id == number(c.PathValue("note")) })
	if i < 0 {
		c.refuse(http.StatusNotFound, "404 Not found")
	} else if body, ok := s.readNote(c); ok {
		s.notes[i].Body = body
		c.reply(http.StatusOK, s.notes[i].json())
	}
}
