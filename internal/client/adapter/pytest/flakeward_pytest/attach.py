"""Decides whether this pytest is reported, and registers the plugins that do it."""

from __future__ import annotations

import os
from typing import Any, Iterator

import pytest

from .environment import VARIABLE, Environment, in_cached_task
from .stream import Stream

KNOWN_VERSIONS = ("7", "8", "9")
LISTING_OPTIONS = ("collectonly", "setuponly", "setupplan", "showfixtures", "show_fixtures_per_test", "cacheshow")


# A wrapper runs before any conftest.py is loaded, and before pytest-cov starts to measure.
@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Iterator[None]:
    """Attach, if `flakeward run` is listening."""
    folder = os.environ.get(VARIABLE, "")
    if os.path.isdir(folder):
        try:
            _attach(early_config, folder)
        except Exception as error:
            _give_up(folder, repr(error))
    yield


def _attach(config: pytest.Config, folder: str) -> None:
    environment = Environment(folder)
    environment.hide()
    config.add_cleanup(environment.restore)
    if pytest.__version__.partition(".")[0] not in KNOWN_VERSIONS:
        _give_up(folder, f"pytest {pytest.__version__} is not one of the versions that it knows, 7 to 9")
        return
    if in_cached_task():
        _give_up(folder, "a task cache could keep a forgiven failure as a success. Put flakeward run inside the task")
        return
    from .rerun import Rerun

    rerun = Rerun.requested(folder)
    if rerun is not None:
        rerun.turn_off_coverage(config)
        config.pluginmanager.register(rerun, "flakeward-rerun")
    config.pluginmanager.register(Starter(folder, environment), "flakeward-starter")


def _give_up(folder: str, message: str) -> None:
    try:
        Stream(folder).fault(message)
    except OSError:
        return


class Starter:
    """Opens the stream once it is clear that tests will run, and in which role."""

    def __init__(self, folder: str, environment: Environment) -> None:
        self._folder = folder
        self._environment = environment

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        """Register the plugins. They come after pytest's own, and so are called before them."""
        config = session.config
        if any(config.getoption(option, None) for option in LISTING_OPTIONS):
            return
        worker: dict[str, Any] = getattr(config, "workerinput", {})
        try:
            stream = Stream(self._folder, worker.get("flakeward_session"))
        except OSError:
            return
        config.add_cleanup(stream.close)
        with stream:
            for plugin in self._plugins(config, stream, worker):
                config.pluginmanager.register(plugin)

    def _plugins(self, config: pytest.Config, stream: Stream, worker: dict[str, Any]) -> list[object]:
        from .display import Display
        from .namesakes import Namesakes
        from .outside import Outside
        from .plan import Plan
        from .recorder import Recorder
        from .workers import Workers, greet

        if worker:
            return [Namesakes(stream), Recorder(stream, Plan(config, stream, greet(config)))]
        plan = Plan(config, stream)
        if config.pluginmanager.has_plugin("dsession"):
            # No test runs in this process.
            self._environment.restore()
            return [Outside(stream, plan), Display(stream), Workers(stream)]
        return [Outside(stream, plan), Display(stream), Namesakes(stream), Recorder(stream, plan)]
