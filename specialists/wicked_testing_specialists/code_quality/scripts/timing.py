"""Assertions that a script's test does not wait for, and waits of a fixed length."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wicked_testing_specialists.code_quality.scripts.assertions import Assertions
from wicked_testing_specialists.code_quality.scripts.matchers import Matcher, read_matcher
from wicked_testing_specialists.code_quality.scripts.modules import Code
from wicked_testing_specialists.code_quality.scripts.syntax import (
    FUNCTIONS,
    climb,
    get_text,
    is_chain,
    is_dropped,
    list_parameters,
    read_chain,
    walk,
    walk_running,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_PROMISED = {"resolves", "rejects", "doesNotReject", "eventually", "rejected", "rejectedWith", "fulfilled", "poll"}
_DEFERS = ("then", "catch", "finally", "setTimeout", "setImmediate", "nextTick")
_DONE = re.compile(r"\w*[dD]one|cb|callback|next|end|finish")
_SLEEPS = ("sleep", "delay", "wait", "setTimeout", "waitForTimeout")


def find_unawaited(test: Code, assertions: Assertions) -> "Iterator[Node]":
    """Only among the test's own statements: a callback may be waited for in ways that cannot be seen."""
    for node in walk_running(test.node, callbacks=False):
        if not (is_chain(node) and is_dropped(node)):
            continue
        matcher = read_matcher(test.script, node)
        is_late = any(assertions.holds_any(Code(test.script, each)) for each in _list_deferred(node))
        is_late = is_late or bool(matcher and _is_promised(matcher))
        if (is_late and not _may_wait(test.node, node)) or (matcher and _is_unsent(matcher, node)):
            yield node


def calls_back(test: "Node") -> bool:
    """It leaves `done` to other code than a timer: then an error, or no call at all, fails it."""
    return any(
        all(read_chain(outer)[0].name != "setTimeout" for outer in climb(use)) for use in _find_late_endings(test)
    )


def _find_late_endings(test: "Node") -> "Iterator[Node]":
    """The uses of `done`, but for a call among the test's own statements."""
    names = set(filter(_DONE.fullmatch, list_parameters(test)))
    own = set(walk_running(test, callbacks=False))
    for node in walk(test.named_children[-1]):
        if node.type in ("identifier", "shorthand_property_identifier") and get_text(node) in names:
            is_called = bool(node.parent and node.parent.type == "call_expression")
            if not is_called or node not in own:
                yield node


def find_sleeps(test: "Node") -> "Iterator[Node]":
    for node in walk_running(test, callbacks=False):
        if node.type == "new_expression" and node.parent and node.parent.type == "await_expression":
            is_sleep = bool(re.match(r"new Promise\b[^;]*?(=>|\{)\s*setTimeout\(\w+, *(?!0\))", get_text(node)))
        else:
            is_sleep = node.type == "call_expression" and _calls_sleep(node)
        # Polling is the cure.
        if is_sleep and not any(outer.type in ("while_statement", "do_statement") for outer in climb(node)):
            yield node


def _calls_sleep(node: "Node") -> bool:
    links = read_chain(node)
    name, arguments = links[-1]
    waits = links[0].name == "cy" or bool(node.parent and node.parent.type == "await_expression")
    first = arguments[0] if arguments else node
    return waits and name in _SLEEPS and first.type == "number" and get_text(first) != "0"


def _is_promised(matcher: Matcher) -> bool:
    names = {word.name for word in matcher.words}
    return matcher.style != "context" and bool(names & _PROMISED)  # tap waits for its own


def _is_unsent(matcher: Matcher, node: "Node") -> bool:
    """supertest sends nothing until it is awaited, ended or given a callback."""
    if matcher.style != "request" or any(word.name in ("end", "then") for word in matcher.words):
        return False
    if not any(link.name in ("get", "post", "put", "patch", "delete", "head") for link in read_chain(node)):
        return False
    last = [word.arguments[-1] for word in matcher.words if word.arguments]
    return all(each.type in ("number", "string", "template_string", "regex", "object", "array") for each in last)


def _list_deferred(node: "Node") -> "Iterator[Node]":
    links = read_chain(node)
    for link in links if links[0].name != "cy" else ():  # Cypress queues its own commands
        for function in (each for each in link.arguments or () if each.type in FUNCTIONS):
            waits = any(each.type == "await_expression" for each in walk(function))
            if link.name in _DEFERS or (link.name == "forEach" and waits):
                yield function


def _may_wait(test: "Node", node: "Node") -> bool:
    """With `done` or a plan the test ends when it says so, and fake timers run when it says so."""
    for each in filter(is_chain, walk(test)):
        names = [link.name for link in read_chain(each)]
        if names[-1] == "plan" or names == ["t", "end"]:
            return True
        if each.start_byte > node.end_byte and re.match(r"tick|run\w*Timer|advanceTimer|flush", names[-1]):
            return True
    return any(_find_late_endings(test))
