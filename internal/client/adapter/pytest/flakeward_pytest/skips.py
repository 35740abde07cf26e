"""Tells why a test was skipped, or failed as expected."""

from __future__ import annotations

import re

import pytest


def reason_of(report: pytest.TestReport) -> str:
    """Return the reason that the skip or xfail gave."""
    skip = report.longrepr[2] if isinstance(report.longrepr, tuple) else ""
    return str(getattr(report, "wasxfail", skip))


def fixed_marks(item: pytest.Item) -> list[pytest.Mark]:
    """Return the marks that can skip the test, except where a condition in text is evaluated as the test starts."""
    marks = (mark for mark in item.iter_markers() if mark.name in ("skip", "skipif", "xfail"))
    return [mark for mark in marks if mark.name == "skip" or not any(isinstance(arg, str) for arg in mark.args)]


def is_declared(item: pytest.Item, marks: list[pytest.Mark], report: pytest.TestReport) -> bool:
    """Tell whether one of the marks or a decorator decided it, and not code that can see how other tests did."""
    owners = (getattr(item, "obj", None), getattr(item, "cls", None))
    names = {mark.name for mark in marks}
    if "skip" in names or any(getattr(owner, "__unittest_skip__", False) for owner in owners):
        return True
    if report.when == "call" and hasattr(report, "wasxfail") and "xfail" in names:
        return True
    stated = (mark.kwargs.get("reason") for mark in marks)
    return any(isinstance(text, str) and text and text in reason_of(report) for text in stated)


def names_of(item: pytest.Item) -> list[str]:
    """Return what a reason may call the test."""
    aliases = [mark.kwargs.get("name") for mark in item.iter_markers("dependency")]
    return [str(name) for name in (getattr(item, "originalname", item.name), *aliases) if name]


def blames(report: pytest.TestReport, names: set[str]) -> bool:
    """Tell whether the reason names one of the tests, as pytest-dependency and the manual's "incremental" recipe do."""
    return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", reason_of(report)) for name in names)
