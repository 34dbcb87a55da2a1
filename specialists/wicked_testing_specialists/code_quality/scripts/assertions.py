"""Whether a script's code asserts something, by itself or through helpers."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from wicked_testing_specialists.code_quality.scripts.matchers import read_matcher
from wicked_testing_specialists.code_quality.scripts.modules import Code, Script, Scripts
from wicked_testing_specialists.code_quality.scripts.syntax import (
    FUNCTIONS,
    climb,
    get_text,
    is_chain,
    is_dropped,
    read_chain,
    walk_running,
)
from wicked_testing_specialists.code_quality.scripts.tautologies import why_vacuous

if TYPE_CHECKING:
    from tree_sitter import Node

_ASSERTS = re.compile(r"(assert|expect)[A-Z_]\w*|fail|verify|must(Not)?(Call|Succeed)\w*")
_MAY_CHECK = re.compile(r"(check|verify|ensure|should)([A-Z_]\w*)?")
_CHECKER = re.compile(r"assert|expect|check|verify|ensure|should|must|validate|same|eq|compare|match|\w*Equal")
_GUARDS = ("if_statement", "try_statement", "switch_statement")


class Assertions:
    def __init__(self, scripts: Scripts) -> None:
        self.scripts = scripts
        self._known: dict[tuple[Code, bool], bool] = {}

    def find(self, script: Script, start: "Node") -> "Iterator[Node]":
        for node in walk_running(start):
            if node.type == "throw_statement":
                is_check = not _is_stub(node)
            elif node.type == "identifier":
                is_check = self._names_checker(script, node)
            else:
                is_check = is_chain(node) and self._chain_asserts(script, node)
            if is_check:
                yield node

    def holds_any(self, code: Code, *, throws: bool = True) -> bool:
        """`throws` says whether a `throw` counts."""
        key = (code, throws)
        if key not in self._known:
            self._known[key] = False  # helpers can call each other
            checks = (check for check in self.find(*code) if throws or check.type != "throw_statement")
            self._known[key] = any(checks) or self._names_checker(*code, anywhere=True)
        return self._known[key]

    def _names_checker(self, script: Script, node: "Node", *, anywhere: bool = False) -> bool:
        """A helper that is handed over, as in `.then(check)`."""
        places = ("arguments", "pair", "array", "return_statement")
        if node.type != "identifier" or not (anywhere or (node.parent and node.parent.type in places)):
            return False
        name = get_text(node)
        found = [code for code in self.scripts.resolve(script, name, node) if code.node.type in FUNCTIONS]
        return self._any_helper_asserts(script, name, found)

    def _any_helper_asserts(self, script: Script, name: str, found: list[Code]) -> bool:
        """A helper that sets things up throws on bad input too, so a `throw` counts only under a checker's name."""
        helpers = (code for code in found if code.script is script or self.scripts.is_support(code.script))
        return any(self.holds_any(code, throws=bool(_CHECKER.match(name))) for code in helpers)

    def _chain_asserts(self, script: Script, node: "Node") -> bool:
        matcher = read_matcher(script, node)
        if matcher:
            # `expect(true).toBe(true)` in a helper must not vouch for the tests that call it.
            return not why_vacuous(matcher, dropped=is_dropped(node))
        first, *rest = read_chain(node)
        for link in (each for each in rest if each.arguments is not None):
            found = self.scripts.find_methods(script, link.name, node)
            if self._any_helper_asserts(script, link.name, found) or (not found and _ASSERTS.fullmatch(link.name)):
                return True
        if first.arguments is None:
            return False
        found = self.scripts.resolve(script, first.name, node)
        if not found:
            return bool(_ASSERTS.fullmatch(first.name) or _MAY_CHECK.fullmatch(first.name))
        if _ASSERTS.fullmatch(first.name):
            return first.name == "fail" or any(map(self.holds_any, found))
        return self._any_helper_asserts(script, first.name, found)


def _is_stub(throw: "Node") -> bool:
    """A function that throws whatever happens plays a fault. It checks nothing."""
    for outer in climb(throw):
        if outer.type in _GUARDS:
            return False
        if outer.type in FUNCTIONS:
            call = outer.parent.parent if outer.parent else None
            return not call or read_chain(call)[-1].name not in ("then", "catch", "it", "test")
    return False
