package gitlabtest

import (
	"cmp"
	"net/http"
	"slices"
	"unicode/utf8"

	"flakeward/internal/test/kit/servicetest"
)

// Pipeline is a pipeline. They are numbered from 1.
type Pipeline struct {
	SHA, Ref string
	// Source is push unless it is given.
	Source string
	// Request is the merge request that it was started for.
	Request int
	InFork  bool
	// Parents are those of its commit, if that is a merge.
	Parents []string
	// Tests is the status of its own job. With none, Empty is the pipeline's.
	Tests, Empty string

	id int
}

// Job is a pipeline's own job, or a status that was added from outside.
type Job struct {
	Pipeline                 int `json:"pipeline_id"`
	Name, State, Description string
	TargetURL                string `json:"target_url"`
	AllowFailure             bool   `json:"-"`

	outside, retried bool
}

func (j Job) active() bool { return j.State == "pending" || j.State == "running" }

func (j Job) countsAs() string {
	if j.AllowFailure && (j.State == "failed" || j.State == "canceled") {
		return "success"
	}
	return j.State
}

// AddPipeline returns the new pipeline's id.
func (s *Server) AddPipeline(p Pipeline) (id int) {
	s.change(func() { id = s.addPipeline(p).id })
	return id
}

func (s *Server) addPipeline(p Pipeline) Pipeline {
	p.id, p.Source = len(s.pipelines)+1, cmp.Or(p.Source, "push")
	s.pipelines, s.parents[p.SHA] = append(s.pipelines, p), p.Parents
	if p.Tests != "" {
		s.jobs = append(s.jobs, Job{Pipeline: p.id, Name: "test", State: p.Tests})
	}
	return p
}

// SetJob adds a job to a pipeline, in place of any of the same name.
func (s *Server) SetJob(job Job) {
	s.change(func() {
		s.jobs = append(slices.DeleteFunc(s.jobs, func(j Job) bool { return j.Pipeline == job.Pipeline && j.Name == job.Name }), job)
	})
}

// Cancel cancels a pipeline's unfinished jobs.
func (s *Server) Cancel(id int) {
	s.change(func() {
		for i, job := range s.jobs {
			if job.Pipeline == id && job.active() {
				s.jobs[i].State = "canceled"
			}
		}
	})
}

// Protect keeps the token from changing a ref's pipelines.
func (s *Server) Protect(ref string) { s.change(func() { s.protected = ref }) }

// ConflictOnce makes the next status meet another one's lock.
func (s *Server) ConflictOnce() { s.change(func() { s.conflicts++ }) }

// TimeOutOnce makes the database time out while the next status is added.
func (s *Server) TimeOutOnce() { s.change(func() { s.timeouts++ }) }

// Results returns every pipeline's status, oldest first.
func (s *Server) Results() (results []string) {
	s.change(func() {
		for _, p := range s.pipelines {
			results = append(results, s.resultOf(p))
		}
	})
	return results
}

// Statuses returns what was added to a pipeline from outside, oldest first, with those that were replaced.
func (s *Server) Statuses(pipeline int) (added []Job) {
	s.change(func() {
		added = slices.DeleteFunc(slices.Clone(s.jobs), func(j Job) bool { return j.Pipeline != pipeline || !j.outside })
	})
	return added
}

func (s *Server) resultOf(p Pipeline) string {
	for _, state := range []string{"running", "pending", "failed", "canceled", "success", "skipped"} {
		if slices.ContainsFunc(s.jobs, func(j Job) bool { return j.Pipeline == p.id && !j.retried && j.countsAs() == state }) {
			return state
		}
	}
	return p.Empty
}

// counts reports whether a pipeline is one of those that decide its commit's status.
func (p Pipeline) counts() bool {
	return !p.InFork && !slices.Contains([]string{"parent_pipeline", "webide", "security_orchestration_policy"}, p.Source)
}

func (s *Server) pipelinesJSON(keep func(Pipeline) bool) (listed []object) {
	for _, p := range slices.Backward(s.pipelines) {
		if keep(p) && p.Source != "parent_pipeline" {
			project := map[bool]int{false: ProjectID, true: 99}[p.InFork]
			listed = append(listed, object{"id": p.id, "project_id": project, "sha": p.SHA, "ref": p.Ref, "source": p.Source, "status": s.resultOf(p)})
		}
	}
	return listed
}

func (s *Server) listPipelines(c call) {
	sha := c.FormValue("sha")
	c.page(s.pipelinesJSON(func(p Pipeline) bool { return !p.InFork && (sha == "" || p.SHA == sha) }))
}

