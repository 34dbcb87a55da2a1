"""Finds places for small bugs in a syntax tree. Each language says, in a Grammar, what its nodes are called.

It follows Google's practice (arXiv 2102.11378): changed lines only, and none where a survivor would tell nothing.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from wicked_testing.api import Mutant, parse_code

if TYPE_CHECKING:
    from tree_sitter import Node

_SWAPS = {
    "EqualityOperator": {"<": "<=", "<=": "<", ">": ">=", ">=": ">"},
    "LogicalOperator": {"and": "or", "or": "and", "&&": "||", "||": "&&"},
    "ArithmeticOperator": {"+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "*"},
    "AssignmentOperator": {"+=": "-=", "-=": "+=", "*=": "/=", "/=": "*="},
}
_OPPOSITES = {"==": "!=", "===": "!==", "is": "is not", "in": "not in"}
_OPPOSITES |= {after: before for before, after in _OPPOSITES.items()}
_MOST_TELLING_FIRST = (
    "EqualityOperator",
    "ConditionalExpression",
    "LogicalOperator",
    "ArithmeticOperator",
    "AssignmentOperator",
    "UnaryOperator",
    "BooleanLiteral",
    "StatementRemoval",
    "ReturnValue",
    "NumberLiteral",
)
_OPERATIONS = re.compile(r"(?:binary|boolean|comparison)_\w+|\w*assignment_\w+|augmented_assignment")
# Calls that only log, count, wait or reserve room.
_ARID_CALL = re.compile(
    r"(?i)(?:^|[.:])_*(?:log|slog|logg(?:er|ing)|\w+_log(?:ger)?|metrics|statsd|tracing|span)(?:\(\))?[.:]+\w+$"
    r"|^console\.(?:debug|trace|info|warn|error)$|(?:^|[.:])_*(?:debug|sleep|flush|with_capacity|reserve|grow)$"
)
_ARID_ARGUMENTS = re.compile(r"(?i)(?:^|[.:])(?:warn\w*|\w*cache|make|\w*errorf?|\w*exception|panic|typevar|cast)$")
_ARID_NAME = re.compile(
    r"(?i)\W*(?:let |const |var )?[\w.]*(?:timeout|delay|stacklevel|(?:buf\w*|chunk_?|max)size)\w*\W*?[=:]"
)
_LONGEST_STATEMENT = 12  # lines


class Grammar(NamedTuple):
    """What one language's nodes are called, and how a bug is spelt in it. `{}` stands for the node's own text."""

    branches: tuple[str, ...]  # nodes that choose by a condition
    never: str
    always: str
    removal: str
    booleans: Mapping[str, str]
    integer: str
    jumps: tuple[str, ...]  # statements that can be removed, beside calls and assignments
    arid: tuple[str, ...]  # nodes in which nothing is planted
    is_arid: Callable[["Node"], bool]  # for more of them
    nothing: str = ""  # what any function can return


def find_mutants(grammar: Grammar, path: str, code: bytes, lines: Sequence[int]) -> list[Mutant] | None:
    root = parse_code(path, code)
    if root is None:
        return None
    found = list(_Mutator(grammar, lines).walk(root))
    return sorted(found, key=lambda mutant: _MOST_TELLING_FIRST.index(mutant.kind))


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="surrogateescape") if node else ""


class _Mutator:
    def __init__(self, grammar: Grammar, lines: Sequence[int]) -> None:
        self._grammar, self._lines = grammar, lines

    def walk(self, root: "Node") -> Iterator[Mutant]:
        waiting = [root]
        while waiting:
            node = waiting.pop()
            if self._first_changed_line(node) and not node.is_error and not self._is_arid(node):
                for place, kind, replacement in self._bugs_of(node):
                    if line := self._first_changed_line(place):
                        yield Mutant(line, place.start_byte, place.end_byte, replacement, kind)
                waiting += reversed(self._children_to_visit(node))

    def _first_changed_line(self, node: "Node") -> int | None:
        place = bisect_left(self._lines, node.start_point[0] + 1)
        is_inside = place < len(self._lines) and self._lines[place] <= node.end_point[0] + 1
        return self._lines[place] if is_inside else None

    def _is_arid(self, node: "Node") -> bool:
        if node.type in self._grammar.arid or self._grammar.is_arid(node):
            return True
        if node.type in self._grammar.branches and not node.child_by_field_name("alternative"):
            body = _statements_of(node.child_by_field_name("consequence"))
            return bool(body) and all(map(self._is_arid, body))
        if node.type == "expression_statement" and node.named_children:
            return self._is_arid(node.named_children[0])
        return bool(_ARID_CALL.search(_callee_of(node)))

    def _children_to_visit(self, node: "Node") -> list["Node"]:
        """A message's wording, a cache's size and a time limit are no behaviour that a test should pin."""
        if node.type in ("raise_statement", "throw_statement") or _ARID_ARGUMENTS.search(_callee_of(node)):
            return []
        return node.named_children

    def _bugs_of(self, node: "Node") -> Iterator[tuple["Node", str, str]]:
        grammar = self._grammar
        if _OPERATIONS.fullmatch(node.type):
            yield from self._swap_operators(node)
        if condition := self._condition_of(node):
            for pattern in (grammar.never, grammar.always):
                yield condition, "ConditionalExpression", pattern.format(text_of(condition))
        if node.child_count == 2 and node.children[0].type in ("not", "!") and not self._is_condition(node):
            yield node, "UnaryOperator", text_of(node.children[1])
        if (
            node.child_count < 2
            and text_of(node) in grammar.booleans
            and node.type.startswith(("true", "false", "bool"))
        ):
            yield node, "BooleanLiteral", grammar.booleans[text_of(node)]
        if self._is_removable(node):
            yield node, "StatementRemoval", grammar.removal.format(text_of(node))
        if node.type == "return_statement" and grammar.nothing and _is_short(node):
            for value in node.named_children[:1]:
                if text_of(value) not in ("None", "null", "undefined", *grammar.booleans) and value.type != "comment":
                    yield value, "ReturnValue", grammar.nothing
        if node.type == grammar.integer and re.fullmatch(r"0|[1-9]\d{0,8}", text_of(node)) and not _is_tuning(node):
            yield node, "NumberLiteral", str(int(text_of(node)) + 1)

    def _swap_operators(self, node: "Node") -> Iterator[tuple["Node", str, str]]:
        joins_text = any(
            re.search("string|list$", child.type) and child.type != "expression_list" for child in node.named_children
        )
        for operator in (child for child in node.children if not child.is_named):
            for kind, swaps in _SWAPS.items():
                if operator.type in swaps and not (joins_text and kind in ("ArithmeticOperator", "AssignmentOperator")):
                    yield operator, kind, swaps[operator.type]
            # A whole condition is made false, and true. Turning it round tells no more.
            is_python_only = operator.type == "in" and node.type == "binary_expression"
            if operator.type in _OPPOSITES and not is_python_only and not self._is_condition(node):
                yield operator, "EqualityOperator", _OPPOSITES[operator.type]

    def _condition_of(self, node: "Node") -> "Node | None":
        if node.type not in self._grammar.branches:
            return None
        parts = [child for child in node.named_children if child.type != "comment"]
        condition = node.child_by_field_name("condition") or parts[1 if node.type == "conditional_expression" else 0]
        if condition.type == "parenthesized_expression" and condition.named_child_count == 1:
            condition = condition.named_children[0]
        # What follows may need the name that it binds.
        if (
            condition.type.startswith("let_")
            or ":=" in text_of(condition)
            or text_of(condition) in self._grammar.booleans
        ):
            return None
        return condition

    def _is_condition(self, node: "Node") -> bool:
        parent = node.parent
        if parent and parent.type == "parenthesized_expression":
            parent = parent.parent
        return bool(parent and self._condition_of(parent) == node)

    def _is_removable(self, node: "Node") -> bool:
        """Without a name that it binds, the code would merely crash. In a header, Go allows no other statement."""
        if (
            node.parent
            and node.parent.type in ("for_clause", "for_statement", "if_statement")
            and "{" in self._grammar.removal
        ):
            return False
        if node.type in self._grammar.jumps:
            return _is_short(node)
        if node.type != "expression_statement" or not node.named_children or not _is_short(node):
            return False
        inner = node.named_children[0]
        if inner.type in ("await", "await_expression", "try_expression") and inner.named_children:
            inner = inner.named_children[0]
        if inner.type == "assignment":
            target = inner.child_by_field_name("left")
            return bool(target and target.type in ("attribute", "subscript") and inner.child_by_field_name("right"))
        if text_of(inner).startswith(("super(", "module.exports", "exports.")) and inner.type != "call":
            return False
        return bool(re.search("call|assignment|update|yield|break|continue", inner.type))


def _callee_of(node: "Node") -> str:
    function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
    return text_of(function)[-200:]


def _statements_of(block: "Node | None") -> list["Node"]:
    if block is None:
        return []
    if block.type not in ("block", "statement_block", "statement_list"):
        return [] if "comment" in block.type else [block]
    return [statement for child in block.named_children for statement in _statements_of(child)]


def _is_short(node: "Node") -> bool:
    return node.end_point[0] - node.start_point[0] < _LONGEST_STATEMENT


def _is_tuning(number: "Node") -> bool:
    """True for a number that is given to a name such as `timeout`."""
    holder = number.parent
    while holder and re.search("binary|expression_list", holder.type):
        holder = holder.parent
    return bool(_ARID_NAME.match(text_of(holder)[:200]))
