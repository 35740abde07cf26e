package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"flakeward/internal/outside/markdown"
	"flakeward/internal/server/delivery"
)

const (
	maxTitle = 255
	maxMoves = 10
	// invisible parts a sign from what follows it.
	invisible = "\u200b"
)

// liveInTitle finds where a mention, reference, link or emoji would begin. They work in a title, which has no way to quote.
var liveInTitle = regexp.MustCompile(`[@~%:]\S|[#!$&^]\d|[A-Z]-\d`)

type issue struct {
	ID, IID      int64
	Project      int64 `json:"project_id"`
	Title, State string
	Labels       []string
	URL          string `json:"web_url"`
	MovedTo      int64  `json:"moved_to_id"`
	References   struct{ Full string }
	Links        struct {
		Duplicates string `json:"closed_as_duplicate_of"`
	} `json:"_links"`
}

// Ticket looks an issue up. One that was moved is closed where it was, so it is followed to where it is now.
func (c *Client) Ticket(ctx context.Context, account delivery.Account, id string) (delivery.Ticket, error) {
	s := c.session(account)
	for range maxMoves {
		project, number, _ := strings.Cut(id, "#")
		var found issue
		err := s.get(ctx, "/projects/"+url.PathEscape(project)+"/issues/"+number, &found)
		switch {
		case isNotFound(err):
			return delivery.Ticket{}, delivery.Permanent(delivery.ErrNoTicket)
		case err != nil:
			return delivery.Ticket{}, err
		case found.MovedTo == 0 || found.State != "closed":
			return s.ticketOf(ctx, found)
		}
		if id, err = s.locate(ctx, found.MovedTo); err != nil {
			return delivery.Ticket{}, err
		}
	}
	return delivery.Ticket{}, delivery.Permanent(delivery.NoTicket("the issue was moved too often to follow; link it again"))
}

// CreateTicket opens an issue in the account's project.
func (c *Client) CreateTicket(ctx context.Context, account delivery.Account, draft delivery.TicketDraft) (delivery.Ticket, error) {
	s, err := c.open(ctx, account)
	if err != nil {
		return delivery.Ticket{}, err
	}
	var created issue
	want := map[string]string{"title": titleOf(draft), "description": descriptionOf(draft)}
	if err := s.rest(ctx, http.MethodPost, s.inProject("/issues"), want, &created); err != nil {
		return delivery.Ticket{}, err
	}
	return s.ticketOf(ctx, created)
}

func titleOf(draft delivery.TicketDraft) string {
	text := delivery.OneLine(draft.Title)
	var title strings.Builder
	for {
		at := liveInTitle.FindStringIndex(text)
		if at == nil {
			return delivery.CutRunes(title.String()+text, maxTitle)
		}
		title.WriteString(text[:at[0]+1] + invisible)
		text = text[at[0]+1:]
	}
}

// descriptionOf indents every line by a space, which Markdown drops, so that none can be a quick action: older
// versions misread where a long fence ends. GitLab also removes carriage returns, which could join a new fence.
func descriptionOf(draft delivery.TicketDraft) string {
	draft.Evidence = strings.ReplaceAll(draft.Evidence, "\r", "")
	return strings.ReplaceAll(markdown.Ticket(draft), "\n", "\n ")
}

// ticketOf names the project by its id, which outlasts a change of its path.
func (s *session) ticketOf(ctx context.Context, found issue) (delivery.Ticket, error) {
	if found.IID == 0 || !strings.HasPrefix(found.URL, "http") {
		return delivery.Ticket{}, errNotTheAPI
	}
	key := fmt.Sprint("#", found.IID)
	if !strings.EqualFold(found.References.Full, s.account.Target+key) && s.account.Target != strconv.FormatInt(found.Project, 10) {
		key = found.References.Full
	}
	state, err := s.stateOf(ctx, found)
	return delivery.Ticket{
		ID: fmt.Sprintf("%d#%d", found.Project, found.IID), Key: key, URL: found.URL, Title: strings.ReplaceAll(found.Title, invisible, ""), State: state,
	}, err
}
