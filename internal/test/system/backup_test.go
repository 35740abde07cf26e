//go:build unix

package system

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/test/kit/pgtest"
)

func secretKey(t *testing.T, data string) string {
	t.Helper()
	key, err := os.ReadFile(filepath.Join(data, "secret-key"))
	require.NoError(t, err)
	return string(key)
}

func TestBackupWhileServingThenRestore(t *testing.T) {
	data, file := pgtest.DataDir(t), filepath.Join(t.TempDir(), "flakeward.backup")
	original := serve(t, "--data", data)
	token := original.newProject()
	uploads := startLoad(original, token)
	original.must("POST", projectPath+"/quarantines", object{"test": testName(7), "reason": "tab\tand\\slash"})
	before := int(uploads.acknowledged.Load())
	output, code := flakeward(t, "backup", file, "--data", data)
	require.Zero(t, code, output)
	uploads.stop()

	output, code = flakeward(t, "restore", file, "--data", data)
	assert.Equal(t, 4, code, output)
	assert.EqualValues(t, uploads.sent.Load(), original.wholeRuns(), "the original was disturbed")

	for name, extra := range map[string][]string{"embedded": nil, "external": {"--database-url", pgtest.Empty(t)}} {
		t.Run(name, func(t *testing.T) {
			folder := pgtest.DataDir(t)
			target := append([]string{"--data", folder}, extra...)
			output, code := flakeward(t, append([]string{"restore", file}, target...)...)
			require.Zero(t, code, output)
			assert.Equal(t, secretKey(t, data), secretKey(t, folder))

			restored := launch(t, nil, target...).ready()
			runs := restored.wholeRuns()
			assert.GreaterOrEqual(t, runs, before)
			assert.Len(t, restored.list("/quarantines"), 1)
			restored.mustUpload(token, 2*maxUploads)
			assert.Equal(t, runs+1, restored.wholeRuns())
		})
	}
}

var record = flag.String("record", "", "before restoring, write this build's backup to testdata/NAME.backup")

// Each file in testdata was written by the release that it is named after. Add one when a release changes the schema.
func TestBackupsOfEveryReleaseOpenWithTodaysMigrations(t *testing.T) {
	if *record != "" {
		recordBackup(t, filepath.Join("testdata", *record+".backup"))
	}
	sampleRuns := map[string]int{"0.1.0.backup": 120, "0.2.0.backup": 140}
	files, err := filepath.Glob("testdata/*.backup")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		target := []string{"--data", t.TempDir(), "--database-url", pgtest.Empty(t)}
		output, code := flakeward(t, append([]string{"restore", file}, target...)...)
		require.Zero(t, code, output)

		s := launch(t, nil, target...).ready()
		assert.Equal(t, 1, s.wholeRuns())
		assert.Equal(t, 1, count(t, s.databaseURL(), "SELECT count(*) FROM quarantines WHERE "+inShop)) // it may have expired since
		s.mustUpload(ownerToken, 2)
		assert.Equal(t, testsInARun, count(t, s.databaseURL(), "SELECT count(*) FROM tests WHERE "+inShop), "the new run did not join the old tests")
		s.readWholeSample(sampleRuns[filepath.Base(file)])
	}
}

// readWholeSample asks for everything about the sample project, whose month of history fills most tables.
func (s *server) readWholeSample(runs int) {
	const sample = "/api/v1/projects/sample"
	each := func(list, key string, paths ...string) int {
		items := s.must("GET", sample+list+"?limit=1000", nil)["items"].([]any)
		for _, item := range items {
			for _, path := range paths {
				s.must("GET", fmt.Sprint(sample, list, "/", item.(object)[key], path), nil)
			}
		}
		return len(items)
	}
	assert.Equal(s.t, runs, each("/runs", "number", ""))
	assert.NotZero(s.t, each("/tests", "id", "", "/errors", "/health", "/results"))
	assert.NotZero(s.t, each("/events", "id"))
	for _, path := range []string{"/overview", "/quarantines", "/reliability", "/rules", "/watches"} {
		s.must("GET", sample+path, nil)
	}
}

func recordBackup(t *testing.T, file string) {
	source := []string{"--data", t.TempDir(), "--database-url", pgtest.Empty(t)}
	s := serve(t, source...)
	s.mustUpload(s.newProject(), 1)
	s.must("POST", projectPath+"/quarantines", object{"test": testName(7), "reason": "flaky"})
	s.must("POST", "/api/v1/admin/sample-project", nil)
	output, code := flakeward(t, append([]string{"backup", file}, source...)...)
	require.Zero(t, code, output)
}
