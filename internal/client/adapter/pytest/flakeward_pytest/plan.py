"""Names the tests that are going to run."""

from __future__ import annotations

import os

import pytest
from _pytest.junitxml import bin_xml_escape, mangle_test_address

from .namesakes import NUMBER
from .stream import Stream, quote


def own_id(item: pytest.Item) -> str:
    """Return the node id without its file, with a namesake's number, and without xdist's group."""
    within = item.nodeid.partition("::")[2] or item.name
    if "@" in within and not within.endswith(item.name) and item.get_closest_marker("xdist_group"):
        before, found, _ = within.rpartition(item.name + "@")
        if found:
            within = before + item.name
    return f"{within} #{item.stash[NUMBER]}" if NUMBER in item.stash else within


class Plan:
    """Gives each test a key, and tells `run` of it."""

    def __init__(self, config: pytest.Config, stream: Stream, key_prefix: str = "") -> None:
        self._root = config.rootpath
        self._stream = stream
        self._key_prefix = key_prefix
        self._is_worker = hasattr(config, "workerinput")
        has_junit = config.pluginmanager.has_plugin("junitxml")
        self._suite = quote(config.getini("junit_suite_name") if has_junit else "pytest")
        self._class_prefix = [config.option.junitprefix] if has_junit and config.option.junitprefix else []
        self._keys: dict[pytest.Item, str] = {}
        self._repeats: dict[str, int] = {}
        self._shared_fields: dict[tuple[str, str], str] = {}
        # Reports carry only a node id, which several tests can share.
        self.current: dict[str, pytest.Item] = {}

    def add(self, items: list[pytest.Item]) -> None:
        """Plan tests."""
        events = []
        for item in items:
            nodeid = item.nodeid
            count = self._repeats[nodeid] = self._repeats.get(nodeid, 0) + 1
            key = self._keys[item] = self._key_prefix + (nodeid if count == 1 else f"{nodeid}\n{count}")
            self.current[nodeid] = item
            # Finding a line is slow, and a worker runs only some of the tests.
            events.append(self._describe(item, key, with_line=not self._is_worker))
        self._stream.write("".join(events))

    def is_started(self, item: pytest.Item) -> bool:
        """Tell whether `start` would have nothing to do."""
        return self.current.get(item.nodeid) is item and not self._is_worker

    def start(self, item: pytest.Item) -> None:
        """Note which test the next reports are about."""
        if item not in self._keys:
            self.add([item])
        self.current[item.nodeid] = item
        if self._is_worker:
            self._stream.write(self._describe(item, self._keys[item], with_line=True))

    def key(self, nodeid: str) -> str:
        """Return the key of the test that a report is about."""
        return self._keys[self.current[nodeid]]

    def skip_whole(self, nodeid: str) -> None:
        """Record a module that skipped itself, which pytest counts as one test."""
        file, _, within = nodeid.partition("::")
        self._stream.write(self._event(nodeid, nodeid, within or os.path.basename(file), str(self._root / file)))
        self._stream.send({"type": "attempt", "key": nodeid, "status": "skipped"})

    def _describe(self, item: pytest.Item, key: str, *, with_line: bool) -> str:
        file = str(item.path)
        source, index, _ = item.location if with_line else ("", None, "")
        # An inherited test has its line in another file.
        line = index + 1 if index is not None and file.endswith(source.lstrip("./\\")) else 0
        namesake = f',"namesake":{item.stash[NUMBER]}' if NUMBER in item.stash else ""
        return self._event(key, item.nodeid, own_id(item), file, f',"line":{line}{namesake}')

    def _event(self, key: str, nodeid: str, test_id: str, file: str, numbers: str = "") -> str:
        parent = nodeid.partition("[")[0].rpartition("::")[0]
        name = nodeid[len(parent) + 2 :] if parent else mangle_test_address(nodeid)[-1]
        if not (name.isascii() and name.isprintable()):
            name = bin_xml_escape(name)
        shared = self._shared_fields.get((parent, file)) or self._share(nodeid, parent or nodeid, file)
        return f'{{"type":"test","key":{quote(key)},"id":{quote(test_id)},"name":{quote(name)},{shared}{numbers}}}\n'

    def _share(self, nodeid: str, parent: str, file: str) -> str:
        classes = ".".join(self._class_prefix + mangle_test_address(nodeid)[:-1])
        fields = f'"file":{quote(file)},"suites":[{self._suite}],"class":{quote(classes)}'
        self._shared_fields[parent, file] = fields
        return fields
