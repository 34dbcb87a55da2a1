"""Assertions whose failure is caught and dropped."""

import ast
import re
from collections.abc import Iterator, Sequence

from wicked_testing_specialists.code_quality.assertions import Assertions
from wicked_testing_specialists.code_quality.modules import Found
from wicked_testing_specialists.code_quality.syntax import dotted, last_name, names_in, running

_CATCH_ASSERTIONS = {"AssertionError", "Exception", "BaseException"}
_PYTEST_OUTCOME = re.compile(r"pytest\.(fail|raises|warns)")  # these raise a BaseException


def swallowed(test: Found, assertions: Assertions) -> Iterator[int]:
    for node in running(test.node.body):
        if isinstance(node, ast.With):
            calls = [item.context_expr for item in node.items if last_name(item.context_expr) == "suppress"]
            caught = {last_name(each) for call in calls for each in getattr(call, "args", ())}
            if _loses(caught, node.body, test, assertions) and not _is_retry(node, test, assertions):
                yield node.lineno
        elif isinstance(node, ast.Try | ast.TryStar):
            # The first handler that fits is the one that runs.
            handler = next((each for each in node.handlers if _caught(each) & _CATCH_ASSERTIONS), None)
            if handler and _loses(_caught(handler), node.body, test, assertions):
                if not _is_reported(node, handler, test, assertions) and not _is_retry(node, test, assertions):
                    yield handler.lineno
            elif any(isinstance(n, ast.Return) for n in node.finalbody) and assertions.any_in(node.body, test):
                yield node.finalbody[-1].lineno


def _caught(handler: ast.ExceptHandler) -> set[str]:
    kinds = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    return {last_name(kind) if kind else "BaseException" for kind in kinds}


def _loses(caught: set[str], body: Sequence[ast.stmt], test: Found, assertions: Assertions) -> bool:
    def is_caught(check: ast.AST) -> bool:
        if isinstance(check, ast.Raise):
            return last_name(check.exc) == "AssertionError"
        is_outcome = isinstance(check, ast.Call) and _PYTEST_OUTCOME.fullmatch(test.module.full_name(check.func))
        return "BaseException" in caught or not is_outcome

    return bool(caught & _CATCH_ASSERTIONS) and any(map(is_caught, assertions.among(body, test)))


def _checks_outside(node: ast.stmt, test: Found, assertions: Assertions) -> list[ast.AST]:
    end = node.end_lineno or node.lineno
    return [check for check in assertions.among(test.node.body, test) if getattr(check, "lineno", 0) > end]


def _is_reported(node: ast.Try | ast.TryStar, handler: ast.ExceptHandler, test: Found, assertions: Assertions) -> bool:
    """The handler fails the test, the failure is the expected outcome, or it is kept for a later check."""
    if assertions.any_in(handler.body, test) or any(map(_always_fails, node.orelse)):
        return True
    later = _checks_outside(node, test, assertions)
    if isinstance(handler.body[-1], ast.Return):
        return any(map(_always_fails, later))
    kept = {dotted(n).split(".")[0] for n in running(handler.body) if isinstance(getattr(n, "ctx", None), ast.Store)}
    kept |= {
        dotted(n.func).split(".")[0]
        for n in running(handler.body)
        if last_name(n) in ("append", "add") and isinstance(n, ast.Call)
    }
    conditions = [
        n.test for n in running(test.node.body) if isinstance(n, ast.If) and set(running(n.body)) & set(later)
    ]
    return bool(kept & names_in([*later, *conditions]))


def _always_fails(node: ast.AST) -> bool:
    if isinstance(node, ast.Assert):
        return isinstance(node.test, ast.Constant) and not node.test.value
    return isinstance(node, ast.Raise) or last_name(node.value if isinstance(node, ast.Expr) else node) == "fail"


def _is_retry(node: ast.stmt, test: Found, assertions: Assertions) -> bool:
    """A loop that leaves on success, with a check for when it never does."""
    loops = [n for n in running(test.node.body) if isinstance(n, ast.For | ast.While) and node in running(n.body)]
    leaves = any(isinstance(each, ast.Break | ast.Return) for each in running([node]))
    return bool(loops and leaves and _checks_outside(node, test, assertions))
