"""Assertions in scripts whose failure is caught and dropped."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wicked_testing_specialists.code_quality.scripts.assertions import Assertions
from wicked_testing_specialists.code_quality.scripts.matchers import read_matcher
from wicked_testing_specialists.code_quality.scripts.modules import Code
from wicked_testing_specialists.code_quality.scripts.syntax import (
    FUNCTIONS,
    LOOPS,
    climb,
    collect_names,
    get_text,
    is_chain,
    list_parameters,
    read_chain,
    walk,
)

if TYPE_CHECKING:
    from tree_sitter import Node


def find_swallowed(test: Code, nodes: "list[Node]", assertions: Assertions) -> "Iterator[Node]":
    for node in nodes:
        for guarded, handler in _list_handlers(node):
            checks = [check for part in guarded for check in assertions.find(test.script, part)]
            if any(_throws(test, check) for check in checks) and not _is_reported(test, node, handler, assertions):
                yield handler


def _list_handlers(node: "Node") -> "Iterator[tuple[list[Node], Node]]":
    """Each `catch` or `.catch()`, with the code that it guards."""
    if node.type == "try_statement":
        yield from ((node.children_by_field_name("body"), each) for each in node.children_by_field_name("handler"))
    guarded: list[Node] = []
    for link in read_chain(node) if is_chain(node) else ():
        functions = [each for each in link.arguments or () if each.type in FUNCTIONS]
        if link.name == "then":
            guarded = guarded + functions
        elif link.name == "catch":
            yield from ((guarded, each) for each in functions)
            guarded = []


def _throws(test: Code, check: "Node") -> bool:
    if check.type == "throw_statement":
        # After a call it says "should have thrown". Alone, it only makes an error to work with.
        return check.prev_named_sibling is not None
    matcher = read_matcher(test.script, check)
    return not (matcher and matcher.style == "context")  # tap and AVA record a failure without throwing


def _is_reported(test: Code, node: "Node", handler: "Node", assertions: Assertions) -> bool:
    """The handler fails the test or hands the error on, or a later check tells."""
    if any(assertions.find(test.script, handler)):
        return True
    callbacks = {name for outer in climb(handler) if outer.type in FUNCTIONS for name in list_parameters(outer)}
    calls = [read_chain(each) for each in walk(handler) if each.type == "call_expression"]
    if any(links[-1].arguments and (links[0].name in callbacks or links[-1].name == "reject") for links in calls):
        return True
    later = [check for check in assertions.find(*test) if check.start_byte >= node.end_byte]
    is_retry = any(outer.type in LOOPS for outer in climb(node) if outer.start_byte > test.node.start_byte)
    if later and is_retry and re.search(r"\b(break|return)\b", get_text(node)):
        return True
    kept = {links[0].name for links in calls if links[-1].name in ("push", "add")}
    changes = (each for each in walk(handler) if each.type.endswith(("assignment_expression", "update_expression")))
    kept |= {read_chain(each.named_children[0])[0].name for each in changes}
    return any(kept & collect_names(check) for check in later)
