"""Reports attempts, and takes excused failures out of pytest's count."""

from __future__ import annotations

from collections import defaultdict

import pytest

from . import skips
from .attempt import Attempt, is_subtest
from .blame import has_plain_teardown, watch_teardown
from .display import excuse
from .plan import Plan
from .stream import Stream, quote

OUTCOMES = ("passed", "failed", "skipped")


class Recorder:
    """The plugin of a process that runs tests."""

    def __init__(self, stream: Stream, plan: Plan) -> None:
        self._stream = stream
        self._plan = plan
        self._attempts: defaultdict[str, Attempt] = defaultdict(Attempt)
        # Most tests pass every phase. Their reports only wait here, and never become an Attempt.
        self._passed: defaultdict[str, list[pytest.TestReport]] = defaultdict(list)
        self._excused_names: set[str] = set()
        # As collected, since a hook can add one after a failure.
        self._skip_marks: dict[pytest.Item, list[pytest.Mark]] = {}

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Plan the tests that no filter has taken out."""
        with self._stream:
            self._plan.add(session.items)
            self._skip_marks = {item: skips.fixed_marks(item) for item in session.items}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        """Watch the finalizers."""
        with self._stream:
            if not has_plain_teardown(item, nextitem):
                watch_teardown(item, nextitem, self._attempts[item.nodeid].teardown)

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> None:
        """Look at an exception while it is more than text."""
        if call.excinfo is None and (call.when != "setup" or self._plan.is_started(item)):
            return
        with self._stream:
            if call.when == "setup":
                self._plan.start(item)
            if call.excinfo is None:
                return
            # Of a unittest case's errors pytest reports one in each phase, and drops the rest.
            dropped = getattr(item, "_excinfo", None) if call.when == "teardown" else None
            for info in [call.excinfo, *(dropped or [])]:
                self._attempts[item.nodeid].note_exception(call.when, info.value)

    # This is after plugins have chosen to retry a test, and before anything counts its failure.
    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """Add a report to its attempt, and excuse it if `run` agrees."""
        nodeid = report.nodeid
        if report.outcome == "passed" and type(report) is pytest.TestReport and nodeid not in self._attempts:
            self._passed[nodeid].append(report)
            return
        with self._stream:
            attempt = self._attempt_of(report)
            if not is_subtest(report):
                attempt.note_report(report)
            if report.outcome == "passed":
                # pytest would now fail a test for its failed subtests.
                if attempt.excuse is not None and report.when == "call" and not is_subtest(report):
                    excuse(report, attempt.excuse, attempt.errors[0]["message"])
            elif report.outcome not in OUTCOMES:
                attempt.is_retried = True
                attempt.note_failure(report)
            elif report.failed and not hasattr(report, "wasxfail"):
                self._judge(attempt, report)
            elif self._excused_names and not is_subtest(report):
                self._note_skip(attempt, report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        """Send the attempt."""
        with self._stream:
            reports = self._passed[nodeid]
            is_plain = len(reports) == 3 and reports[1].when == "call" and not reports[2].user_properties
            if is_plain and nodeid not in self._attempts:
                self._send_pass(nodeid, self._passed.pop(nodeid))
            else:
                self._finish(nodeid)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        """Send what is known of a test that was interrupted."""
        with self._stream:
            for nodeid in {**self._passed, **self._attempts}:
                self._finish(nodeid)

    def _attempt_of(self, report: pytest.TestReport) -> Attempt:
        nodeid = report.nodeid
        # Some plugins retry a test without saying that it has finished.
        if self._attempts[nodeid].is_retried and report.when != "teardown":
            self._finish(nodeid)
        return self._caught_up(nodeid)

    def _caught_up(self, nodeid: str) -> Attempt:
        attempt = self._attempts[nodeid]
        for report in self._passed.pop(nodeid, ()):
            attempt.note_report(report)
        return attempt

    def _send_pass(self, nodeid: str, reports: list[pytest.TestReport]) -> None:
        setup, call, teardown = reports
        key = quote(self._plan.key(nodeid))
        micros = int((setup.duration + call.duration + teardown.duration) * 1e6)
        self._stream.write(f'{{"type":"attempt","key":{key},"status":"passed","duration_ms":{micros}e-3}}\n')

    def _finish(self, nodeid: str) -> None:
        attempt = self._caught_up(nodeid)
        del self._attempts[nodeid]
        if attempt.status or attempt.errors:
            self._stream.send(attempt.event(self._plan.key(nodeid)))

    def _judge(self, attempt: Attempt, report: pytest.TestReport) -> None:
        earlier = len(attempt.errors)
        was_refused = earlier > 0 and attempt.excuse is None
        attempt.note_failure(report)
        attempt.excuse = None
        if was_refused or any(error["phase"] == "shared" for error in attempt.errors):
            return
        attempt.excuse = self._stream.ask(self._plan.key(report.nodeid), attempt.errors)
        if attempt.excuse is not None:
            excuse(report, attempt.excuse, attempt.errors[-1]["message"])
            self._excused_names.update(skips.names_of(self._plan.current[report.nodeid]))

    def _note_skip(self, attempt: Attempt, report: pytest.TestReport) -> None:
        item = self._plan.current[report.nodeid]
        if skips.is_declared(item, self._skip_marks.get(item, []), report):
            return
        attempt.self_skipped = True
        if report.when == "setup" and skips.blames(report, self._excused_names):
            # It did not run.
            attempt.status = None
