package github

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	gogithub "github.com/google/go-github/v93/github"

	"flakeward/internal/outside/markdown"
	"flakeward/internal/server/delivery"
)

const repositoryPattern = `([\w-]+/[\w.-]*[\w-][\w.-]*)`

var (
	issueKey = regexp.MustCompile(`^(?:` + repositoryPattern + `#|#)?(\d{1,9})$`)
	issueURL = regexp.MustCompile(`(?i)^https?://[^/]+/` + repositoryPattern + `/(?:issues|pull)/(\d{1,9})(?:[/?#].*)?$`)
)

// TicketID reads 12, #12, owner/name#12 or an issue's URL.
func (c *Client) TicketID(account delivery.Account, reference string) (id string, ok bool) {
	for _, form := range []*regexp.Regexp{issueKey, issueURL} {
		if match := form.FindStringSubmatch(reference); match != nil {
			return cmp.Or(match[1], account.Target) + "#" + match[2], true
		}
	}
	return "", false
}

// Ticket looks an issue up, following it to another repository if it was transferred.
func (c *Client) Ticket(ctx context.Context, account delivery.Account, id string) (ticket delivery.Ticket, err error) {
	repository, digits, _ := strings.Cut(id, "#")
	owner, name, _ := strings.Cut(repository, "/")
	number, _ := strconv.Atoi(digits)
	err = c.as(ctx, account, func(s *session) error {
		issue, _, err := s.api.Issues.Get(ctx, owner, name, number)
		switch status := statusOf(err); {
		case status == http.StatusNotFound || status == http.StatusGone:
			return delivery.Permanent(delivery.ErrNoTicket)
		case err != nil:
			return err
		case issue.IsPullRequest():
			return delivery.Permanent(delivery.NoTicket(id + " is a pull request, not an issue"))
		}
		ticket, err = c.ticketOf(account, issue)
		return err
	})
	return ticket, err
}

// CreateTicket opens an issue in the account's repository.
func (c *Client) CreateTicket(ctx context.Context, account delivery.Account, draft delivery.TicketDraft) (ticket delivery.Ticket, err error) {
	err = c.as(ctx, account, func(s *session) error {
		issue, _, err := s.api.Issues.Create(ctx, s.owner, s.repo, gogithub.CreateIssueRequest{
			Title: delivery.CutRunes(delivery.OneLine(draft.Title), 250), Body: new(markdown.Ticket(draft)),
		})
		if err == nil {
			ticket, err = c.ticketOf(account, issue)
		}
		return err
	})
	return ticket, err
}

func (c *Client) ticketOf(account delivery.Account, issue *gogithub.Issue) (delivery.Ticket, error) {
	id, ok := c.TicketID(account, issue.GetHTMLURL())
	if !ok {
		return delivery.Ticket{}, errors.New("the answer is not an issue")
	}
	key := id
	if number, ours := strings.CutPrefix(id, account.Target+"#"); ours {
		key = "#" + number
	}
	return delivery.Ticket{ID: id, Key: key, URL: issue.GetHTMLURL(), Title: issue.GetTitle(), State: stateOf(issue)}, nil
}

func stateOf(issue *gogithub.Issue) delivery.TicketState {
	switch reason := issue.GetStateReason(); {
	case issue.GetState() != "closed":
		return delivery.TicketOpen
	// Older Enterprise servers give no reason.
	case reason == "completed" || reason == "":
		return delivery.TicketDone
	default:
		return delivery.TicketDropped
	}
}
