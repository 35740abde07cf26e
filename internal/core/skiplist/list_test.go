package skiplist_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"flakeward/internal/core/skiplist"
	"flakeward/internal/core/wire"
)

// said gives each entry as its name, reason, assignee and end.
func said(list skiplist.List) (entries []string) {
	for _, e := range list.Entries {
		end := ""
		if !e.End.IsZero() {
			end = e.End.Format(time.DateOnly)
		}
		entries = append(entries, strings.TrimRight(strings.Join([]string{e.Name, e.Reason, e.Assignee, end}, "|"), "|"))
	}
	return entries
}

func problems(list skiplist.List) string {
	var lines []string
	for _, problem := range list.Problems {
		lines = append(lines, problem.String())
	}
	return strings.Join(lines, "\n")
}

func TestATableReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "Test,Reason,Assignee,End date\nshop › a,\"Slow, sometimes\",Ann,2027-01-31\nshop › b,,,\n"
	tabs := "Test\tReason\tAssignee\tEnd date\r\nshop › a\tSlow, sometimes\tAnn\t2027-01-31\r\nshop › b\t\t\t\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabs)
	require.NoError(t, err)
	for name, text := range map[string]string{
		"clean":               clean,
		"byte order mark":     "\ufeff" + clean,
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":                tabs,
		"UTF-16":              utf16,
		"semicolons":          "Test;Reason;Assignee;End date\nshop › a;Slow, sometimes;Ann;31.1.2027\nshop › b",
		"sep line":            "sep=~\nTest~Reason~Assignee~End date\nshop › a~Slow, sometimes~Ann~31.1.2027\nshop › b",
		"Markdown":            "| Test | Reason | Assignee | End date |\n|---|---|:-:|---|\n| shop › a | Slow, sometimes | Ann | Jan 31 2027 |\n| shop › b | | | |",
		"title, empty rows":   "Skipped tests,,,\nOwner:,QA,,\n,,,\n\n" + strings.ReplaceAll(clean, "\n", ",,\n,,,\n"),
		"synonyms, any order": " EXPIRES (optional) , assigned_to ,Notes,Test Name\n31/01/2027, Ann , \"Slow, sometimes\",shop › a\n,,,shop › b\n",
		"fenced, coloured":    "```csv\n" + strings.Replace(clean, "shop › b", "\x1b[31mshop › b\x1b[0m", 1) + "```\n",
		"title like a name":   "QA › Skipped tests\n" + clean,
		"no-break spaces":     strings.ReplaceAll(clean, " ", "\u00a0"),
		"header twice":        strings.Replace(clean, "shop › b", "Test,Reason,Assignee,End date\nshop › b", 1),
		"description":         strings.Replace(clean, "Test", "Description", 1),
	} {
		list := skiplist.Read([]byte(text))
		assert.Empty(t, problems(list), name)
		assert.Equal(t, []string{"shop › a|Slow, sometimes|Ann|2027-01-31", "shop › b"}, said(list), name)
	}
}

func TestAPlainListIsNeitherATableNorYAML(t *testing.T) {
	names := []string{
		"name, email and phone are needed", "checks its id, email, phone", "accepts a name, reason and date", `says "hi"; then leaves`, "#total adds up", "[smoke] logs in", "file: is read", "form › needs id, name, reason", `"a" before "b"`,
		"a | b", "-1 is odd", "test",
	}
	for i := range len(names) - 1 {
		list := skiplist.Read([]byte(strings.Join(names[i:len(names)-1], "\n")))
		assert.Empty(t, problems(list), names[i])
		assert.Equal(t, names[i:len(names)-1], said(list))
	}
	assert.Equal(t, names, said(skiplist.Read([]byte(strings.Join(names, "\n")))))
	for _, text := range []string{
		"# Skipped\n\n  shop › a, b \r\n\r\nshop › c", "Test\nshop › a, b\nshop › c\n", "Flaky\n\nName\n\"shop › a, b\"\nshop › c\n",
		"- `shop › a, b`\n- **shop › c**\n", "shop › a, b;;\n;;\nshop › c;;\n",
		"1. shop › a, b\n2) [shop › c](https://example.com/c)", "- [ ] shop › a, b\n<!--\n- shop › d\n-->\n+ shop › c\n// shop › e\n#a.py::f",
	} {
		assert.Equal(t, []string{"shop › a, b", "shop › c"}, said(skiplist.Read([]byte(text))), text)
	}
}

func TestWhatSurroundsANameIsLeftOut(t *testing.T) {
	const warnings = "=== warnings summary ===\na.py::test_c\n  a.py:3: Warning\n\n-- Docs: https://docs.pytest.org/\n"
	for text, want := range map[string][]string{
		"a.py::test_a\n\n" + warnings + "1/3 tests collected (2 deselected) in 0.01s\n":          {"a.py::test_a"},
		"FAILED a.py::test_a[x - y] - assert [1]\n--deselect=a.py::test_b\na.py::test_c  # Slow": {"a.py::test_a[x - y]", "a.py::test_b", "a.py::test_c|Slow"},
		"- `shop › a` – Slow": {"shop › a|Slow"},
		"| Test | Reason | Owner | Until |\n|-|-|-|-|\n| a.py::test\\_a | x \\| y | - | n/a |": {"a.py::test_a|x | y"},
	} {
		list := skiplist.Read([]byte(text))
		assert.Empty(t, problems(list), text)
		assert.Equal(t, want, said(list), text)
	}
}

