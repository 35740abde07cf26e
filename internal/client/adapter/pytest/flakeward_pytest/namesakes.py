"""Numbers the tests that share a node id, so that a rule for one covers no other.

Stacked parametrize marks can join their ids to the same text, and a plugin names its tests as it likes.
"""

from __future__ import annotations

import itertools
from collections import Counter, defaultdict
from typing import Any, Generator, Iterator, Union

import pytest

from .stream import Stream

Node = Union[pytest.Item, pytest.Collector]

# From 2. The first test of a name has none.
NUMBER = pytest.StashKey[int]()


class Namesakes:
    """The plugin that sees all of a file's tests, before any is filtered out or moved."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._families: list[list[Node]] = []

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        """Keep the children of a file, or of something in it."""
        outcome = yield
        with self._stream:
            if outcome.excinfo is None and any(isinstance(node, pytest.File) for node in collector.listchain()):
                self._families.append(list(outcome.get_result().result))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self) -> Iterator[None]:
        """Give the numbers, before xdist adds its groups to the node ids."""
        with self._stream:
            families, self._families = self._families, []
            counts = Counter([node.nodeid for family in families for node in family])
            if len(counts) < sum(counts.values()):
                _number([[node for node in family if counts[node.nodeid] > 1] for family in families], counts)
        yield


def _number(families: list[list[Node]], taken: Counter[str]) -> None:
    ranks = {node: rank for family in families for node, rank in _ranks(family)}
    alike: defaultdict[tuple[object, str], list[pytest.Item]] = defaultdict(list)
    for node in ranks:
        if isinstance(node, pytest.Item):
            alike[node.path, node.nodeid].append(node)
    for (_, nodeid), items in alike.items():
        places = {item: _place(item, ranks) for item in items}
        free = (number for number in itertools.count(2) if f"{nodeid} #{number}" not in taken)
        numbers = dict(zip(sorted(set(places.values()))[1:], free))
        for item, place in places.items():
            if place in numbers:
                item.stash[NUMBER] = numbers[place]


def _ranks(family: list[Node]) -> Iterator[tuple[Node, int]]:
    seen: Counter[str] = Counter()
    for node in family:
        yield node, seen[node.nodeid]
        seen[node.nodeid] += 1


def _place(item: pytest.Item, ranks: dict[Node, int]) -> tuple[bool, str, tuple[int, ...]]:
    """Return what tells a test from its namesakes, and is the same each time that a command collects it.

    A function comes first, so that it keeps its name whether or not doctests are collected.
    """
    chain = tuple(ranks[node] for node in item.listchain() if node in ranks)
    return not isinstance(item, pytest.Function), type(item).__name__, chain
