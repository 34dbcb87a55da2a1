"""What is wrong with a scenario, and what it leaves to a reviewer. Nothing of it runs."""

from collections.abc import Iterator

from wicked_testing.model.scenario import Problem, Scenario
from wicked_testing.model.text import one_line
from wicked_testing.runner.shell import Shell
from wicked_testing.runner.syntax import syntax_problem
from wicked_testing.scenario.expect import suggest_assert
from wicked_testing.scenario.pitfalls import find_pitfalls
from wicked_testing.verdict.rules import open_questions


def find_problems(scenario: Scenario, shell: Shell) -> list[Problem]:
    blocks = (block for step in scenario.sections for block in step.blocks)
    unparsed = filter(None, (syntax_problem(shell, block) for block in blocks))
    problems = [*unparsed, *scenario.warnings, *find_pitfalls(scenario), *_left_open(scenario)]
    return sorted(problems, key=lambda problem: problem.line)


def _left_open(scenario: Scenario) -> Iterator[Problem]:
    for step in scenario.steps:
        if step.type in ("skill", "prose"):
            yield Problem("warning", step.line, f"this {step.type} step is MANUAL unless an agent carries it out")
        for question in step.questions:
            message = f"“{one_line(question.text)}” stays a question for a reviewer. To settle it by code: "
            advice = suggest_assert(question)
            if "exit_code" in advice:
                advice += " Until then, the block must exit 0."
            yield Problem("warning", question.line, message + advice)
    for open_question in open_questions(scenario):
        if open_question.criteria == (open_question.id,):
            message = f"no Assert proves {open_question.id}, so it stays a question. To settle it by code: "
            example = f'**Assert** ({open_question.id}): stdout CONTAINS "…"'
            yield Problem("warning", open_question.line, message + example)
