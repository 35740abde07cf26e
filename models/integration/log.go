package integration

import (
	"cmp"
	"context"
	"time"

	"gorm.io/gorm"

	"flakeward/internal/server/apperr"
	"flakeward/models"
)

// logRetention is how long a delivery stays in the log.
const logRetention = 30 * 24 * time.Hour

// Deliveries returns an integration's log, newest first.
func (s *Service) Deliveries(ctx context.Context, access models.Access, ref Ref, page models.Page) (models.Paged[models.Delivery], error) {
	integration, err := s.Get(ctx, access, ref)
	if err != nil {
		return models.Paged[models.Delivery]{}, err
	}
	return models.Fetch[models.Delivery](s.store.DB(ctx).Model(&models.Delivery{}).
		Where("integration_id = ?", integration.ID).Order("queued_at DESC, id DESC"), page)
}

// Replay sends a delivery again, with the same id and body. For a code host it shows the commit's present gate.
func (s *Service) Replay(ctx context.Context, access models.Access, ref Ref, deliveryID int64) (replayed models.Delivery, err error) {
	_, err = s.write(ctx, access, func(tx *models.Tx, integration *models.Integration) error {
		if *integration, err = find(tx.DB, access, ref); err != nil {
			return err
		}
		if !integration.Enabled {
			return apperr.Conflict("Turn on %s first.", describe(*integration))
		}
		found, err := requeue(tx, "id = ? AND integration_id = ?", deliveryID, integration.ID)
		if len(found) == 0 {
			return models.OrNotFound(cmp.Or(err, gorm.ErrRecordNotFound), "delivery")
		}
		replayed = found[0]
		return err
	})
	return replayed, err
}

// PruneLog deletes the deliveries that have left the log.
func (s *Service) PruneLog(ctx context.Context) error {
	return s.store.DB(ctx).Where("queued_at < ?", s.store.Now().Add(-logRetention)).Delete(&models.Delivery{}).Error
}
