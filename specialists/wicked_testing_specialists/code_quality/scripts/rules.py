"""The findings of one JavaScript or TypeScript test file."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wicked_testing_specialists.code_quality.intent import SAYS_SO
from wicked_testing_specialists.code_quality.rules import Flaw
from wicked_testing_specialists.code_quality.scripts.assertions import Assertions
from wicked_testing_specialists.code_quality.scripts.declarations import Declaration
from wicked_testing_specialists.code_quality.scripts.matchers import read_matcher
from wicked_testing_specialists.code_quality.scripts.modules import Code, Script
from wicked_testing_specialists.code_quality.scripts.swallowing import find_swallowed
from wicked_testing_specialists.code_quality.scripts.syntax import (
    FUNCTIONS,
    climb,
    get_field,
    get_line,
    get_text,
    is_chain,
    is_dropped,
    list_dead,
    list_parts,
    read_chain,
    walk,
    walk_running,
)
from wicked_testing_specialists.code_quality.scripts.tautologies import why_vacuous
from wicked_testing_specialists.code_quality.scripts.timing import calls_back, find_sleeps, find_unawaited

if TYPE_CHECKING:
    from tree_sitter import Node

_RUNS_PROGRAM = re.compile(r"(await|return) (exec|execFile|execa)\(|(\w+\.)?exec(File)?Sync\(")
_SKIPS = {"skip", "todo", "fixme"}


def find_flaws(script: Script, declarations: list[Declaration], assertions: Assertions) -> Iterator[Flaw]:
    by_node = {each.node: each for each in declarations}
    outers = {each.node: [by_node[node] for node in climb(each.node) if node in by_node] for each in declarations}
    parents = {outer.node for each in outers.values() for outer in each}
    yield from _find_duplicates(declarations)
    for declared in declarations:
        flaws = list(_judge_marks(declared))
        is_skipped = any(each.marks & _SKIPS for each in (declared, *outers[declared.node]))
        if declared.body and not declared.is_suite and not is_skipped:
            test = Code(script, declared.body)
            flaws += _judge_body(test, by_node, assertions)
            is_faulted = any(flaw.severity == "error" and flaw.rule != "focused-test" for flaw in flaws)
            # Subtests answer for themselves.
            if not (is_faulted or declared.node in parents or assertions.holds_any(test)):
                flaws.append(_judge_unasserted(declared, test))
        yield from (flaw._replace(message=f"{declared.title or 'a test'}: {flaw.message}") for flaw in flaws)


def _find_duplicates(declarations: list[Declaration]) -> Iterator[Flaw]:
    """Unlike in Python, both run."""
    seen: dict[tuple[Node | None, str], int] = {}
    for each in declarations:
        if each.is_suite or each.marks & {"each", "for"} or not each.title.startswith(("'", '"')):
            continue
        key = (each.node.parent and each.node.parent.parent, each.title[1:-1])
        line = get_line(each.node)
        if key in seen:
            message = f"{each.title}: line {seen[key]} has the same title, so a report cannot tell them apart"
            yield Flaw("warning", "duplicate-name", line, message)
        seen.setdefault(key, line)


def _judge_marks(declared: Declaration) -> Iterator[Flaw]:
    line = get_line(declared.node)
    if "only" in declared.marks:
        yield Flaw("error", "focused-test", line, "is focused, which keeps other tests from running")
    if not declared.body or "todo" in declared.marks:
        yield Flaw("note", "placeholder", line, "is yet to be written")
    elif declared.marks & _SKIPS:
        yield Flaw("warning", "skipped-test", line, "is skipped, so it checks nothing")


def _judge_body(test: Code, declared: "dict[Node, Declaration]", assertions: Assertions) -> Iterator[Flaw]:
    inner = {each for node in walk(test.node) if node in declared for each in walk(node)}
    nodes = [node for node in walk_running(test.node) if node not in inner]
    for node in nodes:
        reason = _find_vacuity(test.script, node)
        if reason and _marks_arrival(test, node):
            continue
        if reason:
            yield Flaw("error", "tautology", get_line(node), reason)
        checks = (check for dead in list_dead(node) for check in assertions.find(test.script, dead))
        for check in [each for each in checks if not _always_fails(each)][:1]:
            yield Flaw("error", "unreachable-assertion", get_line(check), "this assertion can never run")
    for node in find_swallowed(test, nodes, assertions):
        yield Flaw("error", "swallowed-assertion", get_line(node), "a failed assertion is caught here and dropped")
    if test.node.type in FUNCTIONS:
        for node in find_unawaited(test, assertions):
            message = "the test can end before this is checked; await it or return it"
            yield Flaw("error", "unawaited-assertion", get_line(node), message)
    for node in find_sleeps(test.node):
        yield Flaw("warning", "sleep", get_line(node), "sleeps for a fixed time; wait for a condition")


def _find_vacuity(script: Script, node: "Node") -> str | None:
    if node.type == "binary_expression" and is_dropped(node) and get_field(node, "operator") in ("==", "==="):
        return "the result of this comparison is dropped; assert it"
    matcher = read_matcher(script, node) if is_chain(node) else None
    if not matcher:
        return None
    # An arrow function without braces is the other place for a chain that nothing finishes.
    is_last = bool(node.parent and node.parent.type in ("arrow_function", "await_expression"))
    return why_vacuous(matcher, dropped=is_dropped(node) or is_last)


def _marks_arrival(test: Code, node: "Node") -> bool:
    """Where assertions are counted, `ok(true)` in a callback or a `catch` checks that its line is reached."""
    if node.parent and node.parent.parent == test.node.child_by_field_name("body"):
        return False
    calls = (read_chain(each)[-1].name for each in walk(test.node) if is_chain(each))
    return read_chain(node)[-1].arguments is not None and any(name in ("plan", "assertions") for name in calls)


def _always_fails(check: "Node") -> bool:
    """`assert.fail()` after a `throw` only marks the place as unreachable."""
    return check.type == "throw_statement" or read_chain(check)[-1].name in ("fail", "unreachable")


def _judge_unasserted(declared: Declaration, test: Code) -> Flaw:
    script, body = test
    line = get_line(declared.node)
    comments = [get_text(node) for node in walk(body) if node.type == "comment"]
    words = " ".join([declared.title, *comments])
    acts = any(node.type in ("call_expression", "new_expression") for node in walk(body))
    if body.type in FUNCTIONS and calls_back(body):
        return Flaw("note", "smoke-test", line, "checks only that it is called back without an error")
    last = list_parts(body.child_by_field_name("body"))[-1:]
    if any(_RUNS_PROGRAM.match(get_text(each)) for each in last):
        return Flaw("note", "smoke-test", line, "checks only that a program succeeds")
    if script.path.stem.endswith((".test-d", ".spec-d")) or re.search(r"@ts-expect-error|expectTypeOf", get_text(body)):
        return Flaw("note", "smoke-test", line, "is a test of types, which only the compiler can fail")
    if acts and (SAYS_SO.search(words) or re.search(r"\bnot reject", words)):
        return Flaw("note", "smoke-test", line, "checks only that nothing is thrown, which seems to be meant")
    hint = "; if not throwing is the point, say `does not throw` in its title or a comment"
    return Flaw("error", "no-assertion", line, "asserts nothing" + hint * acts)
