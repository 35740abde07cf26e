package cli_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"flakeward/internal/core/wire"
	"flakeward/internal/test/kit"
)

func TestUploadsFollowTheRepositorysCodeOwners(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	root := s.asCI(newWorkspace(t))
	root.setenv("CI=true")
	git := func(date string, args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=T", "-c", "user.email=t@example.com"}, args...)...)
		cmd.Dir, cmd.Env = root.dir, append(os.Environ(), "GIT_COMMITTER_DATE="+date+"T10:00:00Z")
		output, err := cmd.CombinedOutput()
		require.NoError(t, err, string(output))
	}
	commit := func(date string) {
		git(date, "add", "-A")
		git(date, "commit", "-qm", date)
	}
	const report = `<testsuite name="shop"><testcase name="a" file="a.py"/>
		<testcase name="b" file="a.py"><properties><property name="owner" value="@Shop/Own"/></properties></testcase></testsuite>`
	var output string
	upload := func(from *workspace, dir string) string {
		t.Helper()
		w := &workspace{t: t, dir: filepath.Join(from.dir, dir), env: from.env}
		w.write("out.xml", report)
		output = w.flakeward("upload", "--exit-code", "0", "out.xml").expect(0, "Run #").stderr
		require.NoError(t, os.Remove(filepath.Join(w.dir, "out.xml")))
		var owners []string
		for _, test := range kit.Decode[wire.List[wire.Test]](s.project.Owner.Must(http.MethodGet, s.project.API+"/tests", nil)).Items {
			owners = append(owners, strings.Join(test.Owners, " "))
		}
		return strings.Join(owners, ", ")
	}
	git("2020-01-01", "init", "-q")
	root.write("api/a.py", "")
	root.write("CODEOWNERS", "* @old\n")
	commit("2020-01-01")
	root.write(".github/CODEOWNERS", "\ufeff/api/ @new\r\n")
	commit("2020-01-02")
	assert.Equal(t, "@new, @shop/own", upload(root, "api"))

	git("2020-01-02", "checkout", "-q", "HEAD^")
	assert.Equal(t, "@new, @shop/own", upload(root, "api"), "an older commit's build came late")
	git("2020-01-02", "checkout", "-q", "-")

	bare := s.asCI(newWorkspace(t))
	bare.setenv("CI=true")
	assert.Equal(t, "@new, @shop/own", upload(bare, "."), "a job with no checkout")

	require.NoError(t, os.RemoveAll(filepath.Join(root.dir, ".github")))
	assert.Equal(t, "@new, @shop/own", upload(root, "api"), "a sparse checkout")

	root.write("CODEOWNERS", strings.Repeat("* @large\n", 60_000))
	commit("2020-01-03")
	assert.Equal(t, "@new, @shop/own", upload(root, "api"))
	assert.Contains(t, output, "CODEOWNERS was not read: it is larger than 512 KiB")

	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("* @powershell\r\n")
	require.NoError(t, err)
	root.write("CODEOWNERS", wide)
	commit("2020-01-04")
	assert.Equal(t, "@powershell, @shop/own", upload(root, "api"))

	require.NoError(t, os.Remove(filepath.Join(root.dir, "CODEOWNERS")))
	commit("2020-01-05")
	assert.Equal(t, ", @shop/own", upload(root, "api"), "the file was deleted")
}
