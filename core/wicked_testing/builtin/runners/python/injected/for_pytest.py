"""Records pytest's results. The plugin is registered by hand, so pytest's header does not list it."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any

from pluggy import HookimplMarker

from .journal import Journal, Settings, is_nested, lead_with_error, loaded_modules, note_lines

hookimpl = HookimplMarker("pytest")

_RUNS_NO_TEST = (
    "cacheshow",
    "collectonly",
    "help",
    "setuponly",
    "setupplan",
    "show_fixtures_per_test",
    "showfixtures",
    "version",
)


def attach(config_module: Any) -> None:
    settings = Settings("pytest")
    get_config = config_module.get_config

    @wraps(get_config)
    def get_recorded_config(*arguments: Any, **options: Any) -> Any:
        config = get_config(*arguments, **options)
        with suppress(Exception):
            config.pluginmanager.register(Recorder(config, settings), "wicked-testing-recorder")
        return config

    config_module.get_config = get_recorded_config


class _Test:
    """What is known of a test that has not ended."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.outcome = ""
        self.message = ""
        self.seconds = 0.0
        self.retried = False

    def take(self, report: Any) -> None:
        is_subtest = hasattr(report, "context")
        if not is_subtest:
            self.seconds += getattr(report, "duration", 0)
        if report.outcome in ("rerun", "retried"):
            self.outcome, self.message, self.retried = "", _failure_of(report), True
        elif self.outcome == "failed":
            return
        elif report.failed:
            self.outcome, self.message = "failed", _failure_of(report)
        elif is_subtest:
            return
        elif report.skipped and hasattr(report, "wasxfail"):
            self.outcome, self.message = "expected-failure", str(report.wasxfail)
        elif report.skipped:
            self.outcome, self.message = "skipped", _reason_of(report)
        elif report.when == "call":
            self.message = self.message or getattr(report, "wicked_earlier_failure", "")
            self.outcome = "passed-on-retry" if self.retried or self.message else "passed"


