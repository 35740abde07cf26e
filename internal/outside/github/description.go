package github

import (
	"context"
	"strings"
	"unicode/utf8"

	gogithub "github.com/google/go-github/v93/github"

	"flakeward/internal/outside/summary"
	"flakeward/internal/server/delivery"
)

const maxDescription = 65_536

func (s *session) writeDescription(ctx context.Context, pull *gogithub.PullRequest, report delivery.CommitReport) error {
	body := withSection(pull.GetBody(), report.Project, summary.Section(report))
	// GitHub's editor saves CRLF, which is no reason to write.
	same := strings.ReplaceAll(body, "\r", "") == strings.ReplaceAll(pull.GetBody(), "\r", "")
	if same || utf8.RuneCountInString(body) > maxDescription {
		return nil
	}
	_, _, err := s.api.PullRequests.Edit(ctx, s.owner, s.repo, pull.GetNumber(), &gogithub.PullRequest{Body: &body})
	return err
}

// withSection replaces the text between the project's markers, or appends them.
// With anything but one intact pair it cannot tell which text is the author's,
// and changes nothing.
func withSection(body, project, text string) string {
	start, end := summary.Marker("start", project), summary.Marker("end", project)
	marked := start + "\n" + text + "\n" + end
	starts, ends := strings.Count(body, start), strings.Count(body, end)
	before, rest, _ := strings.Cut(body, start)
	_, after, ordered := strings.Cut(rest, end)
	switch {
	case body == "":
		return marked
	case starts == 0 && ends == 0:
		return body + "\n\n" + marked
	case starts == 1 && ends == 1 && ordered:
		return before + marked + after
	default:
		return body
	}
}
