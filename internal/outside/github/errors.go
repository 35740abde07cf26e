package github

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v93/github"

	"flakeward/internal/outside/call"
	"flakeward/internal/server/delivery"
)

const service call.Service = "GitHub"

// explain sorts an error of the library. GitHub's rate limits come as 403 as
// well as 429, and only they are worth waiting for.
func explain(err error) error {
	if err == nil || delivery.IsPermanent(err) {
		return err
	}
	if limited, ok := errors.AsType[*gogithub.RateLimitError](err); ok {
		return rateLimited(time.Until(limited.Rate.Reset.Time), limited.Response, limited.Message)
	}
	if limited, ok := errors.AsType[*gogithub.AbuseRateLimitError](err); ok {
		return rateLimited(time.Minute, limited.Response, limited.Message)
	}
	if moved, ok := errors.AsType[*gogithub.RedirectionError](err); ok {
		return service.Refused(moved.StatusCode, nil, "check the API address and the repository")
	}
	if refusal, ok := errors.AsType[*gogithub.ErrorResponse](err); ok {
		if strings.Contains(refusal.Message, "secondary rate limit") {
			return rateLimited(time.Minute, refusal.Response, refusal.Message)
		}
		return service.Refused(refusal.Response.StatusCode, refusal.Response.Header, detail(refusal))
	}
	return service.Unreached(err)
}

// either is [delivery.Either] for errors that [explain] has yet to sort.
func either(first, second error) error {
	if second != nil && (first == nil || delivery.IsPermanent(explain(first))) {
		return second
	}
	return first
}

// rateLimited asks for the given wait, unless the answer has a Retry-After header.
func rateLimited(wait time.Duration, response *http.Response, message string) error {
	err := service.Answered(response.StatusCode, response.Header, message)
	if response.Header.Get("Retry-After") != "" {
		return err
	}
	return delivery.RetryAfter(wait, err)
}

func detail(refusal *gogithub.ErrorResponse) string {
	parts := []string{refusal.Message}
	for _, problem := range refusal.Errors {
		parts = append(parts, cmp.Or(problem.Message, problem.Error()))
	}
	if needed := refusal.Response.Header.Get("X-Accepted-GitHub-Permissions"); needed != "" {
		parts = append(parts, "it needs the permission "+needed)
	}
	return strings.Join(parts, "; ")
}

// statusOf returns the status of a refusal, or zero for any other error.
func statusOf(err error) int {
	if refusal, ok := errors.AsType[*gogithub.ErrorResponse](err); ok {
		return refusal.Response.StatusCode
	}
	return 0
}
