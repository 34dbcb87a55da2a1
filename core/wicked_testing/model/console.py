"""What a block's output says about tests and crashes, and the rules by which runner plugins read it."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Literal, NamedTuple

from wicked_testing.model.tests import TestResult
from wicked_testing.model.text import shorten

# summary: a runner's totals. test: a runner's line for one test. line: a script's or a log's own FAIL line.
# build: any other tool's own verdict. crash: an error that nothing caught. stack: a trace that may have been caught.
FailureKind = Literal["summary", "test", "line", "build", "crash", "stack"]

_MOST = 5_000  # of each kind, so that memory is bounded and a flood of one kind hides no other
_MOST_TESTS = 200_000


class Summary(NamedTuple):
    """A runner's totals."""

    runner: str
    line: str  # to quote
    passed: int | None = 0  # None: some, but the runner does not say how many
    failed: int = 0
    skipped: int = 0  # with expected failures
    broken: int = 0  # errors outside any test, such as a file that did not load
    retried: int = 0  # tests that passed only on a retry
    unit: str = ""  # the package, for a runner that reports in sections
    start: int | None = None  # For such a runner: the sections of one start of it have the same number.
    listed: bool = False  # tests were found and listed, not run
    tests: tuple[TestResult, ...] = ()  # those that the output names
    printed: bool = True  # False for totals that come from a report

    @property
    def ran(self) -> int | None:
        return None if self.passed is None else self.passed + self.failed

    @property
    def is_bad(self) -> bool:
        return bool(self.failed or self.broken)

    @property
    def is_empty(self) -> bool:
        return self.passed == 0 and not self.is_bad


class Failure(NamedTuple):
    kind: FailureKind
    runner: str
    line: str
    text: str  # what a check may quote to show that it expects this
    summary: int  # the index in Console.summaries of its own summary, or of the next to come


class Gap(NamedTuple):
    """A sign that tests did not really run or compare anything."""

    runner: str
    line: str
    finding: str
    remedy: str
    excused_by_tests: bool  # It is no doubt when other tests passed.


class Console:
    """What the rules have found so far in one block's output: first its stdout, then its stderr."""

    def __init__(self) -> None:
        self.summaries: list[Summary] = []
        self.failures: list[Failure] = []
        self.gaps: list[Gap] = []
        self.begun: dict[str, str] = {}  # the first line of each runner that has not given its totals yet
        self.packages: set[str] = set()  # the parts of a monorepo in which something ran
        self.prefixes: set[str] = set()  # what a task runner puts before each line of one task
        self.pending: Counter[str] = Counter()  # for a plugin's own counts, under keys that start with its name
        self.opened: dict[str, str] = {}  # the same, for text
        self._named: dict[str, list[TestResult]] = {}
        self._kept: Counter[object] = Counter()

    def begin(self, runner: str, line: str) -> None:
        """A runner has started, so its totals must follow."""
        if runner in self.begun:
            self.leave_unfinished(runner)
        self.begun[runner] = shorten(line.strip(), 200)
        for index, failure in enumerate(self.failures[-20:], max(0, len(self.failures) - 20)):
            if failure.kind == "line" and failure.summary == len(self.summaries):
                self.failures[index] = failure._replace(kind="build")  # It came first, so no test logged it.

    def leave_unfinished(self, runner: str) -> None:
        self.doubt(
            runner, self.begun.pop(runner, runner), UNFINISHED, "Find what ends it early, such as a call of exit"
        )

    def name_test(self, runner: str, test: TestResult) -> None:
        """A test of the runner's next summary."""
        if self._has_room("test", _MOST_TESTS):
            self._named.setdefault(runner, []).append(test)

    def forget_tests(self, runner: str) -> None:
        self._named.pop(runner, None)

    def summarise(self, summary: Summary) -> None:
        self.begun.pop(summary.runner, None)
        tests = summary.tests or tuple(self._named.pop(summary.runner, ()))
        if summary.is_bad:
            self.fail("summary", summary.runner, summary.line)
        if self._has_room((summary.is_empty, summary.is_bad)):
            self.summaries.append(summary._replace(line=shorten(summary.line.strip(), 500), tests=tests))

    def fail(self, kind: FailureKind, runner: str, line: str, text: str = "") -> None:
        if self._has_room(("failure", kind)):
            line = shorten(line.strip(), 500)
            self.failures.append(Failure(kind, runner, line, text[:1000] or line, len(self.summaries)))

    def doubt(self, runner: str, line: str, finding: str, remedy: str, excused_by_tests: bool = False) -> None:
        """`finding` follows the command's name, as in "replayed an earlier result"."""
        if self._has_room(("gap", finding)):
            self.gaps.append(Gap(runner, shorten(line.strip(), 200), finding, remedy, excused_by_tests))

    def _has_room(self, kind: object, most: int = _MOST) -> bool:
        self._kept[kind] += 1
        return self._kept[kind] <= most


UNFINISHED = "started its tests and did not finish them"


class ConsoleRule(NamedTuple):
    """One kind of line. A match starts with the newline before that line."""

    words: tuple[str, ...]  # The pattern is compiled and tried only where one of these is, which keeps output cheap.
    pattern: str  # matched from the start of a line, in text without colours
    read: Callable[[Console, re.Match[str]], None]
