package integrationview

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/models"
)

func TestExampleKeyFitsAConnectedTracker(t *testing.T) {
	form := TicketForm{Trackers: []models.Integration{{Kind: models.GitLab}, {Kind: models.GitHub}}}
	assert.Equal(t, "#12", form.exampleKey())

	form.Trackers = append(form.Trackers, models.Integration{Kind: models.Jira})
	assert.Equal(t, "QA-12", form.exampleKey())
}
