"""The findings of one test module."""

import ast
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from wicked_testing_specialists.code_quality.assertions import Assertions, expects_failure
from wicked_testing_specialists.code_quality.intent import (
    is_benchmark,
    is_placeholder,
    is_smoke_test,
    may_be_smoke_test,
    words_of,
)
from wicked_testing_specialists.code_quality.modules import Found, Module
from wicked_testing_specialists.code_quality.swallowing import swallowed
from wicked_testing_specialists.code_quality.syntax import (
    Definition,
    Function,
    dead_statements,
    is_fixture,
    names_in,
    running,
    statements,
)
from wicked_testing_specialists.code_quality.tautologies import SELF_COMPARISON, why_vacuous

_ABOUT_EQUALITY = re.compile(r"\b(eq|equal\w*|cmp|compar\w+|order\w*|le|ge|identity|nan)\b", re.IGNORECASE)


class Flaw(NamedTuple):
    severity: Literal["error", "warning", "note"]
    rule: str
    line: int
    message: str


def _is_test(node: ast.AST) -> bool:
    if isinstance(node, ast.ClassDef):
        return bool(node.bases or re.search(r"Test|Mixin|Base", node.name)) and any(
            map(_is_test, statements(node.body))
        )
    return isinstance(node, Function) and node.name.startswith("test") and not is_fixture(node)


def tests_in(module: Module, owner: Found | None = None) -> Iterator[Found]:
    for node in statements((owner.node if owner else module.tree).body):
        if isinstance(node, ast.ClassDef):
            if _is_test(node) or node.name.startswith("Test"):
                yield from tests_in(module, Found(module, node))
        elif isinstance(node, Function) and _is_test(node):
            yield Found(module, node, owner)


def duplicates(body: list[ast.stmt]) -> Iterator[Flaw]:
    """Only within one block: the two branches of an `if` may each define a test."""
    seen: dict[str, int] = {}
    for node in body:
        if isinstance(node, Definition):
            # A class that extends the earlier one of its name keeps that one's tests.
            if node.name in seen and node.name not in names_in(getattr(node, "bases", ())):
                message = f"{node.name} never runs: line {node.lineno} defines the name again"
                yield Flaw("error", "duplicate-name", seen.pop(node.name), message)
            if _is_test(node):
                seen[node.name] = node.lineno
        if not isinstance(node, Function):
            for block in ("body", "orelse"):
                yield from duplicates(getattr(node, block, []))


def flaws_of(test: Found, lines: list[str], assertions: Assertions) -> Iterator[Flaw]:
    name = test.node.name
    flaws = [*_vacuous(test, assertions), *_unreachable(test, assertions)]
    for line in swallowed(test, assertions):
        flaws.append(Flaw("error", "swallowed-assertion", line, "a failed assertion is caught here and dropped"))
    if not assertions.in_test(test) and not any(flaw.severity == "error" for flaw in flaws):
        flaws.append(_unasserted(test, lines))
    for node in running(test.node.body):
        is_sleep = isinstance(node, ast.Call) and test.module.full_name(node.func) in ("time.sleep", "asyncio.sleep")
        if is_sleep and isinstance(node, ast.Call) and [ast.unparse(a) for a in node.args] != ["0"]:
            loops = (each for each in running(test.node.body) if isinstance(each, ast.While))
            if not any(node in running(loop.body) for loop in loops):  # polling is the cure
                flaws.append(Flaw("warning", "sleep", node.lineno, "sleeps for a fixed time; wait for a condition"))
    return (flaw._replace(message=f"{name}: {flaw.message}") for flaw in flaws)


def _vacuous(test: Found, assertions: Assertions) -> Iterator[Flaw]:
    nodes = [node for node in running(test.node.body) if isinstance(node, ast.stmt)]
    guarded = {n for node in nodes if expects_failure(node) or isinstance(node, ast.Try) for n in running([node])}
    reasons = {node: why for node in nodes if (why := why_vacuous(node))}
    for node, why in reasons.items():
        if why == SELF_COMPARISON and _tests_reflexivity(test, assertions, set(running(reasons))):
            yield Flaw("note", "self-comparison", node.lineno, f"{why}, which only a custom __eq__ can fail")
        else:
            yield Flaw("error", "tautology", node.lineno, why)
    for node in () if is_benchmark(test) else nodes:
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Compare) and node not in guarded:
            yield Flaw("error", "tautology", node.lineno, "the result of this comparison is dropped; add `assert`")


def _tests_reflexivity(test: Found, assertions: Assertions, vacuous: set[ast.AST]) -> bool:
    has_others = any(check not in vacuous for check in assertions.among(test.node.body, test))
    return "reflexiv" in words_of(test).lower() or (has_others and bool(_ABOUT_EQUALITY.search(words_of(test))))


def _unreachable(test: Found, assertions: Assertions) -> Iterator[Flaw]:
    for node in (test.node, *(each for each in running(test.node.body) if not isinstance(each, Definition))):
        dead = [each for each in dead_statements(node) if _is_real_check(each, test, assertions)]
        if dead:
            yield Flaw("error", "unreachable-assertion", dead[0].lineno, "this assertion can never run")
        if isinstance(node, ast.With) and node.body[1:] and isinstance(node.body[-1], ast.Assert):
            opening = ast.unparse(node.items[0])
            if re.search(r"[rR]aises", opening) and "AssertionError" not in opening:
                message = "this assertion is skipped when an earlier line raises, as expected; move it out of the block"
                yield Flaw("warning", "unreachable-assertion", node.body[-1].lineno, message)


def _is_real_check(node: ast.stmt, test: Found, assertions: Assertions) -> bool:
    """`assert False` after a `raise` only marks the place as unreachable."""
    is_marker = isinstance(node, ast.Raise) or (isinstance(node, ast.Assert) and isinstance(node.test, ast.Constant))
    return not is_marker and assertions.any_in([node], test)


def _unasserted(test: Found, lines: list[str]) -> Flaw:
    line = test.node.lineno
    if is_placeholder(test):
        return Flaw("note", "placeholder", line, "asserts nothing, and is marked as not expected to pass")
    if is_smoke_test(test, lines):
        return Flaw("note", "smoke-test", line, "checks only that nothing is raised, which seems to be meant")
    hint = "; if not raising is the point, say `does not raise` in its name, docstring or a comment"
    return Flaw("error", "no-assertion", line, "asserts nothing" + hint * may_be_smoke_test(test))
