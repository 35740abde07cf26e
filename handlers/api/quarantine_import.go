package api

import (
	"context"

	"flakeward/internal/core/skiplist"
	"flakeward/internal/core/wire"
	"flakeward/internal/server/apperr"
	"flakeward/models"
)

func listOf(body wire.Import) (skiplist.List, error) {
	if body.Text != "" && len(body.Content) > 0 {
		return skiplist.List{}, apperr.Invalid("content", "Give either text or content, not both.")
	}
	return skiplist.Read(append(body.Content, body.Text...)), nil
}

func (r quarantineRoutes) previewImport(ctx context.Context, access models.Access, in *Body[wire.Import]) (wire.ImportPlan, error) {
	list, err := listOf(in.Body)
	if err != nil {
		return wire.ImportPlan{}, err
	}
	return r.quarantines.PreviewImport(ctx, access, list)
}

func (r quarantineRoutes) importList(ctx context.Context, access models.Access, in *Body[wire.Import]) (wire.ImportPlan, error) {
	list, err := listOf(in.Body)
	if err != nil {
		return wire.ImportPlan{}, err
	}
	return r.quarantines.Import(ctx, access, list, in.Body.Digest)
}
