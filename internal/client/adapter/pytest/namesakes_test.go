package pytest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

// joinedIDs has two tests named test_pays[x-y-z]. The first is flaky, and the second is marked.
const joinedIDs = `@pytest.mark.parametrize("card", ["y-z", pytest.param("z", marks=pytest.mark.second)])
@pytest.mark.parametrize("bank", ["x", "x-y"])
def test_pays(bank, card):
 if (bank, card) == ("x", "y-z"): wobble()
 if (bank, card) == ("x-y", "z"): log("namesake"); fault()
`

// scenarios is a plugin that repeats the names of its groups and of their tests.
const scenarios = `class Step(pytest.Item):
 def runtest(self): self.act()
class Group(pytest.Collector):
 def collect(self):
  for name, act in self.steps:
   step = Step.from_parent(self, name=name); step.act = act
   yield step
class Feature(pytest.File):
 def collect(self):
  for steps in ([("pays", wobble), ("pays", fault), ("pays #2", int)], [("pays", fault)]):
   group = Group.from_parent(self, name="cart"); group.steps = steps
   yield group
def pytest_collect_file(file_path, parent):
 if file_path.suffix == ".feature": return Feature.from_parent(parent, path=file_path)
`

func TestAQuarantineCoversNoNamesake(t *testing.T) {
	t.Parallel()
	const pays, step, function = "test_cart › test_pays[x-y-z]", "shop.feature.cart › pays", "test_cart › test_cart"
	for name, c := range map[string]struct {
		files     runnertest.Files
		flags     []string
		first     string
		namesakes []string
	}{
		"joined ids":  {cart(joinedIDs), nil, pays, []string{pays + " #2"}},
		"under xdist": {cart(joinedIDs), []string{"-n2"}, pays, []string{pays + " #2"}},
		"reordered": {
			together(cart(joinedIDs), conftest("@pytest.hookimpl(tryfirst=True)\ndef pytest_collection_modifyitems(items): items.reverse()")),
			nil, pays, []string{pays + " #2"},
		},
		"a plugin's tests": {
			together(conftest(scenarios), runnertest.Files{"shop.feature": ""}), []string{"shop.feature"}, step, []string{step + " #3", step + " #4"},
		},
		"a module's doctest": {
			runnertest.Files{"test_cart.py": "'>>> fault()'\n" + imports + "def test_cart(): wobble()"},
			[]string{"--doctest-modules"}, function, []string{function + " #2"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := flaking(t, c.files)
			p.Quarantine(c.first)
			p.Run(pytest(c.flags...)...).IsForgiven()
			p.Setenv("BREAK=1")
			got := p.Run(pytest(c.flags...)...).Fails("not quarantined")
			for _, namesake := range c.namesakes {
				assert.Equal(t, verdict.Failed, got.Result(namesake).Outcome())
			}
		})
	}
}

func TestANamesakeKeepsItsNumberAloneAndInARerun(t *testing.T) {
	t.Parallel()
	p := flaking(t, cart(joinedIDs))
	p.Quarantine("test_cart › test_pays[x-y-z]")
	p.Setenv("BREAK=1")
	p.Run("pytest", "-m", "second").Fails("1 failure not quarantined", "test_pays[x-y-z] #2")

	p = suite().Open(t)
	p.Write(cart(joinedIDs))
	p.JudgeBy(verdict.RuleSet{DefaultRetries: 1})
	p.Setenv("BREAK=1", "LOG=log")
	p.Run("pytest").Fails()
	assert.Equal(t, []string{"wobbly", "namesake", "namesake"}, strings.Fields(p.Read("log")))
}

func TestATestThatIsCollectedTwiceIsNoNamesake(t *testing.T) {
	t.Parallel()
	got := flaking(t).Run("pytest", "--keep-duplicates", "test_cart.py", "test_cart.py", "test_cart.py::test_wobbly").IsForgiven().Says("3 excused")
	assert.Equal(t, map[string]verdict.Outcome{wobbly: verdict.Failed, steady: verdict.Passed}, got.Outcomes())
}
