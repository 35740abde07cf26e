package controls

import (
	"fmt"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"flakeward/handlers/web"
	"flakeward/internal/core/skiplist"
	"flakeward/models"
	"flakeward/views/controlview"
	"flakeward/views/layout"
	"flakeward/views/paths"
)

func (h handler) importDialog(c echo.Context, access models.Access) error {
	return showImport(c, http.StatusOK, controlview.Import{Project: access.Project})
}

// importList previews the list, and imports it once the form comes back with the preview's digest.
func (h handler) importList(c echo.Context, access models.Access) error {
	content, err := sentList(c)
	if err != nil {
		return err
	}
	ctx, list, status := c.Request().Context(), skiplist.Read(content), http.StatusOK
	// A file that is not text must not take the place of what was pasted.
	d := controlview.Import{Project: access.Project, Text: list.Text}
	if d.Text == "" {
		d.Text = c.FormValue("text")
	}
	if web.Checked(c, "edit") {
		return showImport(c, status, d)
	}
	if digest := c.FormValue("digest"); digest != "" {
		done, err := h.quarantines.Import(ctx, access, list, digest)
		problems, refusal, refused := web.Refusal(err)
		if err == nil {
			return web.Saved(c, paths.Controls(access.Project.Slug, ""), done.Summary)
		} else if !refused {
			return err
		}
		d.Error, status = problems[""], refusal
	}
	if d.Plan, err = h.quarantines.PreviewImport(ctx, access, list); err != nil {
		return err
	}
	if len(d.Plan.Problems) > 0 {
		status = http.StatusUnprocessableEntity
	}
	return showImport(c, status, d)
}

// sentList returns the chosen file, or else the pasted text.
func sentList(c echo.Context) ([]byte, error) {
	form := c.Request().MultipartForm
	if form == nil || len(form.File["file"]) == 0 {
		return []byte(c.FormValue("text")), nil
	}
	file, err := form.File["file"][0].Open()
	if err != nil {
		return nil, fmt.Errorf("open the chosen file: %w", err)
	}
	defer file.Close()
	return io.ReadAll(file)
}

func showImport(c echo.Context, status int, d controlview.Import) error {
	return web.RenderDialog(c, status, "Import a skip list", layout.NavControls, controlview.ImportDialog(d))
}