class Recorder:
    def __init__(self, config: Any, settings: Settings) -> None:
        self._config = config
        self._settings = settings
        self._journal: Journal | None = None
        self._is_filtered = False
        self._started = False
        self._cut_short = False
        self._some_failed = False
        self._running: dict[tuple[str, int], _Test] = {}
        self._collectors: set[str] = set()
        self._files: dict[str, str] = {}
        self._workers_modules: dict[str, str] = {}
        self._last_failure: tuple[Any, Any] = (None, None)

    def _open(self, options: Any) -> None:
        is_worker = hasattr(self._config, "workerinput")
        if not self._started and not is_worker and not any(getattr(options, name, None) for name in _RUNS_NO_TEST):
            with suppress(OSError):
                self._journal = Journal(self._settings)
        self._started = True

    @hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Generator[None, Any, None]:
        outcome = yield
        error = outcome.excinfo[1] if outcome.excinfo else None
        if error is None or type(error).__name__ != "ConftestImportFailure":
            return
        self._open(early_config.known_args_namespace)
        if self._journal:
            cause = getattr(error, "cause", None) or error.excinfo[1]
            file = self._settings.relative(str(error.path))
            message = f"{type(cause).__name__}: {cause}"
            self._journal.add(file or "conftest.py", "failed", file, None, message, "broken")
            self._journal.finish()
            self.pytest_unconfigure()

    @hookimpl(tryfirst=True)
    def pytest_configure(self) -> None:
        if self._settings.stops_at_failure and not is_nested():
            self._config.option.maxfail = 1

    @hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, Any, None]:
        note_lines("")
        yield
        note_lines(item.nodeid)

    @hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        if hasattr(self._config, "workerinput"):
            self._is_filtered = self._config.workerinput.get("wicked_filtered", False)
        else:
            self._is_filtered = self._settings.is_filtered and not is_nested()
        if self._is_filtered:
            from .pytest_filter import make_filter

            self._config.pluginmanager.register(make_filter(self._config, self._settings), "wicked-testing-filter")
        self._open(self._config.option)

    @hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["wicked_filtered"] = self._is_filtered

    @hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self._workers_modules.update(getattr(node, "workeroutput", {}).get("wicked_modules", {}))

    def pytest_collectreport(self, report: Any) -> None:
        # Each of xdist's workers collects every file.
        if not self._journal or report.passed or report.nodeid in self._collectors:
            return
        self._collectors.add(report.nodeid)
        name, file = report.nodeid or ".", self._file_of(report.nodeid)
        if report.failed:
            self._some_failed = True
            self._journal.add(name, "failed", file, None, lead_with_error(str(report.longrepr)), "broken")
        else:
            self._journal.add(name, "skipped", file, None, _reason_of(report))

    def pytest_runtest_logstart(self, nodeid: str, location: Any) -> None:
        self._file_of(nodeid, location)  # Now, before a fixture can fake the file system.

    @hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any) -> Generator[None, Any, None]:
        """The plugin `flaky` logs no failed attempt. A mark on the report also reaches xdist's controller."""
        outcome = yield
        if outcome.excinfo:
            return
        report = outcome.get_result()
        if report.failed:
            self._last_failure = (item, report)
        elif self._last_failure[0] is item and report.when == "call":
            report.wicked_earlier_failure = _failure_of(self._last_failure[1])

    @hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: Any) -> None:
        if not self._journal:
            return
        key = (report.nodeid, id(getattr(report, "node", None)))  # With --dist=each, every worker runs the test.
        if key not in self._running:
            self._running[key] = _Test(self._file_of(report.nodeid, getattr(report, "location", None)))
        self._running[key].take(report)
        # The last report is the teardown's, or xdist's word that a worker crashed.
        if report.when not in ("setup", "call") and self._running[key].outcome:
            self._write(report.nodeid, self._running.pop(key))

    def _write(self, name: str, test: _Test) -> None:
        self._some_failed = self._some_failed or test.outcome == "failed"
        if self._journal:
            self._journal.add(name, test.outcome or "failed", test.file, test.seconds, test.message)

    def _file_of(self, nodeid: str, place: Any = None) -> str:
        """The file that the test was collected from, which is not always where it is defined."""
        part = nodeid.partition("::")[0]
        location = place[0] if place else ""
        key = part or location
        if key not in self._files:
            # The id of a test outside pytest's rootdir is no path from there.
            self._files[key] = ""
            with suppress(Exception):
                paths = [Path(str(self._config.rootdir), each) for each in (part, location) if each]
                self._files[key] = self._settings.relative(str(next(path for path in paths if path.is_file())))
        return self._files[key]

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self._open(self._config.option)  # pytest.exit may come before the session.
        # pytest stops itself in this way after a collection error, and so do --stepwise and xdist's -x.
        stopped_itself = excinfo.typename == "Interrupted" and "keyboard-interrupt" not in str(excinfo.value)
        self._cut_short = not (stopped_itself and self._some_failed)

    def pytest_internalerror(self) -> None:
        self._cut_short = True

    @hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        for (name, _), test in self._running.items():
            if test.outcome or test.retried:
                self._write(name, test)
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["wicked_modules"] = loaded_modules()
        if self._journal:
            self._journal.note_modules({**loaded_modules(), **self._workers_modules})
        if self._journal and not self._cut_short:
            self._journal.finish()

    @hookimpl(trylast=True)
    def pytest_unconfigure(self) -> None:
        if self._journal:
            self._journal.close()
            self._journal = None


def _failure_of(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash is None:
        return lead_with_error(str(report.longrepr))
    message = str(crash.message)
    if message.startswith("AssertionError: assert "):
        return message.partition(": ")[2]
    return message or "failed"


def _reason_of(report: Any) -> str:
    reason = str(report.longrepr[-1] if isinstance(report.longrepr, (tuple, list)) else report.longrepr or "")
    return reason.partition(": ")[2] if reason.startswith("Skipped: ") else reason
