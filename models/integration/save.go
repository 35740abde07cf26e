package integration

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"strings"
	"unicode"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

const (
	maxWebhooks     = 20
	maxSecretLength = 10_000
)

// Change is an edit of an integration. What it leaves unset keeps its value, or its default.
type Change struct {
	Settings func(*models.IntegrationSettings)
	Secret   string
	Enabled  *bool
}

// Connect creates or edits the project's integration of one of [models.ServiceKinds].
func (s *Service) Connect(ctx context.Context, access models.Access, kind models.IntegrationKind, change Change) (models.Integration, error) {
	return s.write(ctx, access, func(tx *models.Tx, integration *models.Integration) error {
		*integration = Unsaved(kind, access.Project)
		err := tx.Where("project_id = ? AND kind = ?", access.Project.ID, kind).Limit(1).Find(integration).Error
		if err == nil {
			err = s.save(tx, access, integration, change)
		}
		if err != nil {
			return err
		}
		return retryRefusedCommits(tx, *integration)
	})
}

// AddWebhook creates a webhook, and returns its signing secret this once.
func (s *Service) AddWebhook(ctx context.Context, access models.Access, change Change) (webhook models.Integration, secret string, err error) {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // It never fails.
	change.Secret = "whsec_" + base64.StdEncoding.EncodeToString(key)
	webhook, err = s.write(ctx, access, func(tx *models.Tx, webhook *models.Integration) error {
		var count int64
		if err := tx.Model(webhook).Where("project_id = ? AND kind = ?", access.Project.ID, models.Webhook).Count(&count).Error; err != nil {
			return err
		}
		if count >= maxWebhooks {
			return apperr.Conflict("A project can have at most %d webhooks.", maxWebhooks)
		}
		*webhook = Unsaved(models.Webhook, access.Project)
		return s.save(tx, access, webhook, change)
	})
	return webhook, change.Secret, err
}

// EditWebhook changes a webhook. Its secret stays the same.
func (s *Service) EditWebhook(ctx context.Context, access models.Access, id int64, change Change) (models.Integration, error) {
	change.Secret = ""
	return s.write(ctx, access, func(tx *models.Tx, webhook *models.Integration) (err error) {
		if *webhook, err = find(tx.DB, access, WebhookRef(id)); err != nil {
			return err
		}
		return s.save(tx, access, webhook, change)
	})
}

// Remove deletes an integration with its secret, its deliveries and its links to tickets.
func (s *Service) Remove(ctx context.Context, access models.Access, ref Ref) (models.Integration, error) {
	return s.write(ctx, access, func(tx *models.Tx, integration *models.Integration) (err error) {
		if *integration, err = find(tx.DB, access, ref); err != nil {
			return err
		}
		if err := tx.Delete(integration).Error; err != nil {
			return err
		}
		return tx.Audit(access, models.Event{Action: "integration.removed", Summary: "Removed " + describe(*integration)})
	})
}

func (s *Service) write(ctx context.Context, access models.Access, change func(*models.Tx, *models.Integration) error) (integration models.Integration, err error) {
	err = s.store.WriteAs(ctx, access, models.Administer, func(tx *models.Tx, access models.Access) error { return change(tx, &integration) })
	return integration, err
}

// Unsaved returns an integration as it starts out, before it has a secret.
func Unsaved(kind models.IntegrationKind, project *models.Project) models.Integration {
	return models.Integration{ProjectID: project.ID, Kind: kind, Settings: defaults(kind, project), Enabled: true}
}

func (s *Service) save(tx *models.Tx, access models.Access, integration *models.Integration, change Change) error {
	if access.Project.Sample {
		return apperr.Conflict("A sample project sends nothing to outside services. Connect them in a project of your own.")
	}
	event := models.Event{Action: "integration.updated", Summary: "Changed "}
	if integration.ID == 0 {
		event = models.Event{Action: "integration.created", Summary: "Added "}
	}
	if err := s.apply(integration, change); err != nil {
		return err
	}
	if err := tx.Save(integration).Error; err != nil {
		return err
	}
	event.Summary += describe(*integration)
	return tx.Audit(access, event)
}

func (s *Service) apply(integration *models.Integration, change Change) error {
	before := *integration
	if change.Settings != nil {
		change.Settings(&integration.Settings)
	}
	if change.Enabled != nil {
		integration.Enabled = *change.Enabled
	}
	if err := cleanAddresses(integration.Kind, &integration.Settings); err != nil {
		return err
	}
	secret, err := s.secretFor(before, integration.Settings, strings.TrimSpace(change.Secret))
	if err != nil {
		return err
	}
	if err := clean(integration.Kind, &integration.Settings, secret); err != nil {
		return err
	}
	newSecret := strings.TrimSpace(change.Secret) != ""
	if newSecret {
		integration.Secret = s.keys.Seal(secretPurpose, secret)
	}
	if newSecret || accountOf(before.Settings, "") != accountOf(integration.Settings, "") {
		forgetOutcomes(integration)
	}
	return nil
}

// forgetOutcomes makes an integration untested again, since its calls so far went elsewhere or as someone else.
func forgetOutcomes(i *models.Integration) {
	i.Failing, i.MessagesFailing, i.LastOKAt, i.LastError, i.LastErrorAt = false, false, nil, "", nil
}

// secretFor returns the given secret or else the stored one. The stored one never follows an
// integration to another address, where whoever made the edit could read it.
func (s *Service) secretFor(before models.Integration, after models.IntegrationSettings, given string) (string, error) {
	switch {
	case len(given) > maxSecretLength || !strings.HasPrefix(given, "-----BEGIN") && strings.ContainsFunc(given, unicode.IsSpace):
		return "", apperr.Invalid("secret", "Paste the secret alone, with no spaces or other text.")
	case given != "" || before.Kind == models.Webhook:
		return given, nil
	case before.ID == 0:
		return "", apperr.Invalid("secret", "Enter the secret that %s gave you.", before.Kind.Label())
	case after.URL != before.Settings.URL || after.GatewayURL != before.Settings.GatewayURL:
		return "", apperr.Invalid("secret", "Enter the secret again, because the address has changed.")
	}
	stored, err := s.keys.Open(secretPurpose, before.Secret)
	if err != nil {
		return "", apperr.Invalid("secret", "Enter the secret again, because the server's secret key has changed.")
	}
	return stored, nil
}

// describe names an integration in events. Every member can read those, and a webhook's path may be a secret.
func describe(integration models.Integration) string {
	if integration.Kind == models.Webhook {
		return "the webhook to " + HostOf(integration.Settings.URL)
	}
	return "the " + integration.Kind.Label() + " integration"
}
