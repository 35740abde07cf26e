package gitlab

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"time"

	"flakeward/internal/outside/call"
	"flakeward/internal/server/delivery"
)

const service call.Service = "GitLab"

var (
	errScope     = delivery.Permanent(errors.New("the GitLab token lacks a scope; create one with api"))
	errNotTheAPI = delivery.Permanent(errors.New("the answer is not from GitLab's API; check the site's address"))
)

// refusal is an error with the status that it was answered with.
type refusal struct {
	error
	status int
}

func (r refusal) Unwrap() error { return r.error }

// statusOf returns the status of a refusal, or zero for any other error.
func statusOf(err error) int {
	found, _ := errors.AsType[refusal](err)
	return found.status
}

func isNotFound(err error) bool { return statusOf(err) == http.StatusNotFound }

func refused(answer call.Answer) error {
	code, detail := problemIn(answer.Body)
	switch {
	case code == "insufficient_scope":
		return errScope
	case answer.Status == http.StatusConflict:
		// Someone else is writing a status of the same commit, which is over in seconds.
		return refusal{service.Answered(answer.Status, answer.Header, detail), answer.Status}
	case answer.Status == http.StatusUnauthorized && code == "":
		detail = "the token is wrong, expired or revoked"
	case answer.Status/100 == 3:
		detail = "check the site's address, and whether it starts with https://"
	}
	return refusal{service.Refused(answer.Status, answer.Header, detail), answer.Status}
}

// rateLimited reads RateLimit-Reset where there is no Retry-After. The limits of single endpoints send neither.
func rateLimited(answer call.Answer) error {
	err := service.Answered(answer.Status, answer.Header, "")
	if reset, unread := strconv.ParseInt(answer.Header.Get("RateLimit-Reset"), 10, 64); unread == nil && answer.Header.Get("Retry-After") == "" {
		if wait := time.Until(time.Unix(reset, 0)); wait > 0 {
			return delivery.RetryAfter(wait, err)
		}
	}
	return err
}

// problemIn reads both forms of an error: OAuth's, and a message that is a text or holds one for each field.
func problemIn(body []byte) (code, detail string) {
	var problem struct {
		Code        string `json:"error"`
		Description string `json:"error_description"`
		Message     json.RawMessage
	}
	_ = json.Unmarshal(body, &problem) // A proxy's page says nothing of use.
	if json.Unmarshal(problem.Message, &detail) != nil {
		detail = string(problem.Message)
	}
	return problem.Code, cmp.Or(problem.Description, detail, problem.Code)
}
