"""The results of single tests, and what a runner plugin is given and gives back."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from attrs import frozen

from wicked_testing.model.lines import LineWatch
from wicked_testing.model.text import one_line

TestOutcome = Literal["passed", "failed", "skipped", "expected-failure", "passed-on-retry"]


@frozen
class TestResult:
    """One test in one run, however many attempts it took."""

    __test__ = False  # or pytest would collect this class

    name: str  # as its runner would show it, and the same in every checkout
    outcome: TestOutcome
    file: str = ""  # from the project's root; empty when the runner does not say
    duration_ms: float | None = None
    message: str = ""  # why it failed or was skipped
    broken: bool = (
        False  # No test, but a file or package of tests that could not be imported or compiled. It is failed.
    )

    @property
    def gist(self) -> str:
        """Its message on one line, without the stack."""
        said = re.split(r'\n\s*(?:File "|at |Traceback \(|note: run with|stack backtrace)', self.message)[0]
        return one_line(" ".join(re.sub(r"(?m)^\s*--- FAIL: .*", "", said).split()) or said, 300)

    @property
    def passed(self) -> bool:
        return self.outcome in ("passed", "passed-on-retry")


@frozen
class TestCounts:
    """An expected failure counts as skipped, and a file that could not be loaded does not count."""

    __test__ = False

    passed: int = 0
    failed: int = 0
    skipped: int = 0

    @classmethod
    def of(cls, tests: Iterable[TestResult]) -> "TestCounts":
        counts = [0, 0, 0]
        for test in tests:
            if not test.broken:
                counts[0 if test.passed else 1 if test.outcome == "failed" else 2] += 1
        return cls(*counts)

    def __add__(self, other: "TestCounts") -> "TestCounts":
        return TestCounts(self.passed + other.passed, self.failed + other.failed, self.skipped + other.skipped)

    def __str__(self) -> str:
        others = [f"{count} {word}" for word, count in (("failed", self.failed), ("skipped", self.skipped)) if count]
        return ", ".join([f"{self.passed} passed", *others])


@frozen
class RunnerReport:
    """What one start of a test runner did, by its own machine-readable account."""

    runner: str  # the plugin's name
    tests: Sequence[TestResult]
    finished: bool = True  # False when it ended before it had run all that it meant to
    folder: str = ""  # where it ran, or its package; this tells a monorepo's parts apart
    nested: bool = False  # A test started it. Its tests are none of the project's, but its output must be known as its.
    # Each package or module of the project that the tests loaded from another place: its own path, and that place.
    copies: Sequence[tuple[Path, Path]] = ()


@frozen
class TestFilter:
    """Only the tests that are in one of the files, or that have one of the names, are to run."""

    __test__ = False

    files: tuple[str, ...] = ()
    names: tuple[str, ...] = ()


@frozen
class RunnerSetup:
    """What a runner plugin is given before a scenario's shell starts."""

    root: Path  # the project's
    env: Mapping[str, str]  # the shell's, with what earlier plugins have added
    scratch: Path  # a private folder that all runner plugins share. It is removed at the end, and may forbid execution.
    results: Path  # a folder of this plugin's own for results, which exists and is emptied after each block
    only: TestFilter | None = None
    code: str = ""  # all that the scenario will run
    watch: LineWatch | None = None  # None when no line is to be measured
    stop_at_failure: bool = False  # The first failed test tells all that is wanted.


@frozen
class TreeSetup:
    """What a runner plugin is given to make a temporary copy of a repository behave like the original."""

    original: Path  # the top of the user's repository, which must not be written to
    copy: Path  # It has the files that git does not ignore.
    scratch: Path  # a private folder beside the copy, removed with it
    env: Mapping[str, str]
    ignored: Sequence[str]  # files and whole folders. Those that no plugin puts in the copy are copied afterwards.
    files: Sequence[str]  # those of the copy
    many_runs: bool = False  # The tests will run many times. Each edit gets a second of its own as its time.


# For a file that holds both code and tests, or their settings. Given a text with the wanted tests and one with the
# wanted code, it returns the second with the tests of the first: the second itself, when their tests are the same.
TestPart = Callable[[str, str], str]
