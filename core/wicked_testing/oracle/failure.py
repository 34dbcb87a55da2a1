"""Why a run did not pass, from its evidence."""

from collections.abc import Iterator

from wicked_testing.evidence.stored import read_result
from wicked_testing.evidence.test_results import read_tests
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.model.index import Record
from wicked_testing.model.result import StepResult


def explain_failure(ledger: Ledger, run: Record, verdict: Record) -> list[Record]:
    """A row for each failed test, failed check and doubt; one with the reason alone when the evidence has none."""
    known = {
        **{key: run[key] for key in ("scenario_name", "project_name", "status", "started_at")},
        "run_id": run["id"],
        "reason": verdict.get("reason") or "It ended without a verdict.",
        **dict.fromkeys(("test_name", "message", "step", "step_name", "line", "check", "expected", "found")),
    }
    folder = evidence_folder(ledger, run["id"])
    failed = (test for test in read_tests(folder) if test.outcome == "failed")
    rows = [{**known, "test_name": test.name, "message": test.message or None} for test in failed]
    result = read_result(folder)
    steps = [step for step in (result.setup, *result.steps) if step] if result else []
    rows += [{**known, "step": s.number, "step_name": s.name, **cause} for s in steps for cause in _causes(s)]
    return rows or [known]


def _causes(step: StepResult) -> Iterator[Record]:
    for check in step.checks:
        if check.status != "PASS":
            yield {"line": check.line, "check": check.text, "expected": check.expected, "found": check.found}
    for doubt in step.doubts:
        yield {"line": doubt.line, "check": doubt.kind, "found": doubt.detail}
