"""Finds the tests and suites that a script declares."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from wicked_testing_specialists.code_quality.scripts.matchers import is_context
from wicked_testing_specialists.code_quality.scripts.modules import Script
from wicked_testing_specialists.code_quality.scripts.syntax import (
    FUNCTIONS,
    Link,
    get_field,
    get_text,
    is_chain,
    is_dropped,
    list_parts,
    read_chain,
    unwrap,
    walk,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_TESTS = ("it", "test", "specify")
_SUITES = ("describe", "suite", "context")
_PREFIXES = {"f": "only", "x": "skip"}
_MARKS = re.compile(r"|only|skip|todo|fixme|each|for|concurrent|sequential|serial|parallel|failing|fails?|(skip|run)If")
_TITLES = ("string", "template_string", "binary_expression")


class Declaration(NamedTuple):
    node: "Node"
    title: str  # as it is written, with its quotes
    body: "Node | None"  # a function, or what stands for one
    marks: set[str]
    is_suite: bool


def find_declarations(script: Script) -> Iterator[Declaration]:
    for node in walk(script.root):
        if node.type == "call_expression" and (is_chain(node) or _is_continued(node)):
            declaration = _read_declaration(script, node)
            if declaration:
                yield declaration


def _is_continued(node: "Node") -> bool:
    """As in mocha's `it(...).timeout(5000)`."""
    return bool(node.parent and get_field(node.parent, "property") in ("timeout", "retries", "slow"))


def _read_declaration(script: Script, node: "Node") -> Declaration | None:
    links = read_chain(node)
    arguments = links[-1].arguments or []
    names = _spell_out(script, node, links)
    if not arguments or names[0] not in (*_TESTS, *_SUITES) or not all(map(_MARKS.fullmatch, names[1:])):
        return None
    has_title = arguments[0].type in _TITLES
    functions = [each for each in arguments if unwrap(each).type in FUNCTIONS]
    others = [each for each in arguments[1:] if each.type in ("identifier", "call_expression", "member_expression")]
    # Playwright's `test.skip(isMobile, "why")` is a condition, and no test.
    if not has_title and (not functions or arguments[-1].type in _TITLES):
        return None
    body = next(map(unwrap, [*functions, *others[::-1]]), None)
    if not body and not is_dropped(node):  # a function of the project's, whose answer is used
        return None
    marks = set(names[1:])
    for options in (each for each in arguments if each.type == "object"):
        settings = list_parts(options)
        marks |= {get_field(each, "key") for each in settings if re.match(r"true|['\"]", get_field(each, "value"))}
    title = "" if arguments[0] == body else " ".join(get_text(arguments[0]).split())
    return Declaration(node, title, body, marks, names[0] in _SUITES)


def _is_runner(script: Script, name: str, use: "Node") -> bool:
    """A pattern and a validation schema have a method `test` too."""
    source, _ = script.imported.get(name, ("", ""))
    if name in ("t", "test", "Deno") or source in ("tap", "tape", "node:test", "vitest", "mocha"):
        return True
    return is_context(name, use)


def _spell_out(script: Script, node: "Node", links: list[Link]) -> list[str]:
    """`xit` is `it.skip`, `t.test` is `test`, and `test.describe` is `describe`."""
    first, *rest = (link.name for link in links)
    if rest and rest[0] in (*_TESTS, "describe") and _is_runner(script, first, node):
        return rest
    if first[1:] in (*_TESTS, *_SUITES) and first[0] in _PREFIXES:
        return [first[1:], _PREFIXES[first[0]], *rest]
    if first in script.imported and script.imported[first].name in (*_TESTS, *_SUITES):
        return [script.imported[first].name, *rest]
    # As in `const unix = isWindows ? it.skip : it`, or `const withDb = test.extend({})`.
    values = node.children_by_field_name("function") if first == "?" else script.values.get(first, [])
    for value in map(unwrap, values):
        start = read_chain(value.child_by_field_name("alternative") or value)
        if start[0].name in (*_TESTS, *_SUITES) and start[0].arguments is None:
            return [start[0].name, *rest]
    # A helper of the file's own may be called `test` too.
    if any(value.type in FUNCTIONS for value in script.find_values(first, node)):
        return ["?"]
    return [first, *rest]
