"""One execution of a test, put together from pytest's reports of its phases."""

from __future__ import annotations

import pytest

from . import errors
from .blame import Raised, is_shared, leaves
from .stream import Event

# More than `run` keeps, so that it makes the cut, and can mask a secret that lies across it.
OUTPUT_CHARACTERS = 256 << 10


def is_subtest(report: pytest.TestReport) -> bool:
    """Tell whether a report is a subtest's, from pytest itself or from pytest-subtests."""
    return type(report).__name__.lower() == "subtestreport"


class Attempt:
    """What is known so far of one execution."""

    def __init__(self) -> None:
        self.status: str | None = None
        self.errors: list[Event] = []
        # Why all errors so far were excused, if they were.
        self.excuse: str | None = None
        # Whether a plugin such as pytest-rerunfailures dropped the failure, to run the test again.
        self.is_retried = False
        self.self_skipped = False
        self.teardown: list[Raised] = []
        self._shared_phases: set[str] = set()
        self._grouped: dict[str, str] = {}
        self._seconds = 0.0
        self._properties: list[tuple[str, object]] = []
        self._sections: list[tuple[str, str]] = []

    def note_exception(self, when: str, error: BaseException) -> None:
        """Note what a report will not tell of its exception."""
        if when == "teardown":
            self.teardown.append(Raised(error, is_shared=False))
            return
        if is_shared(error):
            self._shared_phases.add(when)
        # A group's own text only counts its exceptions.
        self._grouped[when] = "".join("\n" + errors.summary(leaf) for leaf in leaves(error) if leaf is not error)

    def note_report(self, report: pytest.TestReport) -> None:
        """Take in the outcome of a phase."""
        self._seconds += report.duration
        self._properties = report.user_properties
        # Each phase's report repeats the sections of those before it.
        self._sections = report.sections
        if report.outcome != "passed":
            self.status = self.status or "skipped"
        elif report.when == "call":
            self.status = "passed"

    def note_failure(self, report: pytest.TestReport) -> None:
        """Take in the errors of a failed phase or subtest."""
        if report.when == "teardown":
            self.errors += errors.of_teardown(report, self.teardown)
        elif report.longrepr is not None or not self.errors:
            error = errors.of_report(report, shared=report.when in self._shared_phases)
            error["message"] += self._grouped.pop(report.when, "")
            self.errors.append(error)

    def event(self, key: str) -> Event:
        """Return the `attempt` event."""
        event: Event = {"type": "attempt", "key": key, "status": self.status, "duration_ms": self._seconds * 1000}
        if self.errors:
            event.update(status="failed", errors=self.errors, excused=self.is_retried or self.excuse is not None)
            event["output"] = _output(self._sections)
        if self.self_skipped:
            event["self_skipped"] = True
        if self._properties:
            event["properties"] = _texts(self._properties)
        return event


def _output(sections: list[tuple[str, str]]) -> str:
    parts = [f"--- {title} ---\n{str(text)[-OUTPUT_CHARACTERS:].rstrip()}\n" for title, text in sections]
    return "".join(parts)[-OUTPUT_CHARACTERS:]


def _texts(properties: list[tuple[str, object]]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for name, value in ((str(name), str(value)) for name, value in properties):
        adds_tag = name in texts and name.lower().rpartition(".")[2] in ("tag", "tags")
        texts[name] = f"{texts[name]},{value}" if adds_tag else value
    return texts