func (s *Server) listRequestPipelines(c call, m *MergeRequest) {
	own := s.pipelinesJSON(func(p Pipeline) bool { return p.Request == m.Number })
	c.page(append(own, s.pipelinesJSON(func(p Pipeline) bool { return p.Request == 0 && p.Ref == m.Branch })...))
}

// commit answers 404 unless the path's commit exists.
func (s *Server) commit(c call) (sha string, exists bool) {
	if _, exists = s.parents[c.PathValue("sha")]; !exists {
		c.refuse(http.StatusNotFound, "404 Commit Not Found")
	}
	return c.PathValue("sha"), exists
}

func (s *Server) getCommit(c call) {
	if sha, ok := s.commit(c); ok {
		c.reply(http.StatusOK, object{"id": sha, "parent_ids": s.parents[sha]})
	}
}

func (j Job) json() object {
	return object{
		"pipeline_id": j.Pipeline, "name": j.Name, "status": j.State, "description": j.Description,
		"target_url": j.TargetURL, "allow_failure": j.AllowFailure,
	}
}

func (s *Server) listJobs(c call) {
	sha, ok := s.commit(c)
	if !ok {
		return
	}
	var listed []object
	name, id := c.FormValue("name"), number(c.FormValue("pipeline_id"))
	for _, job := range s.jobs {
		if p := s.pipelines[job.Pipeline-1]; p.counts() && p.SHA == sha && !job.retried && (name == "" || job.Name == name) && (id == 0 || s.old || id == p.id) {
			listed = append(listed, job.json())
		}
	}
	c.page(listed)
}

func (s *Server) setStatus(c call) {
	var want struct {
		Job
		Ref string
	}
	sha, ok := s.commit(c)
	switch {
	case !ok:
	case !servicetest.Read(c.Request, &want) || !slices.Contains([]string{"pending", "running", "success", "failed", "canceled", "skipped"}, want.State):
		c.reply(http.StatusBadRequest, object{"error": "state does not have a valid value"})
	case utf8.RuneCountInString(want.Description) > 255 || len(want.TargetURL) > 255:
		c.refuse(http.StatusBadRequest, object{"description": []string{"is too long (maximum is 255 characters)"}})
	case s.conflicts > 0:
		s.conflicts--
		c.refuse(http.StatusConflict, "Another update to this commit status is in progress")
	case s.timeouts > 0:
		s.timeouts--
		c.refuse(http.StatusBadRequest, "PG::QueryCanceled: ERROR:  canceling statement due to statement timeout")
	default:
		if p, ok := s.pipelineFor(c, sha, want.Ref, want.Pipeline); ok {
			want.Pipeline, want.outside = p.id, true
			s.addStatus(c, want.Job)
		}
	}
}

// pipelineFor takes the newest pipeline that fits, or else makes one.
func (s *Server) pipelineFor(c call, sha, ref string, id int) (Pipeline, bool) {
	for _, p := range slices.Backward(s.pipelines) {
		if p.counts() && p.SHA == sha && (ref == "" || p.Ref == ref) && (id == 0 || p.id == id) {
			if p.Ref == s.protected {
				c.refuse(http.StatusForbidden, "403 Forbidden")
			}
			return p, p.Ref != s.protected
		}
	}
	if id != 0 && !s.old {
		c.refuse(http.StatusNotFound, "404 Pipeline for pipeline_id, sha and ref Not Found")
		return Pipeline{}, false
	}
	return s.addPipeline(Pipeline{SHA: sha, Ref: ref, Source: "external"}), true
}

// addStatus moves an unfinished status on, and replaces a finished one.
func (s *Server) addStatus(c call, want Job) {
	i := slices.IndexFunc(s.jobs, func(j Job) bool { return j.Pipeline == want.Pipeline && j.Name == want.Name && !j.retried })
	switch {
	case i < 0:
		s.jobs = append(s.jobs, want)
	case !s.jobs[i].active():
		s.jobs[i].retried = true
		s.jobs = append(s.jobs, want)
	case want.State == "pending" || want.State == "running" && s.jobs[i].State == "running":
		event := map[string]string{"pending": "enqueue", "running": "run"}[want.State]
		c.refuse(http.StatusBadRequest, "Cannot transition status via :"+event+" from :"+s.jobs[i].State)
		return
	default:
		s.jobs[i] = want
	}
	c.reply(http.StatusCreated, want.json())
}
