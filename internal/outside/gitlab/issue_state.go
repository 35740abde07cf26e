package gitlab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"flakeward/internal/server/delivery"
)

// unfixed matches the labels, scoped or not, that teams without statuses put on an issue that they close without a fix.
var unfixed = regexp.MustCompile(`(?i)(?:^|:\s*)(?:won['’]?t[ _-]?(?:fix|do)|not[ _-]planned|duplicate|invalid)$`)

var errUnknownField = errors.New("this edition or version of GitLab cannot answer the query")

func (s *session) stateOf(ctx context.Context, found issue) (delivery.TicketState, error) {
	switch {
	case found.State != "closed":
		return delivery.TicketOpen, nil
	case found.Links.Duplicates != "" || slices.ContainsFunc(found.Labels, unfixed.MatchString):
		return delivery.TicketDropped, nil
	}
	// Only GraphQL tells a status such as "Won't do", and only in the paid editions.
	var answer struct {
		WorkItem struct {
			Widgets []struct{ Status struct{ Category string } }
		}
	}
	query := `{ workItem(id: "gid://gitlab/WorkItem/%d") { widgets { ... on WorkItemWidgetStatus { status { category } } } } }`
	if err := s.graphQL(ctx, fmt.Sprintf(query, found.ID), &answer); err != nil && !errors.Is(err, errUnknownField) {
		return "", err
	}
	for _, widget := range answer.WorkItem.Widgets {
		// It is spelt with one L or two, in either case.
		if strings.HasPrefix(strings.ToLower(widget.Status.Category), "cancel") {
			return delivery.TicketDropped, nil
		}
	}
	return delivery.TicketDone, nil
}

// locate returns a ticket's id by the issue's id in the whole site. The REST API tells that only to administrators.
func (s *session) locate(ctx context.Context, issueID int64) (string, error) {
	var answer struct {
		Issue *struct {
			IID       string
			ProjectID int64
		}
	}
	err := s.graphQL(ctx, fmt.Sprintf(`{ issue(id: "gid://gitlab/Issue/%d") { iid projectId } }`, issueID), &answer)
	if err == nil && answer.Issue == nil || errors.Is(err, errUnknownField) {
		err = delivery.Permanent(delivery.NoTicket("the issue was moved to where the token cannot see it"))
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d#%s", answer.Issue.ProjectID, answer.Issue.IID), nil
}

func (s *session) graphQL(ctx context.Context, query string, result any) error {
	var answer struct {
		Data   json.RawMessage
		Errors []struct{ Message string }
	}
	_, err := s.do(ctx, http.MethodPost, "/api/graphql", map[string]string{"query": query}, &answer)
	switch {
	case err != nil:
		return err
	case answer.Data == nil:
		// A query that fails while it runs has data, if only null.
		return errUnknownField
	case len(answer.Errors) > 0:
		return service.Answered(http.StatusOK, nil, answer.Errors[0].Message)
	case json.Unmarshal(answer.Data, result) != nil:
		return errNotTheAPI
	}
	return nil
}
