"""Records the results of unittest's TextTestRunner, and so of the runners that are built on it."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, wraps
from time import perf_counter
from traceback import extract_tb, format_list
from typing import Any

from .journal import Journal, Settings, is_nested, lead_with_error, loaded_modules, note_lines
from .unittest_cases import drop_unwanted, file_of, files_to_discover, is_wanted, name_of, stands_for_module, walk

__unittest = True  # unittest leaves the frames of such a module out of a failure's traceback.

_NO_TESTS = 5
_FIXTURE = re.compile(r"(setUp|tearDown)(?:Class|Module) \((.+)\)")
# A test may replace the module's clock, as freezegun does, but it will not look in here.
_CLOCK = (perf_counter,)


def attach(unittest: Any) -> None:
    settings = Settings("unittest")
    run = unittest.TextTestRunner.run

    @wraps(run)
    def run_recorded(runner: Any, test: Any) -> Any:
        if settings.is_filtered and not is_nested():
            if isinstance(test, unittest.BaseTestSuite):
                drop_unwanted(test, settings)
            elif isinstance(test, unittest.TestCase) and not is_wanted(test, settings):
                test = unittest.TestSuite()
        if settings.stops_at_failure and not is_nested():
            runner.failfast = True
        try:
            recorder = _Recorder(runner, test, settings)
        except Exception:
            return run(runner, test)
        try:
            result = run(runner, test)
            recorder.finish(result)
            return result
        finally:
            recorder.close()

    unittest.TextTestRunner.run = run_recorded
    if settings.is_filtered:
        _narrow_discovery(unittest.TestLoader, settings)
        _allow_no_tests(unittest.TestProgram)


def _narrow_discovery(loader_class: Any, settings: Settings) -> None:
    match_path = loader_class._match_path
    needed_files = lru_cache(maxsize=None)(lambda pattern: files_to_discover(pattern, settings))

    def match_wanted_path(loader: Any, name: str, path: str, pattern: str) -> bool:
        needed = needed_files(pattern)
        return bool(match_path(loader, name, path, pattern)) and (needed is None or name in needed or is_nested())

    loader_class._match_path = match_wanted_path


def _allow_no_tests(program_class: Any) -> None:
    run_tests = program_class.runTests

    def run_any_tests(program: Any) -> None:
        try:
            run_tests(program)
        except SystemExit as stop:
            if stop.code == _NO_TESTS and hasattr(program, "result") and not is_nested():
                stop.code = int(not program.result.wasSuccessful())
            raise

    program_class.runTests = run_any_tests


class _Test:
    def __init__(self, test: Any, settings: Settings) -> None:
        self.name = name_of(test)
        self.file = file_of(test, settings)
        self.is_module = stands_for_module(test)
        self.outcome = ""
        self.message = ""
        self.began = _CLOCK[0]()
        self.seconds: float | None = None


class _Recorder:
    """Listens to the result object of one run, whatever its class."""

    def __init__(self, runner: Any, suite: Any, settings: Settings) -> None:
        self._runner = runner
        self._settings = settings
        self._current: _Test | None = None
        self._last: _Test | None = None
        # When setUpClass fails, unittest says nothing of the tests that needed it.
        self._waiting: dict[str, dict[str, str]] = {}
        for test in walk(suite):
            self._waiting.setdefault(_class_of(test), {})[name_of(test)] = file_of(test, settings)
        self._own_maker = vars(runner).get("_makeResult")
        make_result = runner._makeResult
        self._journal = Journal(settings)
        runner._makeResult = lambda: self._listen(make_result())

    def _listen(self, result: Any) -> Any:
        listeners: dict[str, Callable[..., None]] = {
            "startTest": self._start,
            "stopTest": self._stop,
            "addSuccess": lambda test: self._note(test, "passed"),
            "addError": self._fail,
            "addFailure": self._fail,
            "addSkip": lambda test, reason: self._note(test, "skipped", str(reason)),
            "addExpectedFailure": lambda test, err: self._note(test, "expected-failure"),
            "addUnexpectedSuccess": lambda test: self._note(test, "failed", "It passed, but was expected to fail."),
            "addSubTest": self._note_subtest,
            "addDuration": self._note_duration,
        }
        for name, listener in listeners.items():
            if hasattr(result, name):
                setattr(result, name, _join(listener, getattr(result, name)))
        return result

    def _start(self, test: Any) -> None:
        note_lines("")
        self._current = _Test(test, self._settings)
        self._waiting.get(_class_of(test), {}).pop(self._current.name, None)

    def _stop(self, test: Any) -> None:
        ended, self._current = self._current, None
        if ended and ended.outcome:
            note_lines(ended.name)
            if ended.seconds is None:
                ended.seconds = _CLOCK[0]() - ended.began
            kind = "broken" if ended.is_module and ended.outcome == "failed" else "test"
            self._journal.add(ended.name, ended.outcome, ended.file, ended.seconds, ended.message, kind)
            self._last = ended

    def _fail(self, test: Any, err: Any) -> None:
        self._note(test, "failed", lead_with_error(str(err[1])) if stands_for_module(test) else _describe(err))

    def _note_subtest(self, test: Any, subtest: Any, err: Any) -> None:
        if err is None:
            self._note(test, "passed")
        else:
            self._note(test, "failed", f"{_describe(err)}\nin {subtest.id()}")

    def _note_duration(self, test: Any, elapsed: float) -> None:
        if self._current:
            self._current.seconds = elapsed

    def _note(self, test: Any, outcome: str, message: str = "") -> None:
        current = self._current
        if current is None:
            fixture = _FIXTURE.fullmatch(test.id())
            if fixture:
                self._note_fixture(fixture, outcome, message)
            else:  # Python 3.12.1 does not start a test that is skipped, and Django fails some without a start.
                self._start(test)
                self._note(test, outcome, message)
                self._stop(test)
            return
        is_subtest = type(test).__name__ == "_SubTest"
        if current.outcome != "failed" and not (is_subtest and outcome == "skipped" and current.outcome):
            current.outcome, current.message = outcome, message

    def _note_fixture(self, fixture: re.Match[str], outcome: str, message: str) -> None:
        """As under pytest, a set-up's outcome is that of all its tests, and a tear-down fails the last one."""
        stage, owner = fixture.groups()
        last = self._last
        if stage == "tearDown" and last:
            if outcome == "failed" and last.outcome != "failed":
                last.outcome = outcome
                self._journal.add(last.name, outcome, last.file, last.seconds, message, "correction")
            return
        classes = [name for name in self._waiting if owner in (name, name.rpartition(".")[0])]
        tests = [test for name in classes for test in self._waiting.pop(name).items()]
        for name, file in tests or [(fixture[0], "")]:
            self._journal.add(name, outcome, file, None, message)

    def finish(self, result: Any) -> None:
        self._journal.note_modules(loaded_modules())
        with suppress(Exception):
            stopped_by_failure = getattr(result, "failfast", False) and not result.wasSuccessful()
            if not result.shouldStop or stopped_by_failure:
                self._journal.finish()

    def close(self) -> None:
        self._journal.close()
        vars(self._runner).pop("_makeResult", None)
        if self._own_maker:
            self._runner._makeResult = self._own_maker


def _join(listener: Callable[..., None], method: Callable[..., Any]) -> Callable[..., Any]:
    def call_both(*arguments: Any, **options: Any) -> Any:
        with suppress(Exception):
            listener(*arguments, **options)
        return method(*arguments, **options)

    return call_both


def _class_of(test: Any) -> str:
    return f"{type(test).__module__}.{type(test).__qualname__}"


def _describe(err: Any) -> str:
    kind, error, traceback = err
    message: str = kind.__name__
    # An error that cannot be printed must still fail its test.
    with suppress(Exception):
        message = f"{kind.__name__}: {error}".rstrip(": \n")
        frames = [frame for frame in extract_tb(traceback) if "/unittest/" not in frame.filename]
        message = "\n".join([message, *(line.rstrip() for line in format_list(frames[-3:]))])
    return message
