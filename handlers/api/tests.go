package api

import (
	"context"
	"net/http"
	"time"

	"flakeward/internal/core/fixprompt"
	"flakeward/internal/core/verdict"
	"flakeward/internal/core/wire"
	"flakeward/models"
	"flakeward/models/history"
	"flakeward/models/knownerror"
	"flakeward/models/quarantine"
	"flakeward/models/stats"
	"flakeward/models/tests"
	"flakeward/views/sheet"
)

// TestChanges is the body of PATCH /tests/{id}.
type TestChanges struct {
	Retries   Nullable[int]    `json:"retries" required:"false" doc:"0 to 5, or null for the project default"`
	Trials    *int             `json:"trials,omitempty" doc:"1 to 10"`
	Threshold *float64         `json:"threshold,omitempty" doc:"Above 0, and at most 1"`
	Kind      Nullable[string] `json:"kind" required:"false" doc:"Null goes by the reports"`
	Critical  *bool            `json:"critical,omitempty"`
	Assignee  Nullable[string] `json:"assignee" required:"false" doc:"An email address, or null for no one"`
}

// TestResult is an item of GET /tests/{id}/results.
type TestResult struct {
	Run         int             `json:"run"`
	FinishedAt  time.Time       `json:"finished_at"`
	Branch      string          `json:"branch"`
	Commit      string          `json:"commit"`
	Job         string          `json:"job"`
	Variant     string          `json:"variant"`
	Outcome     verdict.Outcome `json:"outcome" doc:"As reported"`
	CountsAs    verdict.Outcome `json:"counts_as" doc:"After any override"`
	Quarantined bool            `json:"quarantined"`
	DurationMS  int64           `json:"duration_ms"`
}

// TestError is an item of GET /tests/{id}/errors.
type TestError struct {
	Example  verdict.Error `json:"example"`
	Failures int           `json:"failures"`
	LastRun  int           `json:"last_run"`
}

type testQuery struct {
	Paging
	TestFilter
}

// TestFilter narrows and orders the list of tests.
type TestFilter struct {
	ByOwner
	Q           string `query:"q" doc:"A literal part of the name, in any letter case"`
	Name        string `query:"name" doc:"A test's name, or its framework's usual id"`
	Tag         string `query:"tag"`
	File        string `query:"file"`
	Health      string `query:"health" enum:"healthy,flaky,broken"`
	Rule        string `query:"rule" enum:"quarantined,overdue,critical,watched,none"`
	HideOneOffs bool   `query:"hide_one_offs" doc:"Leave out the names that were seen in one run only"`
	Sort        string `query:"sort" enum:"name,flaky_rate,failure_rate,duration,cost"`
	Direction   string `query:"dir" enum:"asc,desc"`
}

type testID struct {
	ID int64 `path:"id"`
}

type testPage struct {
	ID int64 `path:"id"`
	Paging
}

type testEdit struct {
	ID   int64 `path:"id"`
	Body TestChanges
}

type testRoutes struct{ tests *tests.Service }

// RegisterTests adds the routes that find tests and change their settings.
func RegisterTests(a *API, tests *tests.Service) {
	r := testRoutes{tests}
	Project(a, Route{ID: "list-tests", Method: http.MethodGet, Path: "/tests", Summary: "List tests", Needs: models.View}, r.list)
	projectCSV(a, "tests", r.download)
	Project(a, Route{ID: "get-test", Method: http.MethodGet, Path: "/tests/{id}", Summary: "Read a test", Needs: models.View}, r.get)
	Project(a, Route{ID: "edit-test", Method: http.MethodPatch, Path: "/tests/{id}", Summary: "Change a test's settings", Needs: models.Edit}, r.edit)
	Project(a, Route{ID: "list-test-results", Method: http.MethodGet, Path: "/tests/{id}/results", Summary: "List a test's results, newest first", Needs: models.View}, r.results)
	Project(a, Route{ID: "list-test-errors", Method: http.MethodGet, Path: "/tests/{id}/errors", Summary: "Group the errors of a test's last 100 failures", Needs: models.View}, r.errors)
}

