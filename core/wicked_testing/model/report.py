"""What a reader makes of a testing tool's report."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from attrs import field, frozen

Measures = Mapping[str, float]  # a measure that is not known is left out, never 0
Severity = Literal["error", "warning", "note"]


@frozen
class Finding:
    """One thing that a tool or an analysis reports, with its place."""

    severity: Severity
    message: str
    file: str | None = None
    line: int | None = None
    rule: str = ""
    rank: float = 0  # within a severity, the highest is shown first


class Case(NamedTuple):
    """One test, however many attempts it took."""

    name: str
    outcome: Literal["passed", "failed", "error", "skipped"]
    flaky: bool = False
    file: str | None = None
    line: int | None = None
    duration_ms: float | None = None
    message: str = ""  # why it failed


@frozen(kw_only=True)
class Report:
    """What a reader found in one testing tool's report."""

    format: str
    family: str  # reports of one family have the same measures, and can be added up
    measures: Measures = field(factory=dict)
    findings: tuple[Finding, ...] = ()
    problems: tuple[str, ...] = ()  # why it cannot prove a PASS: it is empty, unfinished or at odds with itself
    notes: tuple[str, ...] = ()
    cases: Callable[[], Iterable[Case]] = tuple  # of tests; a function, so that a large file is not held in memory
    lines: Mapping[str, Mapping[int, bool]] = field(factory=dict)  # of coverage: by file, whether each line ran
    names: tuple[str, ...] = ()  # of traces: the spans
    path: str = ""  # set by the core

    @property
    def usable(self) -> bool:
        return not self.problems
