"""Mutants for JavaScript and TypeScript."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wicked_testing.api import SCRIPT_SUFFIXES, Mutant, hookimpl
from wicked_testing.builtin.languages.mutating import Grammar, find_mutants, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_NOT_UNDER_TEST = re.compile(r"require\.main|import\.meta\.(?:main|url|vitest)|process\.(?:platform|versions?)\b")


def _is_arid(node: "Node") -> bool:
    return node.type == "if_statement" and bool(_NOT_UNDER_TEST.search(text_of(node.child_by_field_name("condition"))))


_GRAMMAR = Grammar(
    branches=("if_statement", "ternary_expression"),
    never="false",
    always="true",
    removal=";",
    booleans={"true": "false", "false": "true"},
    integer="number",
    jumps=("break_statement", "continue_statement", "throw_statement"),
    arid=(
        "type_annotation",
        "type_alias_declaration",
        "type_arguments",
        "literal_type",
        "interface_declaration",
        "enum_declaration",
        "ambient_declaration",
    ),
    is_arid=_is_arid,
    nothing="undefined",
)


@hookimpl
def wicked_mutants(path: str, code: bytes, lines: Sequence[int]) -> list[Mutant] | None:
    return find_mutants(_GRAMMAR, path, code, lines) if path.endswith(SCRIPT_SUFFIXES) else None
