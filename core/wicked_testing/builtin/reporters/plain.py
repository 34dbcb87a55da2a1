"""The gate and a run as plain text, for the formats that give a test one message, and the cases that they become."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from wicked_testing.api import AuditedRun, Gate, RunResult, TestResult, printable
from wicked_testing.builtin.reporters.words import describe_judging, describe_objection, state_answer

GATE_CASE = "wicked-testing gate"
_MOST_TESTS = 50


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


def summarise_gate(gate: Gate) -> str:
    reasons = ", ".join(dict.fromkeys(each.reason for each in gate.blockers))
    return state_answer(gate) + (f": {reasons}" if reasons else "")


def explain_gate(gate: Gate) -> str:
    lines = [f"WAIVED {each.id}: {each.reason} ({', '.join(each.tests)})" for each in gate.waived]
    lines.append(summarise_gate(gate))
    for level, objections in (("BLOCKER", gate.blockers), ("WARNING", gate.warnings)):
        for each in objections:
            lines.append(f"{level} {each.reason} ({each.id}): {describe_objection(each)}")
            lines += (f"  {test}  {what}" for test, what in islice(each.happened.items(), _MOST_TESTS))
            if len(each.happened) > _MOST_TESTS:
                lines.append(f"  and {len(each.happened) - _MOST_TESTS} more")
    return printable("\n".join([*lines, describe_judging(gate)]))


def describe_run(run: RunResult) -> str:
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
