"""Mutants for Python."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wicked_testing.api import Mutant, hookimpl
from wicked_testing.builtin.languages.mutating import Grammar, find_mutants, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_NOT_UNDER_TEST = re.compile(r"TYPE_CHECKING|__name__\s*==|sys\.(?:version_info|platform)|os\.name\b")


def _is_arid(node: "Node") -> bool:
    if node.type == "function_definition":
        return text_of(node.child_by_field_name("name")) == "__repr__"
    if node.type == "decorated_definition":
        return any(text_of(child).endswith("overload") for child in node.named_children[:-1])
    if node.type == "raise_statement":
        return "NotImplementedError" in text_of(node)
    return node.type == "if_statement" and bool(_NOT_UNDER_TEST.search(text_of(node.child_by_field_name("condition"))))


_GRAMMAR = Grammar(
    branches=("if_statement", "elif_clause", "conditional_expression", "if_clause"),
    never="False",
    always="True",
    removal="pass",
    booleans={"True": "False", "False": "True"},
    integer="integer",
    jumps=("break_statement", "continue_statement", "raise_statement", "delete_statement"),
    arid=("type", "assert_statement", "string", "type_alias_statement"),
    is_arid=_is_arid,
    nothing="None",
)


@hookimpl
def wicked_mutants(path: str, code: bytes, lines: Sequence[int]) -> list[Mutant] | None:
    return find_mutants(_GRAMMAR, path, code, lines) if path.endswith(".py") else None
