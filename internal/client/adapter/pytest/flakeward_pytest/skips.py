"""Tells why a test was skipped, or failed as expected."""

from __future__ import annotations

import re

import pytest


def reason_of(report: pytest.TestReport) -> str:
    """Return the reason that the skip or xfail gave."""
    skip = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
    return str(getattr(report, "wasxfail", skip))


def is_declared(item: pytest.Item, report: pytest.TestReport) -> bool:
    """Tell whether a mark or a decorator decided it, and not code that can see how other tests did."""
    owners = (getattr(item, "obj", None), getattr(item, "cls", None))
    if item.get_closest_marker("skip") or any(getattr(owner, "__unittest_skip__", False) for owner in owners):
        return True
    marks = [mark for mark in item.iter_markers() if mark.name in ("skipif", "xfail")]
    if report.when == "call" and hasattr(report, "wasxfail") and any(mark.name == "xfail" for mark in marks):
        return True
    stated = (text for mark in marks for text in (*mark.args, mark.kwargs.get("reason")))
    return any(isinstance(text, str) and text and text in reason_of(report) for text in stated)


def names_of(item: pytest.Item) -> list[str]:
    """Return what a reason may call the test."""
    aliases = [mark.kwargs.get("name") for mark in item.iter_markers("dependency")]
    return [str(name) for name in (getattr(item, "originalname", item.name), *aliases) if name]


def blames(report: pytest.TestReport, names: set[str]) -> bool:
    """Tell whether the reason names one of the tests, as pytest-dependency and the manual's "incremental" recipe do."""
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", reason_of(report)) for name in names)
