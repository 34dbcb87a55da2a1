"""Reads the reports of tests and of coverage that a suite's definition names."""

import glob
import os
from pathlib import Path

from wicked_testing.assess.reading import open_subject, read_report
from wicked_testing.model.lines import LineHits, LineReport, LineWatch, match_covered_files, merge_hits
from wicked_testing.model.observation import SUITE_REPORT
from wicked_testing.model.report import Case
from wicked_testing.model.result import CheckResult
from wicked_testing.model.suite import Suite
from wicked_testing.model.tests import RunnerReport, TestOutcome, TestResult
from wicked_testing.plugins.registry import Registry
from wicked_testing.source.listing import read_source

_OUTCOMES: dict[str, TestOutcome] = {"passed": "passed", "failed": "failed", "error": "failed", "skipped": "skipped"}


def read_suite_report(suite: Suite, root: Path, started_ns: int) -> tuple[RunnerReport | None, CheckResult]:
    """The tests of the files that this run wrote, and whether those can be believed."""
    folder, registry = root / suite.dir, Registry()
    named = _matches(folder, suite.report)
    fresh = [path for path in named if path.stat().st_mtime_ns >= started_ns]
    problems = [] if fresh else ["this run did not write it" if named else "there is no such file"]
    tests: list[TestResult] = []
    for path in fresh:
        report = read_report(registry, open_subject(path, os.path.relpath(path, folder)))
        own = [_result(case, folder, root) for case in report.cases()] if report.family == "tests" else []
        tests += own
        # A file with no test that ran is judged with the others, by the counts.
        only_empty = report.family == "tests" and len(report.problems) == 1 and all(t.outcome == "skipped" for t in own)
        if not only_empty and (report.problems or report.family != "tests"):
            problems.append(f"{report.path}: {'; '.join(report.problems) or f'it is a {report.family} report'}")
    expected = f"{suite.report} to list this run's tests"
    check = CheckResult(
        0,
        "the report can be read",
        "INCONCLUSIVE" if problems else "PASS",
        expected,
        "; ".join(problems[:3]) or "it does",
    )
    return RunnerReport(SUITE_REPORT, tests) if tests or not problems else None, check


def add_suite_coverage(measured: LineReport, suite: Suite, root: Path, started_ns: int, watch: LineWatch) -> LineReport:
    """`measured`, with what the coverage files that this run wrote say of the watched lines."""
    folder, registry, files = root / suite.dir, Registry(), read_source(root).files
    fresh = [path for path in _matches(folder, suite.coverage) if path.stat().st_mtime_ns >= started_ns]
    reports = [read_report(registry, open_subject(path, path.name)) for path in fresh]
    covered = merge_hits(
        match_covered_files(_resolve_paths(report.lines, folder), root, files) for report in reports if report.usable
    )
    hits = {path: dict(lines) for path, lines in measured.hits.items()}
    for path in covered.keys() & watch.lines.keys():
        reported = {line: covered[path][line] for line in watch.lines[path] if line in covered[path]}
        own = hits[path] if path in hits and path not in measured.unsure else reported
        hits[path] = {line: ran or reported.get(line, False) for line, ran in own.items()}
    unsure = measured.unsure - covered.keys()
    return LineReport(hits, unsure, measured.needs_own_run and bool(unsure), measured.tests)


def _resolve_paths(hits: LineHits, folder: Path) -> LineHits:
    """A report's paths most often start from where its command ran."""
    return {str(folder / path) if (folder / path).is_file() else path: lines for path, lines in hits.items()}


def _matches(folder: Path, pattern: str) -> list[Path]:
    """Some runners write a file for each class, so it may be a pattern or a folder."""
    if (folder / pattern).is_file():
        return [folder / pattern]
    if (folder / pattern).is_dir():
        found = (_matches(folder, f"{glob.escape(pattern)}/**/*.{kind}") for kind in ("xml", "trx", "info", "json"))
        return next(filter(None, found), [])
    paths = (folder / name for name in sorted(glob.glob(pattern, root_dir=folder, recursive=True)))  # noqa: PTH207
    return [path for path in paths if path.is_file()]


def _result(case: Case, folder: Path, root: Path) -> TestResult:
    outcome = "passed-on-retry" if case.flaky and case.outcome == "passed" else _OUTCOMES[case.outcome]
    file = os.path.relpath(folder / case.file, root) if case.file else ""
    return TestResult(case.name, outcome, file, case.duration_ms, case.message)
