package handlers_test

import (
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	reporter "flakeward/cmd/playwright-reporter"
	"flakeward/handlers"
	"flakeward/internal/core/version"
	"flakeward/views/paths"
)

func TestALockfileKeepsInstallingItsReporterAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	var upgraded atomic.Bool
	routes := echo.New()
	handlers.ServeReporter(routes, func(pinned string) ([]byte, error) {
		if upgraded.Load() {
			return reporter.Tarball(pinned)
		}
		return os.ReadFile("../cmd/playwright-reporter/released/0.1.0.tgz")
	})
	server, folder := httptest.NewServer(routes), t.TempDir()
	t.Cleanup(server.Close)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "package.json"), []byte("{}"), 0o600))
	run := func(name string, args ...string) string {
		command := exec.CommandContext(t.Context(), name, args...)
		command.Dir = folder
		output, err := command.CombinedOutput()
		require.NoError(t, err, string(output))
		return strings.TrimSpace(string(output))
	}
	installed := func(cache string, args ...string) string {
		run("npm", append(args, "--no-audit", "--no-fund", "--no-update-notifier", "--noproxy=127.0.0.1", "--cache", cache)...)
		return run("node", "-p", "require('flakeward-playwright/package.json').version")
	}

	laptop, ci := t.TempDir(), t.TempDir()
	assert.Equal(t, "0.1.0", installed(laptop, "install", "-D", server.URL+paths.Reporter))
	upgraded.Store(true)
	assert.Equal(t, "0.1.0", installed(ci, "ci"))
	assert.Equal(t, version.Number, installed(laptop, "install", "-D", server.URL+paths.Reporter))
	assert.Equal(t, version.Number, installed(ci, "ci"))
}