// RegisterFixes adds the route for Fix with AI.
func RegisterFixes(a *API, quarantines *quarantine.Service) {
	Project(a, Route{
		ID: "get-fix-instructions", Method: http.MethodGet, Path: "/quarantines/{id}/fix-instructions", Needs: models.View,
		Summary: "Read instructions for a coding agent",
	}, func(ctx context.Context, access models.Access, in *testID) (Text, error) {
		facts, err := quarantines.FixFacts(ctx, access, in.ID)
		return Text(fixprompt.Build(facts).Text()), err
	})
}

func (in TestFilter) filter() tests.Filter {
	return tests.Filter{
		Search: in.Q, Name: in.Name, Tag: in.Tag, File: in.File, Health: in.Health, Rule: in.Rule, Sort: in.Sort, Direction: in.Direction,
		HideOneOffs: in.HideOneOffs, Owner: in.Owner,
	}
}

func (r testRoutes) download(ctx context.Context, access models.Access, in *TestFilter) (sheet.File, error) {
	return sheet.Tests(r.tests.All(ctx, access, in.filter())), nil
}

func (r testRoutes) list(ctx context.Context, access models.Access, in *testQuery) (wire.List[wire.Test], error) {
	page, err := r.tests.List(ctx, access, in.filter(), in.Page())
	return List(page, describeTest), err
}

func (r testRoutes) get(ctx context.Context, access models.Access, in *testID) (wire.Test, error) {
	test, err := r.tests.Get(ctx, access, in.ID)
	return describeTest(test), err
}

func (r testRoutes) edit(ctx context.Context, access models.Access, in *testEdit) (wire.Test, error) {
	body := in.Body
	changes := tests.Changes{
		Trials: body.Trials, Threshold: body.Threshold, Critical: body.Critical, Kind: body.Kind.OrZero(), Assignee: body.Assignee.OrZero(),
	}
	if body.Retries.Sent {
		changes.Retries = &body.Retries.Value
	}
	test, err := r.tests.Change(ctx, access, in.ID, changes)
	return describeTest(test), err
}

func (r testRoutes) results(ctx context.Context, access models.Access, in *testPage) (wire.List[TestResult], error) {
	page, err := r.tests.Results(ctx, access, in.ID, in.Page())
	return List(page, func(result history.TestResult) TestResult {
		return TestResult{
			Run: result.RunNumber, FinishedAt: result.FinishedAt, Branch: result.Branch, Commit: result.Commit, Job: result.Job, Variant: result.Variant,
			Outcome: result.Reported.Name(), CountsAs: result.Outcome.Name(), Quarantined: result.Covered, DurationMS: result.DurationMS,
		}
	}), err
}

func (r testRoutes) errors(ctx context.Context, access models.Access, in *testPage) (wire.List[TestError], error) {
	profile, err := r.tests.Profile(ctx, access, in.ID)
	return List(models.PageOf(profile.Errors, in.Page()), func(group knownerror.RecurringError) TestError {
		return TestError{Example: group.Example, Failures: group.Failures, LastRun: group.Latest.RunNumber}
	}), err
}

func describeTest(t tests.Entry) wire.Test {
	return wire.Test{
		ID: t.ID, Name: t.Name, Path: t.Path, RunnerID: t.RunnerID, File: t.File,
		Function: t.Function, Framework: t.Framework, Language: t.Language, Tags: t.Tags.Slice(), Owners: t.Owners.Slice(),
		Health: string(t.Health), Retries: t.Retries, Trials: t.Trials, Threshold: t.Threshold, Kind: t.EffectiveKind(),
		Critical: t.Critical(), Quarantined: len(t.Quarantines) > 0, Assignee: nonZero(t.Assignee.Email),
		FormerNames: describeFormerNames(t),
		LastRanAt:   nonZero(t.Activity.LastRanAt), Stopped: t.Activity.Stopped, OneOff: t.OneOff, Runs: t.Activity.Runs,
		FlakyRate: t.Activity.FlakyRate(), FailureRate: t.Activity.FailureRate(), MeanDurationMS: t.Activity.MeanDurationMS,
		Cost: describeCost(t.Cost),
	}
}

func describeCost(c stats.Cost) wire.Cost {
	return wire.Cost{Builds: c.Builds, PullRequests: c.PullRequests, Seconds: seconds(c.Time)}
}

// seconds avoids the rounding errors of [time.Duration.Seconds], which would show in JSON.
func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }
