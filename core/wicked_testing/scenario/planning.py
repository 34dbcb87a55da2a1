"""Adds a plan to its scenario. Nothing that the scenario says can be dropped or weakened."""

from collections import Counter

from attrs import evolve

from wicked_testing.errors import WickedError
from wicked_testing.model.plan import Plan, PlannedStep
from wicked_testing.model.replies import read_reply
from wicked_testing.model.scenario import Block, Check, OperandValidator, Question, Scenario, Step
from wicked_testing.scenario.asserts import parse_assert


def _invalid(why: object) -> WickedError:
    hint = "A plan follows schemas/plan.json; `accept --phase write` shows the scenario's steps and criteria."
    return WickedError("ERR_PLAN_INVALID", f"The plan cannot be used: {why}.", hint)


def read_plan(text: str, scenario: Scenario, validate: OperandValidator) -> Plan:
    try:
        plan = read_reply(text, Plan, closed=True)
    except ValueError as error:
        raise _invalid(error) from None
    with_plan(scenario, plan, validate)
    return plan


def with_plan(scenario: Scenario, plan: Plan, validate: OperandValidator) -> Scenario:
    if problem := _mismatch(scenario, plan):
        raise _invalid(problem)
    steps = list(scenario.steps)
    for planned in plan.steps:
        try:
            steps[planned.number - 1] = _step_with(steps[planned.number - 1], planned, plan, validate)
        except ValueError as error:
            raise _invalid(f"in step {planned.number}, {error}") from None
    return evolve(scenario, steps=tuple(steps))


def _mismatch(scenario: Scenario, plan: Plan) -> str | None:
    if plan.scenario not in ("", scenario.name) or plan.scenario_sha256 not in ("", scenario.sha256):
        return "it was written for another scenario, or before this one was edited"
    numbers = Counter(step.number for step in plan.steps)
    ids = Counter(assertion.id for step in plan.steps for assertion in step.assertions)
    criteria = {criterion.id for criterion in scenario.criteria}
    problems = [
        *(f"the scenario has no step {number}" for number in numbers if not 0 < number <= len(scenario.steps)),
        *(f"step {number} is given twice" for number, count in numbers.items() if count > 1),
        *(f"the id {name} is given twice" for name, count in ids.items() if count > 1),
        *(f"the scenario has no criterion {name}" for name in plan.criteria if name not in criteria),
        *(f"no assertion has the id {name}" for names in plan.criteria.values() for name in names if name not in ids),
    ]
    return next(iter(problems), None)


def _step_with(step: Step, planned: PlannedStep, plan: Plan, validate: OperandValidator) -> Step:
    if planned.commands and step.blocks:
        raise ValueError("commands are given, but only a prose step can get them")
    parsed = [
        parse_assert(each.check, step.line, tuple(c for c, ids in plan.criteria.items() if each.id in ids), validate)
        for each in planned.assertions
    ]
    # Of its own commands, a plan may say how they should end.
    added = [
        check if planned.commands else evolve(check, origin="plan") for check in parsed if isinstance(check, Check)
    ]
    for subject in planned.evidence:
        gate = parse_assert(
            f"{subject} {'EXISTS' if subject.startswith('file:') else 'NOT_EMPTY'}", step.line, (), validate
        )
        added += [evolve(gate, origin="gate")] if isinstance(gate, Check) else []
    questions = (*step.questions, *(evolve(each, planned=True) for each in parsed if isinstance(each, Question)))
    if planned.commands:
        block = Block("bash", "\n".join(planned.commands), step.line, (*step.checks, *added))
        return evolve(step, blocks=(block,), checks=(), questions=questions, planned=True)
    if not step.blocks:
        return evolve(step, checks=(*step.checks, *added), questions=questions)
    *earlier, last = step.blocks
    return evolve(step, blocks=(*earlier, evolve(last, checks=(*last.checks, *added))), questions=questions)
