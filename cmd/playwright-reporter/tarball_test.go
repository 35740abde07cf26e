package reporter_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	reporter "flakeward/cmd/playwright-reporter"
	"flakeward/internal/core/version"
)

func TestTarballInstallsOfflineAndLoadsBothWays(t *testing.T) {
	tarball, err := reporter.Tarball("")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	for name, content := range map[string][]byte{"package.json": []byte("{}"), "reporter.tgz": tarball} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run := func(name string, args ...string) string {
		t.Helper()
		command := exec.Command(name, args...)
		command.Dir = folder
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	run("npm", "install", "--offline", "--no-audit", "--no-fund", "./reporter.tgz")

	got := run("node", "-e", `import('flakeward-playwright').then((imported) => console.log(
		typeof imported.default.prototype.printsToStdio,
		imported.default === require('flakeward-playwright'),
		require('flakeward-playwright/package.json').version,
		require('flakeward-playwright/dist/version').version))`)
	if want := "function true " + version.Number + " " + version.Number; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTarballIsReproducible(t *testing.T) {
	first, _ := reporter.Tarball("")
	second, _ := reporter.Tarball("")
	if len(first) == 0 || !bytes.Equal(first, second) {
		t.Errorf("two tarballs differ: %d and %d bytes", len(first), len(second))
	}
}
