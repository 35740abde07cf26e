package gitlab

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"flakeward/internal/outside/summary"
	"flakeward/internal/server/delivery"
)

type note struct {
	ID     int64
	Body   string
	Author struct{ ID int64 }
}

func (s *session) writeNote(ctx context.Context, number int, report delivery.CommitReport) error {
	body, marker := summary.Comment(report)
	notes, want := s.inProject("/merge_requests/%d/notes", number), map[string]string{"body": body}
	ours, err := s.findNote(ctx, notes, marker)
	if err != nil || ours != nil && ours.Body == body {
		return err
	}
	if ours != nil {
		// Someone may have deleted it just now.
		if err := s.rest(ctx, http.MethodPut, notes+"/"+strconv.FormatInt(ours.ID, 10), want, &note{}); !isNotFound(err) {
			return err
		}
	}
	if !summary.HasNews(report) {
		return nil
	}
	return s.rest(ctx, http.MethodPost, notes, want, &note{})
}

// findNote checks the author too, since anyone can paste the marker. It reads the oldest first, so that new notes shift no page.
func (s *session) findNote(ctx context.Context, notes, marker string) (*note, error) {
	var user struct{ ID int64 }
	if err := s.get(ctx, "/user", &user); err != nil {
		return nil, err
	}
	return first(list[note](ctx, s, notes, url.Values{"order_by": {"created_at"}, "sort": {"asc"}}), func(n note) bool {
		return n.Author.ID == user.ID && strings.HasPrefix(n.Body, marker)
	})
}
