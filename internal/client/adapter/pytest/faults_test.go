package pytest_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"

	"flakeward/internal/core/verdict"
	"flakeward/internal/test/kit/runnertest"
)

const outside, uncovered = "an error outside a test", "1 failure not quarantined"

// fixture leaves the flaky test as the only one, so that pytest blames it for the fixture's errors.
func fixture(scope, body string) runnertest.Files {
	return cart("@pytest.fixture(scope='" + scope + "', autouse=True)\ndef database(request): " + body + wobbles)
}

// paying adds a test after the flaky one.
func paying(body string) runnertest.Files { return pay("def test_pay(request):\n " + body) }

func TestFaultsOfPytest(t *testing.T) {
	t.Parallel()
	const testCase = "class TestCart(unittest.TestCase):\n @classmethod\n def tearDownClass(cls): fault()\n def test_pay(self): pass"
	faults := map[string]runnertest.Fault{
		"module set-up":    {Files: fixture("module", "fault()"), Says: outside},
		"session teardown": {Files: fixture("session", "yield; fault()"), Command: pytest("--tb=no"), Says: outside},
		"finalizer for the session": {
			Files: fixture("function", "request.session.addfinalizer(fault); request.addfinalizer(wobble)"), Says: outside,
		},
		"tearDownClass":    {Files: pay(testCase), Says: "A hook failed around"},
		"collection error": {Files: pay("fault()"), Command: pytest("--continue-on-collection-errors"), Says: outside},

		"failure after -x": {Files: paying("fault()"), Command: pytest("-x"), Says: "1 failed, 1 passed, 1 excused"},
		"strict xfail":     {Files: pay("@pytest.mark.xfail(strict=True)\ndef test_pay(): assert BROKEN"), Says: uncovered},
		"pytest.exit":      {Files: paying("if BROKEN: pytest.exit('real fault', 1)"), Says: outside},
		"request to stop":  {Files: paying("if BROKEN: request.session.shouldfail = 'real fault'"), Says: outside},
		"crash":            {Files: paying("if BROKEN: os._exit(1)"), Says: outside},
		"no tests":         {Command: []string{"sh", "-c", "pytest && { test -z $BREAK || pytest -k nothing; }"}, Says: outside},
		"internal error":   {Files: conftest("def pytest_runtest_logfinish(): fault()"), Says: outside},
		"exit status of a plugin": {
			Files: conftest("def pytest_sessionfinish(session, exitstatus):\n if BROKEN and exitstatus == 0: session.exitstatus = 1"), Says: outside,
		},
		"error at the very end": {Files: conftest("def pytest_unconfigure(): fault()"), Says: outside},
		"another test's thread": {
			Files: cart(`import threading
thread = threading.Thread(target=fault)
def test_wobbly(): thread.start(); thread.join(); wobble()`),
			Command: pytest("-Werror"), Says: outside,
		},
	}
	if !isOldest() {
		faults["too many warnings"] = runnertest.Fault{
			Files: paying("if BROKEN: __import__('warnings').warn('real fault')"), Command: pytest("--max-warnings=0"), Says: outside,
		}
	}
	suite("pytest").Faults(t, faults)
}

func TestFaultsOfPlugins(t *testing.T) {
	t.Parallel()
	shop := together(paying("import shop; BROKEN or shop.pay()"), runnertest.Files{"shop.py": "def pay():\n    return 1\n"})
	faults := map[string]runnertest.Fault{
		"pytest-cov": {Files: shop, Command: pytest("--cov=shop", "--cov-fail-under=100", "--no-cov-on-fail"), Says: "not reached"},
		"coverage.py, which measures all code": {
			Files:   together(shop, runnertest.Files{".coveragerc": "[report]\nomit = plan.py,test_*\nfail_under = 100\n"}),
			Command: []string{"sh", "-c", "coverage run -m pytest && coverage report"}, Says: "Coverage failure",
		},
		"worker's crash":            {Files: paying("if BROKEN: os._exit(1)"), Command: pytest("-n1", "--max-worker-restart=0"), Says: "crashed"},
		"worker's session teardown": {Files: fixture("session", "yield; fault()"), Command: pytest("-n1"), Says: outside},
		"teardown after reruns":     {Files: fixture("module", "yield; fault()"), Command: pytest("--reruns=1"), Says: outside},
		"subtest": {
			Files: pay("def test_pay(subtests):\n with subtests.test(): fault()"), Command: pytest("--reruns=1"), Says: uncovered,
		},
	}
	if !isOldest() {
		maps.Copy(faults, map[string]runnertest.Fault{
			"fail-on-flaky": {
				Files:   pay("@pytest.mark.flaky(reruns=1)\ndef test_pay(request): request.node.execution_count > 1 or fault()"),
				Command: pytest("--fail-on-flaky"), Says: outside,
			},
		})
	}
	suite("pytest").Faults(t, faults)
}

