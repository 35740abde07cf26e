package handlers

import (
	"errors"
	"io/fs"
	"net/http"
	"path"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"flakeward/internal/server/download"
	"flakeward/views/paths"
)

// ServeReporter offers the Playwright reporter's npm tarball, so that installing it needs no registry.
func ServeReporter(e *echo.Echo, tarball func(pinned string) ([]byte, error)) {
	const pinned = "Pacote-Integrity" // npm sends its lockfile's checksum in this header.
	offer(e, paths.Reporter, func(c echo.Context) error {
		content, err := tarball(c.Request().Header.Get(pinned))
		if err != nil {
			return err
		}
		// With no-store, npm would pin no checksum.
		c.Response().Header().Set(echo.HeaderCacheControl, "no-cache")
		return c.Blob(http.StatusOK, "application/gzip", content)
	})
}

// ServeClients offers the command line, and the script that installs it.
func ServeClients(e *echo.Echo, shelf *download.Shelf, baseURL string) {
	script := download.InstallScript(baseURL)
	offer(e, paths.InstallScript, func(c echo.Context) error { return c.String(http.StatusOK, script) })
	// FLAKEWARD_URL may end in a slash.
	e.Pre(middleware.Rewrite(map[string]string{"^/" + paths.InstallScript: paths.InstallScript}))

	types := map[string]string{".gz": "application/gzip", ".zip": "application/zip", ".txt": echo.MIMETextPlainCharsetUTF8}
	offer(e, paths.Downloads+":file", func(c echo.Context) error {
		name := c.Param("file")
		item, err := shelf.Get(name)
		if errors.Is(err, fs.ErrNotExist) {
			return c.String(http.StatusNotFound, "This server has no such download. "+paths.Downloads+download.Checksums+" lists its clients.\n")
		}
		if err != nil {
			return err
		}
		header := c.Response().Header()
		header.Set(echo.HeaderContentType, types[path.Ext(name)])
		// An upgrade keeps the names, so a proxy must ask before it pairs an old archive with new checksums.
		header.Set(echo.HeaderCacheControl, "no-cache")
		header.Set("ETag", `"`+item.Sum+`"`)
		http.ServeContent(c.Response(), c.Request(), name, time.Time{}, item.Content)
		return nil
	})
}

func offer(e *echo.Echo, path string, handler echo.HandlerFunc) {
	e.Match([]string{http.MethodGet, http.MethodHead}, path, handler)
}
