"""Assertions that hold whatever the code does."""

import ast
import re

from wicked_testing_specialists.code_quality.syntax import dotted, last_name

SELF_COMPARISON = "compares a value with itself"
_MOCK_CHECKS = r"called_once|called_with|called_once_with|not_called|any_call|has_calls|awaited_once(_with)?"
_SAME = re.compile(r"assert(Equals?|Is|(Almost|Count|List|Dict|Set|Tuple|Sequence|MultiLine|Greater|Less)Equal)")
_OPERATORS = (ast.Eq, ast.Is, ast.LtE, ast.GtE)


def why_vacuous(node: ast.AST) -> str | None:
    if isinstance(node, ast.Assert):
        return _always_true(node.test)
    if (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Attribute)
        and re.match(r"assert[_A-Z]", node.value.attr)
    ):
        return f"{node.value.attr} is never called"
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        return _mock_typo(node.value) or _vacuous_call(last_name(node.value), node.value.args)
    return None


def _vacuous_call(name: str, arguments: list[ast.expr]) -> str | None:
    if name == "assertTrue" and arguments:
        return _always_true(arguments[0])
    if name in ("assertFalse", "assertIsNone") and arguments and isinstance(arguments[0], ast.Constant):
        return None if arguments[0].value else "checks a constant"
    if _SAME.fullmatch(name) and arguments[1:]:
        return _same(arguments[0], arguments[1])
    return None


def _mock_typo(node: ast.expr) -> str | None:
    target = node.func if isinstance(node, ast.Call) else node
    if isinstance(target, ast.Attribute) and re.fullmatch(_MOCK_CHECKS, target.attr):
        return f"a mock makes up `{target.attr}`, which checks nothing; call assert_{target.attr}()"
    return None


def _always_true(test: ast.expr) -> str | None:
    match test:
        case ast.Constant(value=value) if value:
            return "asserts a constant"
        case ast.UnaryOp(op=ast.Not(), operand=ast.Constant(value=value)) if not value:
            return "asserts a constant"
        case ast.Tuple(elts=items) | ast.List(elts=items) if any(not isinstance(i, ast.Starred) for i in items):
            return "asserts a tuple or list that is not empty, which is always true"
        case ast.Lambda() | ast.GeneratorExp():
            return "asserts a function or generator, which is always true"
        case ast.BoolOp(op=operator, values=values):
            reasons = [_always_true(value) for value in values]
            return next(filter(None, reasons), None) if isinstance(operator, ast.Or) or all(reasons) else None
        case ast.Compare():
            return _true_comparison(test)
        case ast.Attribute(attr=name) if name.startswith(("assert_called", "assert_not_called")):
            return f"{name} is never called"
    return _mock_typo(test)


def _true_comparison(test: ast.Compare) -> str | None:
    left, operator, right = test.left, test.ops[0], test.comparators[0]
    if test.ops[1:]:
        return None
    is_length = isinstance(left, ast.Call) and dotted(left.func) == "len"
    if is_length and isinstance(operator, ast.GtE) and ast.unparse(right) == "0":
        return "a length is never negative"
    if isinstance(operator, ast.Is) and isinstance(left, ast.Attribute):
        return None  # how a cached property is tested
    if _is_literal(left) and _is_literal(right):
        return "compares two constants"
    return _same(left, right) if isinstance(operator, _OPERATORS) else None


def _is_literal(node: ast.expr) -> bool:
    return not any(isinstance(each, ast.Name) for each in ast.walk(node))


def _same(left: ast.expr, right: ast.expr) -> str | None:
    # Two calls make two values, so f() == f() can fail.
    if ast.dump(left) != ast.dump(right) or any(isinstance(n, ast.Call | ast.Await) for n in ast.walk(left)):
        return None
    return "compares two constants" if _is_literal(left) else SELF_COMPARISON
