"""Mutants for Go. The code that one turns off stays in place, since Go refuses a name that is not used."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wicked_testing.api import Mutant, hookimpl
from wicked_testing.builtin.languages.mutating import Grammar, find_mutants, text_of

if TYPE_CHECKING:
    from tree_sitter import Node


def _is_arid(node: "Node") -> bool:
    """Handing an error up, as it is, is Go's way of letting an exception pass."""
    if node.type != "if_statement" or node.child_by_field_name("alternative"):
        return False
    body = text_of(node.child_by_field_name("consequence")).strip("{} \t\r\n")
    only_returns = body.startswith("return") and body.endswith("err") and "\n" not in body
    is_bare = not node.child_by_field_name("initializer")
    return only_returns and is_bare and text_of(node.child_by_field_name("condition")) == "err != nil"


_GRAMMAR = Grammar(
    branches=("if_statement",),
    never="false && ({})",
    always="true || ({})",
    removal="if false {{ {} }}",
    booleans={"true": "false", "false": "true"},
    integer="int_literal",
    jumps=("break_statement", "continue_statement", "assignment_statement", "inc_statement", "dec_statement"),
    arid=("array_type", "type_declaration"),
    is_arid=_is_arid,
)


@hookimpl
def wicked_mutants(path: str, code: bytes, lines: Sequence[int]) -> list[Mutant] | None:
    return find_mutants(_GRAMMAR, path, code, lines) if path.endswith(".go") else None
