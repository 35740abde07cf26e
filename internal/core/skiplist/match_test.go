package skiplist_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/core/skiplist"
)

const (
	playwright = "cart.spec.ts › Cart › adds an item"
	vitest     = "src/sum.test.ts › sum > of none"
	pytest     = "tests.test_cart.TestTotal › test_tax[de]"
	goTest     = "example.com/shop › TestCart/empty"
	java       = "com.shop.CartTest › empties()"
	jest       = "Price › Price rounds up"
	namesake   = "admin/price.test.js › Price › Price rounds up"
	rspec      = "spec.user_spec › User#name is joined"
)

var project = []skiplist.Test{
	{Name: playwright, File: "cart.spec.ts", Path: "web/e2e/cart.spec.ts", Framework: "playwright"},
	{Name: vitest, File: "src/sum.test.ts", Framework: "vitest"},
	{Name: pytest, Path: "api/tests/test_cart.py", RunnerID: "TestTotal::test_tax[de]", Framework: "pytest"},
	{Name: "tests.test_cart.TestTotal › test_tax[DE]", Framework: "pytest"},
	{Name: goTest, Framework: "go"},
	{Name: java},
	{Name: jest, Path: "web/price.test.js", Framework: "jest"},
	{Name: namesake, Path: "admin/price.test.js", Framework: "jest"},
	{Name: rspec, File: "spec/user_spec.rb", Path: "spec/user_spec.rb", RunnerID: "1:2"},
	{Name: "admin/cart.spec.ts › Cart › empties"},
	{Name: "shop › opens"}, {Name: "shop › x > 1"}, {Name: "admin › shop › closes"}, {Name: "admin › opens"}, {Name: `"quoted"`},
}

func matchesOf(list skiplist.List) []skiplist.Match {
	matcher := skiplist.NewMatcher(list.Entries)
	for i, test := range project {
		test.ID = int64(i + 1)
		matcher.Offer(test)
	}
	return matcher.Matches()
}

func match(t *testing.T, text string) skiplist.Match {
	t.Helper()
	list := skiplist.Read([]byte(text))
	require.Empty(t, problems(list), text)
	require.Len(t, list.Entries, 1, text)
	return matchesOf(list)[0]
}

func TestEverySpellingFindsItsTest(t *testing.T) {
	for want, spellings := range map[string][]string{
		playwright: {
			playwright, "CART.SPEC.TS > cart > Adds  an item", "cart.spec.ts::Cart::adds an item", "adds an item", "Cart > adds an item",
			"[chromium] › cart.spec.ts:12:5 › Cart › adds an item", `web\e2e\cart.spec.ts › Cart › adds an item`, "File,Test\n./e2e/cart.spec.ts,adds an item",
			"- project: chromium\n  file: cart.spec.ts\n  description: Cart adds an item\n  strict: true",
		},
		vitest: {"src/sum.test.ts > sum > of none", "---\n# Kept by hand\n- file: ./src/sum.test.ts\n  description: 'sum > of none'"},
		pytest: {
			"tests/test_cart.py::TestTotal::test_tax[de]", "api/tests/test_cart.py::TestTotal::test_tax[de]", "test_tax[de]",
			"- {file: tests/test_cart.py, description: 'TestTotal::test_tax[de]'}", "- id: tests/test_cart.py::TestTotal::test_tax[de]",
		},
		goTest:         {"example.com/shop.TestCart/empty", "shop.TestCart/empty", "- package: example.com/shop\n  description: TestCart/empty"},
		java:           {"com.shop.CartTest#empties", "CartTest.empties()", "- assembly: Shop.dll\n  description: com.shop.CartTest.empties"},
		jest:           {jest, "- file: web/price.test.js\n  description: Price > rounds up"},
		namesake:       {"- file: admin/price.test.js\n  description: Price > rounds up", "Test,File\n" + jest + ",admin/price.test.js"},
		rspec:          {"User#name is joined", "- description: User#name is joined\n  file: ./spec/user_spec.rb"},
		"shop › x > 1": {"shop › x > 1", "shop>x>1"},
		`"quoted"`:     {`"quoted"`},
	} {
		for _, text := range spellings {
			if found := match(t, text).Tests; assert.Len(t, found, 1, text) {
				assert.Equal(t, want, found[0].Name, text)
			}
		}
	}
}

func TestAnAmbiguousNameGivesAllItsTests(t *testing.T) {
	for _, text := range []string{"opens", "- description: Price rounds up", "test_tax[De]"} {
		assert.Len(t, match(t, text).Tests, 2, text)
	}
}

func TestAnUnseenNameIsSpelledAsRunsWillAndMeansNoOtherTest(t *testing.T) {
	for text, want := range map[string]string{
		"SHOP > closes":                      "shop › closes",
		"cart.spec.ts › Cart › empties":      "cart.spec.ts › Cart › empties",
		"shop::New one":                      "shop › New one",
		"shop › y > 2":                       "shop › y > 2",
		"cart.spec.ts › adds an item":        "cart.spec.ts › adds an item",
		"cart.spec.ts:3:1 > cart > removes":  "cart.spec.ts › Cart › removes",
		"src/sum.test.ts > sum > of two":     "src/sum.test.ts › sum > of two",
		"tests/test_cart.py::test_tax[de]":   "tests.test_cart › test_tax[de]",
		"tests/test_new.py::A::test_b[c::d]": "tests.test_new.A › test_b[c::d]",
		"example.com/shop.TestCart/full":     "example.com/shop › TestCart/full",
		"com.shop.UserTest#signsIn":          "com.shop.UserTest › signsIn",
		"a bare title":                       "a bare title",

		"- file: other.spec.ts\n  description: Cart > adds an item":   "other.spec.ts › Cart › adds an item",
		"- package: example.com/bank\n  description: TestCart/empty":  "example.com/bank › TestCart/empty",
		"- file: other/price.test.js\n  description: Price rounds up": "other/price.test.js › Price rounds up",
	} {
		found := match(t, text)
		assert.Empty(t, found.Tests, text)
		assert.Equal(t, want, found.Unseen, text)
	}
}

func TestASlipGetsASuggestion(t *testing.T) {
	assert.Equal(t, playwright, match(t, "cart.spec.ts › Cart › ads an item").Near)
	assert.Equal(t, playwright, match(t, "adds an itm").Near)
	assert.Empty(t, match(t, "login.spec.ts › remembers").Near)
	assert.Equal(t, "shop › opens", match(t, "shop › opens;Slow").FirstCell)
	assert.Empty(t, match(t, "shop › opens, then closes").FirstCell)
}
