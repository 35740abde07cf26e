package api

import (
	"context"
	"net/http"

	"flakeward/internal/core/wire"
	"flakeward/models"
	"flakeward/models/quarantine"
	"flakeward/views/sheet"
)

type quarantineRoutes struct {
	quarantines *quarantine.Service
	baseURL     string
}

// RegisterQuarantines adds the routes that make, read, edit and release quarantines.
func RegisterQuarantines(a *API, quarantines *quarantine.Service) {
	r := quarantineRoutes{quarantines, a.BaseURL}
	Project(a, Route{ID: "list-quarantines", Method: http.MethodGet, Path: "/quarantines", Summary: "List quarantines", Needs: models.View}, r.list)
	projectCSV(a, "quarantines", r.download)
	Project(a, Route{ID: "get-quarantine", Method: http.MethodGet, Path: "/quarantines/{id}", Summary: "Read a quarantine", Needs: models.View}, r.get)
	Project(a, Route{
		ID: "create-quarantine", Method: http.MethodPost, Path: "/quarantines", Summary: "Quarantine a test", Status: http.StatusCreated, Needs: models.Edit,
	}, r.create)
	Project(a, Route{
		ID: "create-quarantines", Method: http.MethodPost, Path: "/quarantines/bulk", Summary: "Quarantine several tests, or none if they do not fit",
		Status: http.StatusCreated, Needs: models.Edit,
	}, r.createAll)
	Project(a, Route{
		ID: "preview-import", Method: http.MethodPost, Path: "/quarantines/import/preview",
		Summary: "Say what importing a skip list would do, and what is wrong with it", Needs: models.Edit,
	}, r.previewImport)
	Project(a, Route{
		ID: "import-quarantines", Method: http.MethodPost, Path: "/quarantines/import",
		Summary: "Quarantine the tests of a skip list, or none if a line has a problem", Needs: models.Edit,
	}, r.importList)
	Project(a, Route{ID: "edit-quarantine", Method: http.MethodPatch, Path: "/quarantines/{id}", Summary: "Extend or edit a quarantine", Needs: models.Edit}, r.edit)
	Project(a, Route{ID: "release-quarantine", Method: http.MethodDelete, Path: "/quarantines/{id}", Summary: "Release a quarantine", Needs: models.Edit}, r.release)
	Project(a, Route{
		ID: "verify-quarantine", Method: http.MethodPost, Path: "/quarantines/{id}/verifications",
		Summary: "Count repetitions of a test towards its passes in a row", Needs: models.Edit,
	}, r.verify)
	Project(a, Route{
		ID: "verify-test", Method: http.MethodPost, Path: "/tests/{id}/verifications",
		Summary: "Record repetitions of any test against their commit", Needs: models.Edit,
	}, r.verifyTest)
	Project(a, Route{
		ID: "send-descendants", Method: http.MethodPost, Path: "/proofs/descendants",
		Summary: "Say which commits contain one that a run's receipt asked about", Needs: models.UploadRuns,
	}, r.addDescendants)
}

type quarantineQuery struct {
	Paging
	QuarantineFilter
}

// QuarantineFilter narrows the list of quarantines.
type QuarantineFilter struct {
	ByOwner
	State string `query:"state" enum:"active,released,all" default:"active"`
	Test  string `query:"test" doc:"A test's name, or its framework's usual id"`
	Q     string `query:"q" doc:"A literal part of the test's name, in any letter case"`
}

func (r quarantineRoutes) find(ctx context.Context, access models.Access, in QuarantineFilter, page models.Page) (models.Paged[quarantine.Entry], error) {
	filter := quarantine.Filter{State: quarantine.State(in.State), Search: in.Q, Owner: in.Owner}
	if in.Test != "" {
		test, err := r.quarantines.TestNamed(ctx, access, in.Test)
		if err != nil {
			return models.Paged[quarantine.Entry]{}, err
		}
		filter.TestID = test.ID
	}
	return r.quarantines.List(ctx, access, filter, page)
}

