package github

import (
	"context"
	"strings"

	gogithub "github.com/google/go-github/v93/github"

	"flakeward/internal/outside/summary"
	"flakeward/internal/server/delivery"
)

func (s *session) writeComment(ctx context.Context, number int, report delivery.CommitReport) error {
	body, mark := summary.Comment(report)
	want := gogithub.IssueCommentRequest{Body: body}
	ours, err := s.findComment(ctx, number, mark)
	switch {
	case err != nil:
	case ours != nil && ours.GetBody() != want.Body:
		_, _, err = s.api.Issues.UpdateComment(ctx, s.owner, s.repo, ours.GetID(), want)
	case ours == nil && summary.HasNews(report):
		_, _, err = s.api.Issues.CreateComment(ctx, s.owner, s.repo, number, want)
	}
	return err
}

// findComment checks the author too, since anyone can paste the marker.
func (s *session) findComment(ctx context.Context, number int, mark string) (*gogithub.IssueComment, error) {
	pages := &gogithub.IssueListCommentsOptions{ListOptions: gogithub.ListOptions{PerPage: 100}}
	for comment, err := range s.api.Issues.ListCommentsIter(ctx, s.owner, s.repo, number, pages) {
		if err != nil {
			return nil, err
		}
		if strings.HasPrefix(comment.GetBody(), mark) && strings.EqualFold(comment.GetUser().GetLogin(), s.login) {
			return comment, nil
		}
	}
	return nil, nil
}
