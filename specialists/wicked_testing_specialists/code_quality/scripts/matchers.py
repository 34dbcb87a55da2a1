"""Tells the assertions of jest, vitest, chai, node:assert, supertest and tap by their form."""

import re
from typing import TYPE_CHECKING, NamedTuple

from wicked_testing_specialists.code_quality.scripts.modules import Script
from wicked_testing_specialists.code_quality.scripts.syntax import FUNCTIONS, Link, climb, list_parameters, read_chain

if TYPE_CHECKING:
    from tree_sitter import Node

_LIBRARY = re.compile(r"(node:)?assert(/strict)?|power-assert|uvu/assert")
_CONTEXT_CHECKS = re.compile(
    r"(not|strict|deep|loose|strictNot|notStrict|notDeep)?(ok|equals?|same|match|has|deepequal)\w*|is|not|true|false"
    r"|truthy|falsy|type|like|(not)?regex|(not|doesnot)?throws?(async)?|rejects|resolves\w*|(if)?error|fail|pass"
    r"|\w*snapshot|plan",
    re.IGNORECASE,
)
# Testing Library's queries throw when they find nothing.
_QUERY = re.compile(r"(get|find)(All)?By(Role|Text|LabelText|PlaceholderText|AltText|Title|DisplayValue|TestId)")


class Matcher(NamedTuple):
    style: str  # expect, should, assert, context (tap's and AVA's `t.is`), request (supertest) or other
    words: list[Link]  # what follows `expect(...)`, `should`, `assert` or `t`
    operands: "list[Node]"


def read_matcher(script: Script, node: "Node") -> Matcher | None:
    links = read_chain(node)
    source, exported = script.imported.get(links[0].name, ("", ""))
    if _LIBRARY.fullmatch(source):
        is_whole = exported in ("", "strict", "default")
        links = [links[0]._replace(name="assert"), *links[1:]] if is_whole else [Link("assert"), *links]
    elif exported in ("expect", "assert"):
        links[0] = links[0]._replace(name=exported)
    names = [link.name for link in links]
    last = links[-1].arguments or []
    if "should" in names:
        return Matcher("should", links[names.index("should") + 1 :] or links[-1:], [])
    if "assert" in names[:2] and names[0] != "console":
        return Matcher("assert", links[names.index("assert") + 1 :] or [Link("ok", links[-1].arguments)], last)
    if "expect" in names:
        return _read_expect(links, names.index("expect"))
    if names[1:] and _CONTEXT_CHECKS.fullmatch(names[1]) and links[1].arguments is not None:
        return Matcher("context", links[1:], last) if is_context(names[0], node) else None
    if names[0] != "page" and any(map(_QUERY.fullmatch, names)):  # Playwright's only make a locator
        return Matcher("other", [], [])
    return None


def _read_expect(links: list[Link], at: int) -> Matcher | None:
    subject, words = links[at].arguments, links[at + 1 :]
    if subject is None:
        if not words or words[0].name not in ("soft", "poll", "element", "assertions", "hasAssertions", "unreachable"):
            return Matcher("assert", words, []) if words and words[0].name == "fail" else None
        if words[0].name not in ("soft", "poll", "element"):
            return Matcher("other", words, [])
        return Matcher("expect", words, [*(words[0].arguments or [])[:1], *(words[-1].arguments or [])])
    if at and links[0].name not in ("chai", "t", "ctx", "context"):
        return Matcher("request", links[at:], [])
    return Matcher("expect", words, [*subject[:1], *(words[-1].arguments or [] if words else [])])


def is_context(name: str, node: "Node") -> bool:
    """`t` by custom, or the parameter of a function that is given to `test`."""
    for outer in climb(node):
        call = outer.parent.parent if outer.type in FUNCTIONS and outer.parent else None
        if call and list_parameters(outer)[:1] == [name]:
            return name == "t" or read_chain(call)[-1].name == "test"
    return name == "t"