func (r quarantineRoutes) download(ctx context.Context, access models.Access, in *QuarantineFilter) (sheet.File, error) {
	all, err := r.find(ctx, access, *in, models.WholeList())
	return sheet.Quarantines(all.Items), err
}

func (r quarantineRoutes) list(ctx context.Context, access models.Access, in *quarantineQuery) (wire.List[wire.Quarantine], error) {
	page, err := r.find(ctx, access, in.QuarantineFilter, in.Page())
	return List(page, func(e quarantine.Entry) wire.Quarantine { return r.describe(access, e) }), err
}

type quarantineID struct {
	ID int64 `path:"id"`
}

func (r quarantineRoutes) get(ctx context.Context, access models.Access, in *quarantineID) (wire.Quarantine, error) {
	entry, err := r.quarantines.Get(ctx, access, in.ID)
	return r.describe(access, entry), err
}

func (r quarantineRoutes) create(ctx context.Context, access models.Access, in *Body[wire.NewQuarantine]) (wire.Quarantine, error) {
	test, err := r.quarantines.TestNamed(ctx, access, in.Body.Test)
	if err != nil {
		return wire.Quarantine{}, err
	}
	entry, err := r.quarantines.Quarantine(ctx, access, test.ID, newTerms(in.Body))
	return r.describe(access, entry), err
}

func (r quarantineRoutes) createAll(ctx context.Context, access models.Access, in *Body[NewQuarantines]) (QuarantinedTests, error) {
	ids, err := r.quarantines.TestsNamed(ctx, access, in.Body.Tests)
	if err != nil {
		return QuarantinedTests{}, err
	}
	created, skipped, err := r.quarantines.QuarantineAll(ctx, access, ids, in.Body.terms())
	answer := QuarantinedTests{Quarantined: []wire.Quarantine{}, Skipped: []SkippedTest{}}
	for _, entry := range created {
		answer.Quarantined = append(answer.Quarantined, r.describe(access, entry))
	}
	for _, skip := range skipped {
		answer.Skipped = append(answer.Skipped, SkippedTest{Test: skip.Test.Name, Reason: string(skip.Obstacle)})
	}
	return answer, err
}

type quarantineEdit struct {
	ID   int64 `path:"id"`
	Body QuarantineChanges
}

func (r quarantineRoutes) edit(ctx context.Context, access models.Access, in *quarantineEdit) (wire.Quarantine, error) {
	entry, err := r.quarantines.Edit(ctx, access, in.ID, in.Body.terms())
	return r.describe(access, entry), err
}

type quarantineRelease struct {
	ID     int64  `path:"id"`
	Reason string `query:"reason" doc:"A note for the audit log"`
}

func (r quarantineRoutes) release(ctx context.Context, access models.Access, in *quarantineRelease) (None, error) {
	_, err := r.quarantines.Release(ctx, access, in.ID, in.Reason, "")
	return None{}, err
}

type quarantineVerification struct {
	ID   int64 `path:"id"`
	Body wire.Verification
}

func (r quarantineRoutes) verify(ctx context.Context, access models.Access, in *quarantineVerification) (wire.Verified, error) {
	entry, proof, err := r.quarantines.Verify(ctx, access, in.ID, in.Body)
	return wire.Verified{Quarantine: r.describe(access, entry), Proof: proof}, err
}

func (r quarantineRoutes) verifyTest(ctx context.Context, access models.Access, in *quarantineVerification) (wire.Proof, error) {
	return r.quarantines.VerifyTest(ctx, access, in.ID, in.Body)
}

func (r quarantineRoutes) addDescendants(ctx context.Context, access models.Access, in *Body[wire.Descendants]) (None, error) {
	return None{}, r.quarantines.AddDescendants(ctx, access, in.Body)
}
