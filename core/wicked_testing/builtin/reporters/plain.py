"""A run as plain text, for the formats that give a test one message."""

from collections.abc import Iterator

from wicked_testing.api import RunResult, printable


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
