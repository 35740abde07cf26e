package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"flakeward/internal/client/runner"
	"flakeward/internal/core/verdict"
)

type files map[string]string

// sight is a command, and a part of the first caveat that it must have. An empty one means that it has none.
type sight struct {
	command, want string
	files         files
}

func look(t *testing.T, command string, content files) *runner.Survey {
	t.Chdir(t.TempDir())
	for name, text := range content {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	words, err := shellquote.Split(command)
	require.NoError(t, err)
	return runner.Look(words, []string{"HOME=home"})
}

func failedIn(framework string) verdict.Result {
	return verdict.Result{Framework: framework, Attempts: []verdict.Attempt{{Status: verdict.StatusFailed}}}
}

func checkSights(t *testing.T, sights []sight) {
	for _, s := range sights {
		t.Run(s.command, func(t *testing.T) {
			caveats := look(t, s.command, s.files).Caveats([]verdict.Result{failedIn("")}, nil)
			if s.want == "" {
				assert.Empty(t, caveats, s.files)
			} else if assert.NotEmpty(t, caveats, s.files) {
				assert.Contains(t, fmt.Sprintf("%s after %d", caveats[0].Reason, caveats[0].StopAfter), s.want)
			}
		})
	}
}

func scripts(entries string) files { return files{"package.json": `{"scripts": {` + entries + `}}`} }

func TestStepsChainedInAShell(t *testing.T) {
	const lint = "chained after the tests (lint)"
	var sights []sight
	for script, want := range map[string]string{
		`phpunit && lint --token secret`:              lint,
		`phpunit&&lint`:                               lint,
		`(cd api && phpunit) && echo done && lint`:    lint,
		`phpunit | tee log && lint`:                   lint,
		`phpunit; lint`:                               lint,
		`set -eu; phpunit; lint; exit 0`:              lint,
		`phpunit || a=1; lint || a=1; exit $a`:        lint,
		`phpunit; a=$?; lint; b=$?; exit $((a|b))`:    lint,
		`phpunit; a=$?; set -e; lint; exit $a`:        lint,
		`if phpunit; then lint; else exit 1; fi`:      lint,
		`check() { "$@"; }; check phpunit && lint`:    lint,
		`R=phpunit; $R && lint`:                       lint,
		`custom --junit out.xml && lint`:              lint,
		`custom && lint`:                              lint,
		`phpunit && node scripts/lint.js --fix`:       "(node scripts/lint.js)",
		`phpunit && test -f out`:                      "(test)",
		`for d in a b; do phpunit $d || exit 1; done`: "a loop",

		`lint && phpunit`: "",
		`pip install pytest && pytest --version && pytest`:      "",
		`mkdir -p out/jest && cd web && jest`:                   "",
		`cmake --build build && custom`:                         "",
		`phpunit && echo "a && b"`:                              "",
		`phpunit --filter 'a && b'`:                             "",
		`phpunit # && lint`:                                     "",
		`phpunit; code=$?; cleanup; exit $code`:                 "",
		`set -e; phpunit; cleanup || true`:                      "",
		`set -e; phpunit || a=$?; [ "$a" -eq 0 ] || exit $a`:    "",
		`mvn install -DskipTests && gradle assemble && phpunit`: "",
		`f() { f; f; }; f`:                                      "",
		`phpunit && (`:                                          "",
	} {
		sights = append(sights, sight{command: shellquote.Join("sh", "-c", script), want: want})
	}
	checkSights(t, sights)
}

func TestScriptsAreFollowed(t *testing.T) {
	const lint = "chained after the tests (lint)"
	workspaces := files{
		"package.json":            `{"workspaces": ["packages/*"]}`,
		"packages/a/package.json": `{"name": "@x/a", "scripts": {"test": "jest"}}`,
		"packages/b/package.json": `{"name": "@x/b", "scripts": {"test": "jest && lint"}}`,
	}
	makefile := files{"Makefile": "RUN := phpunit\nall: unit\ncheck: unit lint\nunit:\n\t@$(RUN) \\\n\t  $(ARGS)\n\t-cleanup\nlint: ; lint\nboth:\n\t$(MAKE) unit\n\tlint\n"}
	composer := files{"composer.json": `{"scripts": {"unit": "@php vendor/bin/phpunit", "test": ["@unit", "lint"], "ci": ["lint", "@unit --stop-on-failure"]}}`}
	checkSights(t, []sight{
		{"npm test", lint, scripts(`"test": "jest && lint"`)},
		{"npm t", lint, scripts(`"test": "jest", "posttest": "lint"`)},
		{"npm test", "", scripts(`"pretest": "lint", "test": "tsc && jest"`)},
		{"yarn ci", "(npm run lint)", scripts(`"ci": "npm run unit && npm run lint", "unit": "cypress run"`)},
		{"pnpm test", "(npm run test:z)", scripts(`"test": "run-s test:*", "test:unit": "mocha", "test:z": "lint"`)},
		{"npm test -- --bail", "(--bail)", scripts(`"test": "cross-env CI=1 jest"`)},
		{"npm test", "", scripts(`"test": "npm test; npm test"`)},
		{"npm --prefix packages/b test", lint, workspaces},
		{"npm test --workspaces", lint, workspaces},
		{"npm test -w @x/a", "", workspaces},
		{"yarn workspace @x/b test", lint, workspaces},
		{"pnpm -r test", "pnpm skips", workspaces},
		{"npx turbo run test", "turbo skips", workspaces},
		{"composer unit", "", composer},
		{"composer test", lint, composer},
		{"composer run-script ci", "(--stop-on-failure)", composer},
		{"make", "", makefile},
		{"make check", lint, makefile},
		{"make both", lint, makefile},
		{"make unit ARGS=--stop-on-defect", "(--stop-on-defect)", makefile},
		{"tox -e py", "(coverage report)", files{"tox.ini": "[testenv]\ncommands =\n  pytest {posargs}\n\n  # why\n  coverage report\n"}},
		{"tox -- -x", "(-x)", files{"tox.ini": "[testenv]\ncommands = pytest {posargs:tests}\n"}},
		{"./ci", lint, files{"ci": "#!/bin/bash -e\nphpunit\nlint\nexit 0\n"}},
		{"bash -euo pipefail ci.sh", lint, files{"ci.sh": ". ./unit.sh\nlint\nexit 0\n", "unit.sh": "phpunit"}},
		{"sh bin/ci.sh -x", "(-x)", files{"bin/ci.sh": `exec pytest "$@"`}},
		{"bin/ci.sh", "bail in .mocharc.yml", files{"bin/ci.sh": `cd "$(dirname "$0")/../web" && mocha`, "web/.mocharc.yml": "bail: true"}},
	})
}

func TestStopEarlyOptions(t *testing.T) {
	nextest := files{".config/nextest.toml": "[profile.ci]\nfail-fast = false\n[profile.more]\ninherits = 'ci'\n[profile.few]\nfail-fast = { max-fail = 4 }"}
	modules := files{"pom.xml": "<modules><module>a</module></modules>"}
	projects := files{"settings.gradle": "include 'a'"}
	checkSights(t, []sight{
		{"uv run --with pytest pytest -qx", "(-x)", nil},
		{"pytest --maxfail 3 -rx", "after 3", nil},
		{"env PYTEST_ADDOPTS=-x python -m pytest", "-x in PYTEST_ADDOPTS", nil},
		{"pytest", "--maxfail in pytest.ini", files{"pytest.ini": "[pytest]\naddopts =\n  -q\n  --maxfail=1\n"}},
		{"pytest api/tests", "-x in pyproject.toml", files{"api/pyproject.toml": "[tool.pytest.ini_options]\naddopts = ['-q', '-x']"}},
		{"pytest", "-x in setup.cfg", files{"setup.cfg": "[tool:pytest]\naddopts = -x"}},
		{"pytest --maxfail=0", "", files{"tox.ini": "[pytest]\naddopts = -x"}},
		{"pytest -o addopts=", "", files{"tox.ini": "[pytest]\naddopts = -x"}},
		{"jest", "bail in package.json", files{"package.json": `{"jest": {"bail": 1}}`}},
		{"jest", "after 5", files{"jest.config.js": "module.exports = {...require('./base')}", "base.js": "module.exports = { bail: 5 }"}},
		{"jest", "bail in jest.config.ts", files{"jest.config.ts": "export default { bail: process.env.CI ? 1 : 0 }"}},
		{"jest", "", files{"jest.config.js": "module.exports = {\n  // bail: 1,\n  bail: 0 }"}},
		{"jest --bail=0", "", files{"jest.config.json": `{"bail": true}`}},
		{"vitest run", "bail in vite.config.ts", files{"vite.config.ts": "export default { test: { bail: 1 } }"}},
		{"mocha -b", "(-b)", nil},
		{"mocha", "bail in package.json", files{"package.json": `{"mocha": {"bail": true}}`}},
		{"mocha --no-bail", "", files{".mocharc.json": `{"bail": true}`}},
		{"bundle exec rspec", "after 2", files{".rspec": "--color\n--fail-fast=2\n"}},
		{"rspec --no-fail-fast", "", files{".rspec": "--fail-fast"}},
		{"rspec", "fail_fast in spec_helper.rb", files{"spec/spec_helper.rb": "  config.fail_fast = true"}},
		{"php vendor/bin/phpunit", "stopOnFailure in phpunit.xml.dist", files{"phpunit.xml.dist": `<phpunit stopOnFailure="true"/>`}},
		{"phpunit -c ci.xml", "stopOnDefect", files{"ci.xml": `<?xml version="1.0" encoding="ISO-8859-1"?><phpunit stopOnDefect="true"/>`}},
		{"phpunit", "", files{"phpunit.xml": `<phpunit stopOnFailure="false"/>`, "phpunit.xml.dist": `<phpunit stopOnFailure="true"/>`}},
		{"ctest --test-dir build --stop-on-failure", "(--stop-on-failure)", nil},
		{"ctest --preset ci", "stopOnFailure", files{"CMakePresets.json": `{"testPresets": [{"execution": {"stopOnFailure": true}}]}`}},
		{"cargo nextest run", "without --no-fail-fast", nextest},
		{"cargo nextest run --no-fail-fast", "", nil},
		{"cargo nextest run --max-fail all", "", nil},
		{"cargo nextest run -P more", "", nextest},
		{"env NEXTEST_PROFILE=few cargo nextest run", "after 4", nextest},
		{"cargo nextest run --profile ci --max-fail=2:immediate", "after 2", nextest},
		{"go -C api test -failfast ./...", "(-failfast)", nil},
		{"env GOFLAGS=-failfast go test -failfast=false", "", nil},
		{"gotestsum --max-fails 2 -- ./...", "after 2", nil},
		{"./mvnw -B clean test", "", files{"pom.xml": "<project/>"}},
		{"mvn --fail-at-end test", "Maven skips modules", modules},
		{"mvn -Dmaven.test.failure.ignore test", "something else failed", modules},
		{"mvn test -Dsurefire.skipAfterFailureCount=1", "skipAfterFailureCount) after 0", nil},
		{"mvn verify", "the rest of mvn verify", nil},
		{"./gradlew cleanTest test", "", nil},
		{"./gradlew test", "without --continue", projects},
		{"./gradlew test --continue", "", projects},
		{"./gradlew :a:test", "", projects},
		{"./gradlew test --fail-fast", "(--fail-fast) after 0", nil},
		{"./gradlew check --continue", "Gradle's task check", nil},
	})
}

func TestCoverageThresholds(t *testing.T) {
	coveragerc := files{".coveragerc": "[report]\nfail_under = 90\n"}
	jestConfig := files{"jest.config.js": "module.exports = { collectCoverageFrom: ['src/**/*.js'],\n coverageThreshold: { global: { lines: 90 } } }"}
	checkSights(t, []sight{
		{"pytest --cov --cov-fail-under=90", "threshold is set (--cov-fail-under)", nil},
		{"pytest --cov=shop", "fail_under in .coveragerc", coveragerc},
		{"pytest", "", coveragerc},
		{"pytest --cov --no-cov", "", coveragerc},
		{"pytest --cov --cov-fail-under=0", "", coveragerc},
		{"pytest", "fail_under in pyproject.toml", files{"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '--cov'\n[tool.coverage.report]\nfail_under = 80.5"}},
		{"jest --coverage", "coverageThreshold in jest.config.js", jestConfig},
		{"jest", "", jestConfig},
		{"jest", "coverageThreshold", files{"package.json": `{"jest": {"collectCoverage": true, "coverageThreshold": {}}}`}},
		{"vitest run --coverage --coverage.thresholds.lines=90", "--coverage.thresholds.lines", nil},
		{"vitest run", "thresholds in vitest.config.mjs", files{"vitest.config.mjs": "coverage: { enabled: true, thresholds: { lines: 90 } }"}},
		{"npx nyc --check-coverage mocha", "(--check-coverage)", nil},
		{"c8 mocha", "check-coverage in .c8rc.json", files{".c8rc.json": `{"check-coverage": true}`}},
		{"nyc mocha", "", files{".nycrc": `{"check-coverage": false}`}},
		{"node --test --test-coverage-lines=90", "(--test-coverage-lines)", nil},
		{"rspec", "minimum_coverage in .simplecov", files{".simplecov": "SimpleCov.minimum_coverage 90"}},
		{"php artisan test --coverage --min=80", "(--min)", nil},
		{"cargo llvm-cov nextest --no-fail-fast --fail-under-lines 80", "(--fail-under-lines)", nil},
		{"dotnet test /p:Threshold=80", "(/p:Threshold)", nil},
		{"gradle test", "jacocoTestCoverageVerification", files{"build.gradle": "test { finalizedBy jacocoTestCoverageVerification }"}},
	})
}

func TestOnlyTheRunnerThatFailedIsSuspect(t *testing.T) {
	survey := look(t, `sh -c 'jest --bail && phpunit --log-junit=a.xml && phpunit --log-junit b.xml'`, nil)
	results := []verdict.Result{{Framework: "jest"}, failedIn("phpunit")}
	assert.Empty(t, survey.Caveats(results, []string{"a.xml"}))
	assert.Len(t, survey.Caveats(results, nil), 1)
	assert.Len(t, survey.Caveats([]verdict.Result{failedIn("jest")}, nil), 2)
}

func heard(text string) *runner.Output {
	output := &runner.Output{}
	listener := output.Listener()
	for _, b := range []byte(strings.Repeat("x", 3000) + "\n" + text + "\r\n") {
		_, _ = listener.Write([]byte{b})
	}
	return output
}

// The summaries are in the form that PHPUnit 10.5 and 11.5 print. Their reports show none of this.
func TestLaterPHPUnitsTellOfIssuesInTheirSummary(t *testing.T) {
	const start = "Tests: 9, Assertions: 3, Failures: 1"
	config := files{"phpunit.xml": `<phpunit failOnRisky="true" failOnDirectDeprecation="true"/>`}
	for _, c := range []struct{ options, output, want string }{
		{"", start + ", Warnings: 1, PHPUnit Deprecations: 4, Skipped: 2.", ""},
		{"", "\x1b[37;41m" + start + "\x1b[0m\x1b[37;41m, Risky: 1\x1b[0m.", "failOnRisky in phpunit.xml"},
		{"--do-not-fail-on-risky", start + ", Risky: 1.", ""},
		{"--no-configuration", start + ", Risky: 1.", ""},
		{"", start + ", Deprecations: 1.", "failOnDirectDeprecation"},
		{"--fail-on-all-issues", start + ", Notices: 1.", "--fail-on-all-issues"},
		{"", start + ", PHPUnit Warnings: 1.", "by default"},
		{"", "There was 1 PHPUnit test runner warning:\n" + start + ", Warnings: 1.", "by default"},
		{"--do-not-fail-on-phpunit-warning", start + ", PHPUnit Warnings: 1.", ""},
		{"", "Tests: 9, Assertions: 3, Errors: 1, Failures: 1.", "its report leaves out"},
		{"--no-output", "", "did not print"},
		{"--no-output --no-configuration", "", ""},
	} {
		caveats := look(t, "phpunit "+c.options, config).PHPUnitCaveats(heard(c.output), []verdict.Result{failedIn("phpunit")}, nil)
		if c.want == "" {
			assert.Empty(t, caveats, c)
		} else if assert.NotEmpty(t, caveats, c) {
			assert.Contains(t, caveats[0].Reason, c.want)
		}
	}
}

func TestMavenSaysWhetherItSkippedModules(t *testing.T) {
	const summary = "[INFO] Reactor Summary for shop 1.0:\n[INFO] core ....... FAILURE [  1.2 s]"
	assert.True(t, heard(summary).RanAll("maven"))
	skipped := heard(summary + "\n[INFO] web ........ SKIPPED")
	assert.False(t, skipped.RanAll("maven"))
	assert.True(t, skipped.Caveats()[0].Stopped)
}

func FuzzLook(f *testing.F) {
	for _, script := range []string{
		`a=(1 2); x=${y:=z} <(b) $((1/0)) ${!a*} ~ {1..3} "${@:2}" $(<f) && c`, `for ((;;)) { :; }; case $1 in *) npm;; esac`,
		`sh -c; sh -o; make; tox; composer; yarn workspace; gradle test; mvn -f test; . ; cd; ""; env`,
	} {
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, caveat := range runner.Look([]string{"sh", "-c", script}, nil).Caveats([]verdict.Result{failedIn("")}, nil) {
			assert.NotEmpty(t, caveat.Reason)
		}
	})
}

func TestRunnerThatAGoTestStartedIsNotOverheard(t *testing.T) {
	const complaint = "Vitest caught 2 unhandled errors"
	assert.Len(t, heard(complaint).Errors(), 1)
	assert.Empty(t, heard(`{"Time":"2026-01-02T03:04:05Z","Action":"output","Package":"shop","Output":"`+complaint+`\n"}`).Errors())
}
