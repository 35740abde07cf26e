package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/wire"
)

func TestImportPreviewsAndAppliesOnlyWithYes(t *testing.T) {
	t.Parallel()
	s, w := siteWithTests(t)
	w.write("list.csv", "\ufeffTest;Reason\r\nCart > Empties;Slow, sometimes\r\nlogin › remember;\r\n")
	w.write("bad.csv", "Test,Colour,Until\ncart › empties,red,soon\n")
	w.write("large.txt", strings.Repeat("a long name\n", 200_000))

	w.flakeward("quarantines", "import", "list.csv").expect(2, "Not seen yet", "Did you mean “login › remembers”?", "Slow, sometimes", "pass --yes")
	w.flakeward("quarantines", "import", "bad.csv", "--yes").expect(2, "Line 1: The column “Colour”", "Line 2: The end date")
	w.flakeward("quarantines", "import", "large.txt", "--yes").expect(2, "larger than 512 KiB")
	w.flakeward("quarantines", "import", "missing.txt").expect(2, "missing.txt")
	w.flakeward("quarantines", "list").expect(0, "No active quarantines")

	assert.Equal(t, 2, fromJSON[wire.ImportPlan](t, w.flakeward("quarantines", "import", "list.csv", "--yes", "--json").expect(0, "Quarantined 2 tests.").stdout).New)
	w.flakeward("quarantines", "import", "list.csv").expect(0, "Already quarantined", "nothing to import")
	s.asCI(w).flakeward("quarantines", "import", "list.csv", "--yes").expect(5)
}

func TestAnImportFromStandardInputCoversATestsFirstRun(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	w := s.as(s.project.Owner, scripted(t))
	cmd := w.command("quarantines", "import", "-", "--yes")
	cmd.Stdin = strings.NewReader("cart > adds\n")
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, string(output))

	s.asCI(w).runScript("rm -f out.xml; cp covered.xml out.xml; exit 1").expect(0, allCovered, "Run #1")
}
