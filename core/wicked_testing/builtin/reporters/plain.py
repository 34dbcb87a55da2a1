"""A run as plain text, for the formats that give a test one message, and the cases that a run is listed as."""

from collections import Counter
from collections.abc import Iterator, Sequence

from wicked_testing.api import AuditedRun, RunResult, TestResult, printable


def listed_tests(run: RunResult) -> Sequence[TestResult]:
    """Empty unless `report --tests` has read them from under the run's seal."""
    return run.listed_tests if isinstance(run, AuditedRun) else ()


def distinct_names(tests: Sequence[TestResult]) -> Iterator[str]:
    """Readers keep one case of a name, or take a later pass for a retry that made up for the failure."""
    seen: Counter[tuple[str, str]] = Counter()
    for test in tests:
        seen[test.file, test.name] += 1
        count = seen[test.file, test.name]
        yield test.name if count == 1 else f"{test.name} ({count})"


def needs_own_case(run: RunResult) -> bool:
    """Whether its listed tests do not tell all of its verdict."""
    tests = listed_tests(run)
    if not tests or run.verdict == "PASS":
        return not tests
    failed = sum(test.outcome == "failed" for test in tests)
    if run.verdict != "FAIL" or not run.tests or not 0 < run.tests.failed <= failed:
        return True
    # Failed tests account for one failed check of their step: its exit code.
    for step in run.sections:
        checks = sum(check.status != "PASS" for check in step.checks)
        if step.status != "PASS" and not (step.counts and step.counts.failed and checks <= 1):
            return True
    return False


def account_of(run: RunResult) -> str:
    return printable("\n".join(_lines(run)))


def _lines(run: RunResult) -> Iterator[str]:
    for step in run.sections:
        yield f"{step.status} {step.label}: {step.name}" + (f" ({step.details})" if step.details else "")
        for check in step.checks:
            if check.status != "PASS":
                yield f"  {run.scenario_path}:{check.line}\n  expected: {check.expected}\n  found: {check.found}"
        yield from (f"  {doubt.kind}: {doubt.detail}" for doubt in step.doubts)
    yield from (f"{answer.verdict} review {answer.id}: {answer.reason}" for answer in run.answers)
    yield from (f"Unreviewed: {question.text}" for question in run.open_questions)
    yield from (f"Note: {note}" for note in run.notes)
    yield f"Evidence: {run.evidence_path}"