func TestTestsThatDidNotRunKeepTheBuildRed(t *testing.T) {
	t.Parallel()
	const last = "\ndef test_steady(): pass"
	for name, source := range map[string]string{
		"pytest.exit with 0": wobbles + "def test_exit(): pytest.exit('enough', 0)" + last,
		"interrupt":          wobbles + "def test_exit(): raise KeyboardInterrupt" + last,
		"pytest-dependency":  "@pytest.mark.dependency()" + wobbles + "@pytest.mark.dependency(depends=['test_wobbly'])" + last,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := flaking(t, cart(source)).Run("pytest").Fails()
			assert.Equal(t, verdict.StatusNotRun, got.Result(steady).Attempts[0].Status)
		})
	}
}

func TestAKnownErrorCoversNoOtherOfTheSameTest(t *testing.T) {
	t.Parallel()
	known := []verdict.KnownError{{Pattern: "*queue was slow*"}}
	for name, files := range map[string]runnertest.Files{
		"teardown":   fixture("function", "yield; fault()"),
		"finalizers": fixture("function", "request.addfinalizer(fault); request.addfinalizer(wobble)"),
		"subtests":   cart("def test_wobbly(subtests):\n for step in wobble, fault:\n  with subtests.test(): step()"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := flaking(t, files)
			p.JudgeBy(verdict.RuleSet{Rules: []verdict.Rule{runnertest.QuarantineOf(wobbly).WithErrors(known)}})
			p.Run("pytest").IsForgiven()
			p.Setenv("BREAK=1")
			p.Run("pytest").Fails("not quarantined")
		})
	}
}

func TestForgivesEachTestsOwnFailure(t *testing.T) {
	t.Parallel()
	p := flaking(t, pay(`import json, subprocess, time
@pytest.fixture
def queue(): wobble()
def test_fixture(queue): pass
@pytest.mark.timeout(0.01, func_only=True)
def test_timeout(): time.sleep(600)
@pytest.mark.xfail(strict=True)
def test_strict(): pass
@pytest.mark.flaky(reruns=1)
def test_reruns(): wobble()
def test_exit(): sys.exit(3)
def test_bytes(): raise RuntimeError("é\0\x1b")
def test_patches(monkeypatch): monkeypatch.setattr(json, "dumps", None); monkeypatch.chdir("/"); wobble()
class TestCase(unittest.TestCase):
 def test_subtest(self):
  with self.subTest(): wobble()
def test_child(): assert subprocess.run(["pytest", "test_cart.py"], capture_output=True).returncode == 1
`))
	covered := []string{wobbly, "test_pay.TestCase › test_subtest"}
	for _, name := range []string{"fixture", "timeout", "strict", "reruns", "exit", "bytes", "patches"} {
		covered = append(covered, "test_pay › test_"+name)
	}
	p.Quarantine(covered...)
	want := map[string]verdict.Outcome{steady: verdict.Passed, "test_pay › test_child": verdict.Passed}
	for _, name := range covered {
		want[name] = verdict.Failed
	}
	for _, command := range [][]string{pytest("-x"), pytest("-x", "-n1")} {
		assert.Equal(t, want, p.Run(command...).IsForgiven().Says("EXCUSED test_cart.py::test_wobbly").Outcomes())
	}
}

func TestOtherCovers(t *testing.T) { suite("pytest").OtherCovers(t) }

func TestSelfSkips(t *testing.T) {
	t.Parallel()
	s := suite("pytest")
	maps.Copy(s.Files, cart(`state = []
def test_wobbly(): state.append("failed"); wobble(); state.clear(); state.append("passed")
@pytest.mark.skip
def test_later(): pass
@pytest.mark.skipif(True, reason="no database")
def test_stored(): pass
@pytest.mark.xfail
def test_known(): assert False
@unittest.skip("old")
class Old(unittest.TestCase):
    def test_old(self): pass
@pytest.mark.skipif(False, reason="no database")
def test_steady():
    if {"after a failure": "failed" in state, "without a pass": "passed" not in state, "always": True}.get(os.getenv("SKIP")): pytest.skip()
    fault()`))
	s.SelfSkips(t)
}

func TestASkipByAMarkThatSeesTheFailureIsChecked(t *testing.T) {
	t.Parallel()
	const failing = "state = []\ndef test_wobbly(): state.append(1); wobble(); state.clear()\n"
	for name, files := range map[string]runnertest.Files{
		"a condition in text": cart(failing + "@pytest.mark.skipif('state', reason='broken')\ndef test_steady(): fault()"),
		"added by a hook": together(cart(failing+"def test_steady(): fault()"), conftest(`def pytest_runtest_makereport(item, call):
    if call.excinfo and call.when == "call": item.parent.add_marker(pytest.mark.skip(reason="broken"))`)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := flaking(t, files)
			p.Run("pytest").IsForgiven()
			p.Setenv("BREAK=1")
			p.Run("pytest").Fails("1 failure not quarantined", "real fault")
		})
	}
}
