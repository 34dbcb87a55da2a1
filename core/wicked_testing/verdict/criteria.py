"""Each criterion with what speaks for or against it."""

from collections.abc import Sequence
from typing import Literal

from attrs import evolve

from wicked_testing.model.result import CriterionResult, RunResult
from wicked_testing.model.text import one_line


def judged_criteria(run: RunResult) -> tuple[CriterionResult, ...]:
    return tuple(_judged(criterion, run) for criterion in run.criteria)


def _judged(criterion: CriterionResult, run: RunResult) -> CriterionResult:
    steps = [step for step in (run.setup, *run.steps) if step]
    checks = [check for step in steps for check in step.checks if criterion.id in check.criteria]
    asked = {question.id for question in run.questions if criterion.id in question.criteria}
    answers = [answer for answer in run.answers if answer.id in asked | {criterion.id}]
    statuses = [*(check.status for check in checks), *(answer.verdict for answer in answers)]
    doubted = any(step.doubts for step in steps if any(criterion.id in check.criteria for check in step.checks))
    status: Literal["PASS", "FAIL", "INCONCLUSIVE"] = (
        "INCONCLUSIVE" if doubted or "INCONCLUSIVE" in statuses else "PASS"
    )
    status = "FAIL" if "FAIL" in statuses else status
    unproven = not statuses or (status == "PASS" and asked - {answer.id for answer in answers})
    cited: Sequence[str] = [
        *(f"{', '.join(check.evidence) or f'line {check.line}'}: {one_line(check.text)}" for check in checks),
        *(f"{quote.file}: “{one_line(quote.text)}”" for answer in answers for quote in answer.quotes),
    ]
    return evolve(criterion, status="UNPROVEN" if unproven else status, evidence=tuple(cited))
