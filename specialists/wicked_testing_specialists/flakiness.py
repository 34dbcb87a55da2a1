"""flaky-test-hunter: tests whose outcome changes between runs of the same code, or between attempts in one run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from wicked_testing.api import Analysis, Assessment, Case, Finding, Inputs, Report, failure_rate_bound
from wicked_testing_specialists.bundled import bundled

_SAME_NAME = ("different", "repeats")
_bound = cache(failure_rate_bound)


@dataclass(slots=True)
class _History:
    case: Case  # one that went wrong, if any did: it knows where
    runs: int = 0
    failed: int = 0
    retried: int = 0

    @property
    def troubled(self) -> int:
        return self.failed + self.retried

    @property
    def always_fails(self) -> bool:
        return self.failed == self.runs

    @property
    def is_flaky(self) -> bool:
        return self.troubled > 0 and not self.always_fails


def _analyse(inputs: Inputs) -> Analysis:
    if (same_name := inputs.options["same_name"]) not in _SAME_NAME:
        return Analysis(problems=(f"same_name is {same_name!r}, and must be {' or '.join(_SAME_NAME)}",))
    histories, problems = _histories(inputs.reports, same_name == "repeats")
    tests = list(histories.values())
    if not tests:
        return Analysis(problems=(*problems, "no test ran"))
    flaky, once = sum(test.is_flaky for test in tests), sum(test.runs == 1 for test in tests)
    measures: dict[str, float] = {"runs": min(test.runs for test in tests)}
    gaps, notes = [], []
    # A retry follows only a failure, so a clean run with retries allowed is still one run.
    if once == len(tests):
        problems.append("no test ran twice, which cannot show that none is flaky: give the reports of several runs")
    elif once:
        gaps.append(f"{once} of {len(tests)} tests ran only once, so nothing is known of their flakiness")
    if flaky or once < len(tests):
        measures["flaky"] = flaky
    measures["always_failing"] = sum(test.always_fails for test in tests)
    measures["rate_bound"] = max(_bound(test.troubled, test.runs) for test in tests)
    if clean := min((test.runs for test in tests if not test.troubled and test.runs > 1), default=0):
        notes.append(
            f"Of the tests that never failed, {clean} clean runs show only a failure rate under {_bound(0, clean)}% "
            "(95% confidence). Under 5% takes 59 runs, and under 1% takes 299."
        )
    if any(occurrence for _, occurrence in histories):
        notes.append(
            "Tests with one name in one report were taken as different tests. "
            "If they are repeats of one test, use --set same_name=repeats."
        )
    return Analysis(
        measures=measures,
        findings=tuple(_findings(tests)),
        problems=tuple(problems),
        gaps=tuple(gaps),
        notes=tuple(notes),
        replaces_findings=True,
    )


def _histories(reports: Sequence[Report], repeats: bool) -> tuple[dict[tuple[str, int], _History], list[str]]:
    histories: dict[tuple[str, int], _History] = {}
    problems = []
    for report in reports:
        seen: Counter[str] = Counter()
        unnamed = sum(report.measures.get(name, 0) for name in ("failed", "errors", "flaky", "warned"))
        for case in report.cases():
            key = (case.name, 0 if repeats else seen[case.name])
            seen[case.name] += 1
            if case.outcome == "skipped":
                continue
            history = histories.setdefault(key, _History(case))
            history.runs += 1
            if case.outcome != "passed" or case.flaky:
                history.case = case
                history.failed += case.outcome != "passed"
                history.retried += case.outcome == "passed"
                unnamed -= 1
        if unnamed > 0:
            problems.append(f"{report.path}: {unnamed:g} results that are no clean pass cannot be compared by test")
    return histories, problems


def _findings(tests: list[_History]) -> Iterator[Finding]:
    for test in tests:
        name, file, line = test.case.name, test.case.file, test.case.line
        if test.is_flaky:
            rate = 100 * test.troubled / test.runs
            retries = f", {test.retried} of them passing on a retry" if test.retried else ""
            bound = f"at most {_bound(test.troubled, test.runs):g}% with 95% confidence"
            message = f"{name} failed in {test.troubled} of {test.runs} runs{retries}: {rate:.3g}%, and {bound}"
            yield Finding("error", message, file, line, "flaky", rate)
        elif test.always_fails:
            message = f"{name} never passed ({test.failed} of {test.runs} runs failed), so it is not shown to be flaky"
            yield Finding("warning", message, file, line, "always-failing", test.runs)


specialist = bundled(
    "flaky-test-hunter",
    Assessment(
        reads=("tests",),
        gates=("flaky==0",),
        floors=("always_failing==0",),
        analyse=_analyse,
        measures=("flaky", "always_failing", "runs", "rate_bound"),
        options={"same_name": "different"},
        limits="Reports are taken to be separate runs of the same code. A retry that a report does not mark is unseen.",
    ),
)
