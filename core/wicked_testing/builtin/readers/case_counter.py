"""Counts tests into a report, for every reader of the tests family."""

import math
import textwrap
from collections.abc import Callable, Iterable
from typing import Literal

from wicked_testing.api import Case, Finding, Report, Subject, shorten
from wicked_testing.builtin.readers.frames import LONGEST_TRACE

Outcome = Literal["passed", "failed", "error", "skipped"]

_MOST_FINDINGS = 1000  # of each severity, so that flaky tests cannot crowd out failed ones
_MOST_PROBLEMS = 10
_MEASURES = {"passed": "passed", "failed": "failed", "error": "errors", "skipped": "skipped"}


class CaseCounter:
    def __init__(self) -> None:
        self.counts = dict.fromkeys(("tests", *_MEASURES.values()), 0)
        self.notes: list[str] = []
        self._problems: list[str] = []
        self._errors: list[Finding] = []
        self._warnings: list[Finding] = []

    @property
    def bad(self) -> int:
        return self.counts["failed"] + self.counts["errors"]

    @property
    def is_full(self) -> bool:
        """No more failures are listed, so their details need not be read."""
        return len(self._errors) >= _MOST_FINDINGS

    def add(self, case: Case) -> None:
        self.counts["tests"] += 1
        self.counts[_MEASURES[case.outcome]] += 1
        if is_bad(case):
            if not self.is_full:
                message = _said(case.name, case.message)
                self._errors.append(Finding("error", message, case.file, case.line, case.outcome))
        elif case.flaky:
            self.count("flaky")
            self.warn(case, "passed only on a retry", "flaky")

    def count(self, measure: str, amount: int = 1) -> None:
        """An amount of 0 says that the measure is known."""
        self.counts[measure] = self.counts.get(measure, 0) + amount

    def warn(self, case: Case, message: str, rule: str) -> None:
        if len(self._warnings) < _MOST_FINDINGS:
            self._warnings.append(Finding("warning", _said(case.name, message), case.file, case.line, rule))

    def problem(self, text: str) -> None:
        if len(self._problems) < _MOST_PROBLEMS and (text := shorten(text, 300)) not in self._problems:
            self._problems.append(text)

    def compare(self, tests: int, bad: int) -> None:
        """A summary may be kinder than the tests that are listed, never worse."""
        if bad > self.bad:
            self.problem(f"its summary counts {bad} failed, and it lists {self.bad}")
        if tests > self.counts["tests"]:
            self.problem(f"its summary counts {tests} tests, and it lists {self.counts['tests']}")

    def report(self, format: str, cases: Callable[[], Iterable[Case]]) -> Report:
        if self.counts["tests"] == self.counts["skipped"]:
            self.problem("every test was skipped" if self.counts["tests"] else "it holds no tests")
        cut = [f"Only the first {_MOST_FINDINGS} failures are listed."] if self.bad > _MOST_FINDINGS else []
        return Report(
            format=format,
            family="tests",
            measures=self.counts,
            findings=(*self._errors, *self._warnings),
            problems=tuple(self._problems),
            notes=(*self.notes, *cut),
            cases=cases,
        )


def whole(value: object) -> int:
    """A count or a line number as tools write it; 0 when it is absent or is not one."""
    text = str(value).strip().removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def is_bad(case: Case) -> bool:
    return case.outcome in ("failed", "error")


def milliseconds(value: str | float | None, unit: int = 1) -> float | None:
    """A duration as tools write it, where 1 is `unit` milliseconds; None when it is absent or is not one."""
    if value is None:
        return None
    try:
        duration = float(value) * unit
    except (TypeError, ValueError):
        return None
    return round(duration, 3) if 0 <= duration < math.inf else None


def clean_message(message: object) -> str:
    """The start of a failure's text, without colour codes or indent."""
    return textwrap.dedent(Subject.of(str(message or "")[:LONGEST_TRACE]).text()).strip()


def _said(name: str, message: str) -> str:
    return ": ".join(filter(None, [shorten(name, 200), shorten(message.strip().partition("\n")[0], 300)]))
