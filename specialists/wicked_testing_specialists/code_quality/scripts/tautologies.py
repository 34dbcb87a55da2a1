"""Assertions in scripts that hold whatever the code does."""

import re
from typing import TYPE_CHECKING

from wicked_testing_specialists.code_quality.scripts.matchers import Matcher
from wicked_testing_specialists.code_quality.scripts.syntax import FUNCTIONS, get_field, get_text, unwrap, walk
from wicked_testing_specialists.code_quality.tautologies import SELF_COMPARISON

if TYPE_CHECKING:
    from tree_sitter import Node

_SAME = re.compile(r"toBe|to(Strict)?Equal|eql?|is|(strictS|s)ame|(deep|strict|deepStrict)?[eE]quals?")
_TRUTHY = ("ok", "true", "isTrue", "isOk", "truthy", "toBeTruthy", "toBeDefined")
_FALSY = ("false", "isFalse", "notOk", "falsy", "toBeFalsy")
_FALSE = ("false", "0", "null", "undefined", "''", '""')
_CONSTANTS = ("true", "false", "null", "undefined", "number", "string")
# chai checks on reading `.ok` or `.empty`. These are not such words.
_UNFINISHED = re.compile(
    r"to([A-Z]\w*)?|be|been|is|that|which|and|has|have|with|not|deep|resolves|rejects|eventually|should|soft|poll"
    r"|equals?|eql?|includes?|contains?|match|throws?|property|lengthOf|above|below|instance[oO]f|an?|calledWith"
)


def why_vacuous(matcher: Matcher, *, dropped: bool) -> str | None:
    """`dropped` is true for a statement of its own: a chain that is kept may be finished later."""
    words = matcher.words
    if matcher.style in ("request", "other"):
        return None
    if not words or (len(words) == 1 and words[0].name in ("soft", "poll")):
        return "`expect` has no matcher, so it checks nothing" if dropped else None
    name = words[-1].name
    if words[-1].arguments is None and dropped and (matcher.style == "assert" or _UNFINISHED.fullmatch(name)):
        return f"the assertion stops at `{name}`, and calls no matcher"
    if matcher.style == "context" and name == "pass":
        return "`pass` asserts nothing"
    if any(word.name == "not" for word in words) or not matcher.operands:
        return None
    return _judge_operands(name, [unwrap(each) for each in matcher.operands])


def _judge_operands(name: str, operands: "list[Node]") -> str | None:
    first = operands[0]
    if (name in _TRUTHY and _is_always_true(first)) or (name in _FALSY and get_text(first) in _FALSE):
        return "asserts a value that is constant"
    if not operands[1:]:
        return None
    if name in ("toBeGreaterThanOrEqual", "least", "gte") and get_text(operands[1]) == "0":
        return "a length is never negative" if get_field(first, "property") == "length" else None
    return _compare(first, operands[1]) if _SAME.fullmatch(name) else None


def _is_always_true(node: "Node") -> bool:
    if node.type == "binary_expression":
        left, right = unwrap(node.named_children[0]), unwrap(node.named_children[-1])
        operator = get_field(node, "operator")
        if operator == "||":
            return _is_always_true(left) or _is_always_true(right)
        return operator in ("==", "===") and bool(_compare(left, right))
    return node.type in (*_CONSTANTS, *FUNCTIONS, "array", "object") and get_text(node) not in _FALSE


def _compare(left: "Node", right: "Node") -> str | None:
    """Two calls make two values, and `a.b` twice is how a getter's cache is tested."""
    if get_text(left) != get_text(right):
        return None
    kinds = {node.type for node in walk(left)}
    if kinds & {"call_expression", "new_expression", "await_expression", "member_expression", "update_expression"}:
        return None
    return SELF_COMPARISON if "identifier" in kinds else "compares two constants"
