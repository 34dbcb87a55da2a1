"""What a block's output says about tests and crashes."""

from collections import Counter
from typing import Literal, NamedTuple

from wicked_testing.model.text import shorten

# summary: a runner's totals. test: a runner's line for one test. line: a script's own FAIL line.
# crash: an error that nothing caught. stack: a stack trace that something may have caught.
FailureKind = Literal["summary", "test", "line", "crash", "stack"]

_MOST = 5_000  # of each kind, so that memory is bounded and a flood of one kind hides no other


class Summary(NamedTuple):
    runner: str
    line: str
    ran: int | None  # None: some, but the runner does not say how many
    failed: int = 0
    unit: str = ""  # the Go package, for a runner that reports in sections
    listed: bool = False  # tests were found and listed, not run


class Failure(NamedTuple):
    kind: FailureKind
    runner: str
    line: str
    text: str  # what a check may quote to show that it expects this
    summary: int  # the index in Tally.summaries of its own summary, or of the next to come


class Tally:
    def __init__(self) -> None:
        self.summaries: list[Summary] = []
        self.failures: list[Failure] = []
        self.tests: int | None = None
        self.cargo_sections: list[int] = []  # how many each invocation announced
        self.pending: Counter[str] = Counter()  # counts that wait for their summary
        self.opened: dict[str, str] = {}  # for each runner in mid-report, the line to quote
        self._kept: Counter[object] = Counter()

    def summarise(self, summary: Summary) -> None:
        if summary.ran is not None:
            self.tests = (self.tests or 0) + summary.ran
        if summary.failed:
            self.fail("summary", summary.runner, summary.line)
        if self._has_room((summary.ran == 0, summary.failed == 0)):
            self.summaries.append(summary._replace(line=shorten(summary.line.strip(), 500)))

    def fail(self, kind: FailureKind, runner: str, line: str, text: str = "") -> None:
        if self._has_room(kind):
            line = shorten(line.strip(), 500)
            self.failures.append(Failure(kind, runner, line, text[:1000] or line, len(self.summaries)))

    def _has_room(self, kind: object) -> bool:
        self._kept[kind] += 1
        return self._kept[kind] <= _MOST
