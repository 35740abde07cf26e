// Package gitlab shows a commit's gate on GitLab and uses its issues as tickets.
//
// An account's URL is the site, with its relative URL root if it has one. Its Target
// is a project's path or id, and its Secret an access token.
//
// Nothing is remembered about earlier writes. Each one first looks at what GitLab
// has, so repeating it after a lost answer or a restart adds no duplicate.
package gitlab

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"flakeward/internal/outside/call"
	"flakeward/internal/server/delivery"
)

// Client is safe for concurrent use.
type Client struct {
	http *http.Client
}

// New returns a client that calls through client.
func New(client *http.Client) *Client {
	return &Client{http: client}
}

// session is one piece of work with an account.
type session struct {
	http    *http.Client
	account delivery.Account
	// project is set by [Client.open]. Calls name it by id, because GitLab redirects only reads of a renamed project.
	project int64
	// limited is the rate limit that was met, after which nothing more is asked.
	limited error
}

func (c *Client) session(account delivery.Account) *session {
	return &session{http: c.http, account: account}
}

// open starts a session in the account's project.
func (c *Client) open(ctx context.Context, account delivery.Account) (*session, error) {
	s := c.session(account)
	var project struct{ ID int64 }
	err := s.get(ctx, "/projects/"+url.PathEscape(account.Target), &project)
	if isNotFound(err) {
		err = delivery.Permanent(fmt.Errorf("%s has no project %s that the token can see; check its path, and that the site's address is whole",
			account.URL, account.Target))
	}
	s.project = project.ID
	return s, err
}

// Check looks at the project, and at whether the token may write.
func (c *Client) Check(ctx context.Context, account delivery.Account) error {
	s, err := c.open(ctx, account)
	if err != nil {
		return err
	}
	var token struct{ Scopes []string }
	// Not every kind of token can describe itself.
	if err := s.get(ctx, "/personal_access_tokens/self", &token); err != nil && !delivery.IsPermanent(err) {
		return err
	}
	if slices.Contains(token.Scopes, "read_api") && !slices.Contains(token.Scopes, "api") {
		return errScope
	}
	return nil
}

// inProject returns the path of something in the session's project.
func (s *session) inProject(format string, values ...any) string {
	return "/projects/" + strconv.FormatInt(s.project, 10) + fmt.Sprintf(format, values...)
}

func (s *session) get(ctx context.Context, path string, result any) error {
	return s.rest(ctx, http.MethodGet, path, nil, result)
}

func (s *session) rest(ctx context.Context, method, path string, body, result any) error {
	_, err := s.do(ctx, method, "/api/v4"+path, body, result)
	return err
}

func (s *session) do(ctx context.Context, method, path string, body, result any) (http.Header, error) {
	if s.limited != nil {
		return nil, s.limited
	}
	answer, err := service.Do(ctx, s.http, call.Request{
		Method: method, URL: s.account.URL + path, Header: http.Header{"Authorization": {"Bearer " + s.account.Secret}}, Body: body,
	})
	switch {
	case err != nil:
		return nil, err
	case answer.Status == http.StatusTooManyRequests:
		s.limited = rateLimited(answer)
		return nil, s.limited
	case !answer.OK():
		return nil, refused(answer)
	case json.Unmarshal(answer.Body, result) != nil:
		return nil, errNotTheAPI
	}
	return answer.Header, nil
}

// list yields every item of a list, or ends with an error. It goes by page numbers, since the
// totals are left out of long lists and the links name the site as GitLab believes it is called.
func list[T any](ctx context.Context, s *session, path string, query url.Values) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page := 1; ; page++ {
			var items []T
			header, err := s.do(ctx, http.MethodGet, fmt.Sprintf("/api/v4%s?per_page=100&page=%d&%s", path, page, query.Encode()), nil, &items)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range items {
				if !yield(item, nil) {
					return
				}
			}
			if len(items) == 0 || header.Get("X-Next-Page") == "" {
				return
			}
		}
	}
}

func all[T any](items iter.Seq2[T, error]) (found []T, err error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		found = append(found, item)
	}
	return found, nil
}

// first returns nil if no item matches.
func first[T any](items iter.Seq2[T, error], matches func(T) bool) (*T, error) {
	for item, err := range items {
		if err != nil {
			return nil, err
		}
		if matches(item) {
			return &item, nil
		}
	}
	return nil, nil
}
