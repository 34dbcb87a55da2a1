"""One account of a block's tests. In order of trust: the suite's report, each runner's own report, the console."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from wicked_testing.model.console import UNFINISHED, Failure, Gap, Summary
from wicked_testing.model.observation import SUITE_REPORT, Observation
from wicked_testing.model.tests import RunnerReport, TestCounts, TestResult
from wicked_testing.model.text import one_line
from wicked_testing.verdict.console import read_console


class Account(NamedTuple):
    summaries: list[Summary]  # each start of a runner once, with the best counts that there are
    failures: list[Failure]
    gaps: list[Gap]
    packages: set[str]
    reported: Summary | None = None  # the suite's own report

    @property
    def counted(self) -> list[Summary]:
        return [self.reported] if self.reported else self.summaries

    @property
    def counts(self) -> TestCounts | None:
        """None when no runner said how many tests it ran."""
        if not self.counted or any(each.passed is None for each in self.counted):
            return None
        return sum((TestCounts(each.passed or 0, each.failed, each.skipped) for each in self.counted), TestCounts())

    @property
    def tests(self) -> list[TestResult]:
        return [test for summary in self.counted for test in summary.tests]

    @property
    def some_passed(self) -> bool:
        return any(each.passed != 0 for each in self.counted)


def count_tests(observation: Observation) -> Account:
    console = read_console(observation.output)
    reports = [report for report in observation.reports if report.runner != SUITE_REPORT]
    own = [_summary_of(report) for report in reports]
    pairs = _pair(console.summaries, own)
    summaries: list[Summary] = []
    places = {}  # where each of the console's summaries went; one that a test's own runner printed has no place
    for index, printed in enumerate(console.summaries):
        if index not in pairs or not reports[pairs[index]].nested:
            places[index] = len(summaries)
            summaries.append(_corrected(printed, own[pairs[index]]) if index in pairs else printed)
    places[len(console.summaries)] = len(summaries)
    failures = [
        failure._replace(summary=places.get(failure.summary, _next_place(places, failure.summary)))
        for failure in console.failures
        if failure.summary in places or failure.kind in ("crash", "build")
    ]
    paired = set(pairs.values())
    summaries += (own[n]._replace(unit="") for n, report in enumerate(reports) if n not in paired and not report.nested)
    reported = next((_summary_of(each) for each in observation.reports if each.runner == SUITE_REPORT), None)
    told = {failure.summary for failure in failures if failure.kind == "summary"}
    for index, summary in enumerate([*summaries, *filter(None, [reported])]):
        if summary.is_bad and (index not in told or summary is reported):
            failures.append(Failure("summary", summary.runner, summary.line, summary.line, index))
    outer = [report for report in observation.reports if not report.nested]
    # A runner's own word on whether it finished outranks a console that was cut or filtered.
    gaps = [gap for gap in console.gaps if gap.finding != UNFINISHED or all(gap.runner != r.runner for r in outer)]
    remedy = "Find what ends it early, such as a call of exit"
    gaps += [Gap(report.runner, "", UNFINISHED, remedy, False) for report in outer if not report.finished]
    # The console and the reports have different names for one package.
    packages = max(console.packages, {report.folder for report in outer}, key=len)
    return Account(summaries, failures, gaps, packages, reported)


def _next_place(places: dict[int, int], index: int) -> int:
    return places[min(later for later in places if later > index)] if index not in places else places[index]


def _summary_of(report: RunnerReport) -> Summary:
    counts = TestCounts.of(report.tests)
    bad = [test for test in report.tests if test.outcome == "failed"]
    line = one_line(f"{bad[0].name} failed", 200) if bad else str(counts)
    retried = sum(test.outcome == "passed-on-retry" for test in report.tests)
    summary = Summary(
        report.runner, line, counts.passed, counts.failed, counts.skipped, len(bad) - counts.failed, retried
    )
    return summary._replace(tests=tuple(report.tests), printed=False, unit=report.folder)


def _corrected(printed: Summary, own: Summary) -> Summary:
    line = printed.line if printed.is_bad == own.is_bad and printed.is_empty == own.is_empty else own.line
    return own._replace(
        runner=printed.runner, line=line, unit=printed.unit, start=printed.start, printed=line == printed.line
    )


def _pair(printed: Sequence[Summary], own: Sequence[Summary]) -> dict[int, int]:
    """Which report each printed summary tells of. A printed failure is never explained by a clean report."""
    pairs: dict[int, int] = {}
    free = list(range(len(own)))
    tests: tuple[Callable[[Summary, Summary], bool], ...] = (
        lambda a, b: bool(a.unit) and (a.runner, a.unit, a.is_bad) == (b.runner, b.unit, b.is_bad),
        lambda a, b: (
            a.runner == b.runner
            and (a.passed, a.failed, a.skipped, a.is_bad) == (b.passed, b.failed, b.skipped, b.is_bad)
        ),
        # A runner can print in another's format, such as TAP.
        lambda a, b: (a.passed, a.failed, a.is_bad) == (b.passed, b.failed, b.is_bad) and a.runner in _FORMATS,
        lambda a, b: a.runner == b.runner and a.is_bad == b.is_bad and a.is_empty == b.is_empty,
        lambda a, b: a.runner in (b.runner, *_FORMATS) and b.is_bad >= a.is_bad and not a.is_empty,
    )
    for fits in tests:
        for index, summary in enumerate(printed):
            if free and index not in pairs:
                found = next((number for number in free if fits(summary, own[number])), None)
                if found is not None:
                    pairs[index] = found
                    free.remove(found)
    return pairs


_FORMATS = ("tap", "junit-xml", "jest")