func TestEndDates(t *testing.T) {
	const endOfDay = "2027-01-31T23:59:59Z"
	for written, want := range map[string]string{
		"2027-01-31": endOfDay, "2027/1/31": endOfDay, "20270131": endOfDay, "31/01/2027": endOfDay, "1/31/27": endOfDay, "31.1.2027": endOfDay,
		"31. 01. 27": endOfDay, "Jan 31 2027": endOfDay, "JANUARY 31st, 2027": endOfDay, "31 January 2027": endOfDay, "31-Jan-27": endOfDay,
		"Sun, 31 Jan 2027": endOfDay, "46418": endOfDay, "2027年1月31日": endOfDay, "2027-01-31 00:00:00": endOfDay, "1/31/2027 12:00 AM": endOfDay,
		"3.4.2027": "2027-04-03T23:59:59Z", "04/04/2027": "2027-04-04T23:59:59Z", "1 Sept 2027": "2027-09-01T23:59:59Z",
		"2027-01-31T10:30:00Z": "2027-01-31T10:30:00Z", "2027-01-31T00:30:00.000+01:00": "2027-01-30T23:30:00Z", "1/31/2027 2:30 pm": "2027-01-31T14:30:00Z",
	} {
		list := skiplist.Read([]byte("Test;Until\na;" + written))
		require.Empty(t, problems(list), written)
		assert.Equal(t, want, list.Entries[0].End.Format(time.RFC3339), written)
	}
	for other, want := range map[string]string{"31/01/2027": "2027-04-03", "01/31/2027": "2027-03-04"} {
		assert.Equal(t, []string{"a|||" + want, "b|||2027-01-31"}, said(skiplist.Read([]byte("Test,Until\na,03/04/2027\nb,"+other))))
	}
}

func TestProblemsNameTheirLineAndCause(t *testing.T) {
	for text, wants := range map[string][]string{
		"Title\n\nTest,Colour,Until\na,red,soon\nb,,2027-02-30": {"Line 3: The column “Colour” is unknown", "Line 4: The end date “soon”", "Line 5: The end date"},
		"<!--\n-->\n- [x] a\n- ~~b~~\n- c":                      {"Line 3: This test is ticked", "Line 4: This test is ticked"},
		"Reason,Test\n# 12,a\n# A note,\nx,b":                   {"Line 2: This row begins like a comment"},
		"Colour;Test\nred;a":                                    {"Line 1: The column “Colour”"},
		"Tset,Reason\na,slow":                                   {"Line 1: The column “Tset”", "Line 1: No column holds"},
		"Test,Note,Reason\na,b,c":                               {"Line 1: The columns “Note” and “Reason”"},
		"Test,Reason,Until\na,\"two\nlines\",\n\nb,,03/04/2027": {"Line 5: The end date “03/04/2027” can be 3 April or March 4"},
		"Test,Until\na,31/01/2027\nb,01/31/2027\nc,03/04/2027":  {"Line 4: The end date “03/04/2027” can be"},
		"Test,Reason\na,slow, sometimes\n,why":                  {"Line 2: “sometimes” is in a column with no heading", "Line 3: This row names no test"},
		"Test,Reason\na,\"slow\nb,fast\n":                       {"Line 2: A cell begins with a quote"},
		"a\nb\ncaf\xe9\n":                                       {"Line 3: This line has bytes that are not UTF-8"},
		"\ufeffa\ncaf\xe9\n":                                    {"Line 2: This line has bytes that are not UTF-8"},
		"PK\x03\x04\x14\x00":                                    {"Save the sheet as CSV"},
		"Test,Reason\n\n":                                       {"names no tests"},
		"[]\n":                                                  {"names no tests"},
		"- description: a\n  colour: red\n- file: a.rb\n":       {"Line 2: The key “colour”", "Line 3: This entry has no description"},
		"- description: a\n- description: b: c\n":               {"Line 2: This looks like Captain's"},
		strings.Repeat("a\n", wire.MaxImportTests+1):            {"Line 1001: A list may name at most 1000 tests"},
		strings.Repeat("a", wire.MaxImportBytes+1):              {fmt.Sprintf("larger than %d KiB", wire.MaxImportBytes>>10)},
	} {
		list := skiplist.Read([]byte(text))
		assert.Len(t, list.Problems, len(wants), problems(list))
		for _, want := range wants {
			assert.Contains(t, problems(list), want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range []string{"Test;Until\n\"a\"\"\";3.4.27 1:00", "- description: a > b\n  file: a.py", "a.py::B::c[d::e]\n[x] › a.ts:1:2 › b"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		list := skiplist.Read(content)
		require.NotZero(t, len(list.Entries)+len(list.Problems))
		for _, match := range matchesOf(list) {
			require.True(t, len(match.Tests) > 0 || match.Unseen != "")
		}
	})
}
