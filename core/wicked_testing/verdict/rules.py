"""From the steps to the verdict. The worst wins."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wicked_testing.model.result import OpenQuestion, StepResult
from wicked_testing.model.review import ReviewAnswer
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.text import one_line, plural
from wicked_testing.model.verdicts import Verdict

_WORST_FIRST: tuple[Verdict, ...] = ("FAIL", "INCONCLUSIVE", "PARTIAL", "PASS")
_OF_STEP: dict[str, Verdict] = {
    "FAIL": "FAIL",
    "INCONCLUSIVE": "INCONCLUSIVE",
    "SKIPPED": "PARTIAL",
    "MANUAL": "PARTIAL",
}


class VerdictLimit(NamedTuple):
    """A reason why the verdict can be no better than this."""

    verdict: Verdict
    reason: str


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=_WORST_FIRST.index, default="INCONCLUSIVE")


def judge_steps(setup: StepResult | None, steps: Sequence[StepResult]) -> Iterator[VerdictLimit]:
    if setup and setup.status != "PASS":
        # A step that passed after a broken Setup may not have tested what it was meant to.
        yield VerdictLimit(
            "PARTIAL" if _OF_STEP[setup.status] == "PARTIAL" else "INCONCLUSIVE", f"Setup: {setup.details}"
        )
    for step in steps:
        if step.status != "PASS":
            yield VerdictLimit(_OF_STEP[step.status], f"Step {step.number} ({step.name}): {step.details}")
    if not steps:
        yield VerdictLimit("INCONCLUSIVE", "No step ran.")


def conclude(findings: Iterable[VerdictLimit], steps: Sequence[StepResult], unreviewed: int) -> VerdictLimit:
    checks = sum(len(step.checks) for step in steps)
    open_note = f"; {plural(unreviewed, 'question')} not reviewed" if unreviewed else ""
    passed = VerdictLimit("PASS", f"{plural(len(steps), 'step')} passed with {plural(checks, 'check')}{open_note}.")
    return min(findings, key=lambda finding: _WORST_FIRST.index(finding.verdict), default=passed)


def open_questions(scenario: Scenario, planned: Scenario | None = None) -> tuple[OpenQuestion, ...]:
    """All that code does not decide: prose expectations, and criteria that no Assert proves."""
    sections = [step for step in (scenario.setup, *scenario.steps) if step]
    asked = [(step, question) for step in sections for question in step.questions]
    covered = {name for step in sections for check in step.all_checks for name in check.criteria}
    covered |= {name for _, question in asked for name in question.criteria}
    # A plan adds questions and never settles one.
    asked += [(step, q) for step in (planned or scenario).steps for q in step.questions if q.planned]
    taken = {criterion.id for criterion in scenario.criteria}
    ids = (name for number in range(1, len(asked) + len(taken) + 1) if (name := f"Q{number}") not in taken)
    return (
        *(OpenQuestion(next(ids), q.text, step.number or None, q.line, q.criteria) for step, q in asked),
        *(OpenQuestion(c.id, c.text, None, c.line, (c.id,)) for c in scenario.criteria if c.id not in covered),
    )


def vouching_questions(scenario: Scenario, results: Sequence[StepResult]) -> Iterator[OpenQuestion]:
    """A model's account of a step, or its choice of commands for one, proves nothing until it is reviewed."""
    for step, result in zip(scenario.steps, results, strict=False):
        if result.awaits_review:
            text = (
                f"A model chose how to carry out step {step.number} ({step.name}). "
                "Does the evidence show that it was done as the scenario says, and that it worked?"
            )
            yield OpenQuestion(result.label, text, step.number, step.line)


def judge_answers(answers: Sequence[ReviewAnswer]) -> Iterator[VerdictLimit]:
    for answer in answers:
        if answer.verdict != "PASS":
            yield VerdictLimit(answer.verdict, f"{answer.id}: {one_line(answer.reason, 400) or 'no reason was given'}")
