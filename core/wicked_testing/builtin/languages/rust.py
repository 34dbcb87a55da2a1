"""Mutants for Rust. A macro's arguments are not parsed, so none is planted there."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wicked_testing.api import Mutant, hookimpl
from wicked_testing.builtin.languages.mutating import Grammar, find_mutants, text_of

if TYPE_CHECKING:
    from tree_sitter import Node

# A test, or an item that may not be compiled here at all.
_NOT_UNDER_TEST = re.compile(r"#\[(?:cfg\(|(?:\w+::)*\w*test\b)")
_LOGGING = re.compile(r"(?:\w+::)*(?:trace|debug|info|warn|error|dbg|eprintln|debug_assert\w*)!")


def _is_arid(node: "Node") -> bool:
    if node.type == "macro_invocation":
        return bool(_LOGGING.match(text_of(node)))
    above = node.prev_named_sibling if node.type.endswith(("_item", "_statement")) else None
    while above and above.type in ("attribute_item", "line_comment"):
        if _NOT_UNDER_TEST.match(text_of(above)):
            return True
        above = above.prev_named_sibling
    return False


_GRAMMAR = Grammar(
    branches=("if_expression",),
    never="false && ({})",
    always="true || ({})",
    removal="if false {{ {} }}",
    booleans={"true": "false", "false": "true"},
    integer="integer_literal",
    jumps=(),
    arid=("array_type", "attribute_item", "enum_item", "macro_definition", "token_tree", "type_arguments"),
    is_arid=_is_arid,
)


@hookimpl
def wicked_mutants(path: str, code: bytes, lines: Sequence[int]) -> list[Mutant] | None:
    return find_mutants(_GRAMMAR, path, code, lines) if path.endswith(".rs") else None
