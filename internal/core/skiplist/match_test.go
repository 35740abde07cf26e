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

func matchesOf(list skiplist.List) []skiplist.Match { return matchesIn(project, list) }

func matchesIn(project []skiplist.Test, list skiplist.List) []skiplist.Match {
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
	assert.Empty(t, match(t, "example.com/shop.TestPay").Near, "a package in common is no likeness")
}

var monorepo = []skiplist.Test{
	{Name: "tests.test_cart › test_total", Path: "api/tests/test_cart.py", RunnerID: "test_total", Framework: "pytest"},
	{Name: "svc/tests/test_cart.py › tests.test_cart › test_total", Path: "svc/tests/test_cart.py", RunnerID: "test_total", Framework: "pytest"},
	{Name: "tests.test_cart › test_tax[de]", Path: "api/tests/test_cart.py", RunnerID: "test_tax[de]", Framework: "pytest"},
	{Name: "tests.test_user.TestName › test_joins", Path: "tests/test_user.py", Framework: "pytest"},
	{Name: "admin.tests.test_user › test_login", Path: "admin/tests/test_user.py", RunnerID: "test_login", Framework: "pytest"},
	{Name: "pay › tests.test_card › test_refund", Path: "pay/tests/test_card.py", RunnerID: "test_refund", Framework: "pytest"},
	{Name: "web › cart.spec.ts › Cart › adds", Path: "web/e2e/cart.spec.ts", Framework: "playwright"},
	{Name: "price.test.js › Price rounds up", Path: "web/price.test.js", Framework: "jest"},
	{Name: "Menu › Menu opens", Path: "menu.test.js", Framework: "jest"},
	{Name: "src/sum.test.ts › sum > of none", Path: "lib/src/sum.test.ts", Framework: "vitest"},
	{Name: "example.com/shop › TestCart", Path: "shop/cart_test.go", Framework: "go"},
	{Name: "admin.tests.test_role › test_grants", Path: "admin/tests/test_role.py", RunnerID: "test_grants", Framework: "pytest"},
}

func matchInMonorepo(text string) skiplist.Match {
	return matchesIn(monorepo, skiplist.Read([]byte(text)))[0]
}

func TestARunnersIDMeansNoNamesakeOfAnotherFolder(t *testing.T) {
	for text, want := range map[string][]string{
		"tests/test_cart.py::test_total":           {monorepo[0].Name, monorepo[1].Name},
		"api/tests/test_cart.py::test_total":       {monorepo[0].Name},
		"svc/tests/test_cart.py::test_total":       {monorepo[1].Name},
		monorepo[0].Name:                           {monorepo[0].Name},
		monorepo[1].Name:                           {monorepo[1].Name},
		"tests/test_card.py::test_refund":          {monorepo[5].Name},
		"pay › tests/test_card.py::test_refund":    {monorepo[5].Name},
		"Test,File\nMenu opens,/ci/menu.test.js":   {monorepo[8].Name},
		"Test,File\ntest_grants,test_role.py":      {monorepo[11].Name},
		"tests/test_role.py::test_grants":          nil,
		"bank › tests/test_card.py::test_refund":   nil,
		"Test,File\ntest_login,tests/test_user.py": nil,
		"Test,File\nMenu opens,admin/menu.test.js": nil,
	} {
		var names []string
		for _, test := range matchInMonorepo(text).Tests {
			names = append(names, test.Name)
		}
		assert.Equal(t, want, names, text)
	}
}

func TestAnUnseenTestIsNamedAsTheOthersOfItsFile(t *testing.T) {
	for text, want := range map[string][2]string{
		"api/tests/test_cart.py::test_new":                    {"tests.test_cart › test_new", "api/tests/test_cart.py"},
		"tests/test_user.py::test_login":                      {"tests.test_user › test_login", "tests/test_user.py"},
		"tests/test_card.py::TestA::test_new[a, b]":           {"pay › tests.test_card.TestA › test_new[a, b]", "pay/tests/test_card.py"},
		"Test,File\ntests.test_user.A › b,tests/test_user.py": {"tests.test_user.A › b", "tests/test_user.py"},
		"pay › tests/test_new.py::test_new":                   {"pay › tests.test_new › test_new", ""},
		"[firefox] › cart.spec.ts:3:1 › Cart › x > 1":         {"web › cart.spec.ts › Cart › x > 1", "web/e2e/cart.spec.ts"},
		"web › cart.spec.ts > Cart > empties":                 {"web › cart.spec.ts › Cart › empties", "web/e2e/cart.spec.ts"},
		"web/price.test.js > Price > rounds down":             {"price.test.js › Price rounds down", "web/price.test.js"},
		"- file: menu.test.js\n  description: Menu > closes":  {"Menu › Menu closes", "menu.test.js"},
		"Test,File\nMenu › Menu closes,menu.test.js":          {"Menu › Menu closes", "menu.test.js"},
		"lib/src/sum.test.ts > sum > of two":                  {"src/sum.test.ts › sum > of two", "lib/src/sum.test.ts"},
		"shop.TestGone":                                       {"example.com/shop › TestGone", ""},
		"- package: shop\n  description: TestCart/is empty":   {"example.com/shop › TestCart/is_empty", ""},
		"price.test.js › Price rounds up, then down":          {"price.test.js › Price rounds up, then down", "web/price.test.js"},
		`"price.test.js › Price rounds up (in Swiss francs)"`: {"price.test.js › Price rounds up (in Swiss francs)", "web/price.test.js"},
	} {
		found := matchInMonorepo(text)
		assert.Empty(t, found.Problem, text)
		assert.Equal(t, want, [2]string{found.Unseen, found.Path}, text)
	}
}

func TestALineThatNoRunWillReportIsAProblem(t *testing.T) {
	for text, want := range map[string]string{
		"Menu › Menu opens;Slow":             "more cells after “Menu › Menu opens”",
		"Menu opens - slow on CI":            "more cells after “Menu opens”",
		"Menu › Menu opens: flaky (Ann)":     "more cells after “Menu › Menu opens”",
		"shop › new, slow, ann@example.com":  "more cells after “shop › new”",
		"shop › new,slow,2027-01-31":         "more cells after “shop › new”",
		`"Menu › Menu opens",` + "\nb › c":   "more cells after “Menu › Menu opens”",
		"Fixed since May":                    "No test has the title",
		"Menu ? Menu opens":                  "No test has the title",
		"tests/test_user.py":                 "is a file or a pattern",
		"Menu › *":                           "is a file or a pattern",
		"tests/test_user.py::TestName":       "is a group of tests",
		"api/tests/test_cart.py::test_tax":   "is a group of tests",
		"cart.spec.ts › Cart":                "is a group of tests",
		"tests/test_cart.py::test_elsewhere": "may be in api/tests/test_cart.py or svc/tests/test_cart.py",
	} {
		assert.Contains(t, matchInMonorepo(text).Problem, want, text)
	}
}
