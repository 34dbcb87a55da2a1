"""Finds the statements of a Python file that have changed lines."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from typing import NamedTuple

_EXEMPT = re.compile(r"#\s*(?i:pragma[:\s]?\s*no\s*cover)")
_NEVER_UNDER_TEST = re.compile(r"(?:\w+\.)?TYPE_CHECKING|__name__ == '__main__'")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Statement(NamedTuple):
    """One that can be seen to begin, and the changed lines that count as having run when it does."""

    line: int
    column: int
    own_lines: range  # without its body
    changed: list[int]


def find_statements(code: bytes, changed: Collection[int]) -> list[Statement]:
    """Raises SyntaxError or ValueError for code that this Python cannot read."""
    with warnings.catch_warnings(action="ignore"):
        module = ast.parse(code)
    texts = ["", *(line.decode(errors="replace").strip() for line in code.splitlines())]
    left = {number for number in changed if number < len(texts) and re.match(r"[^#]*\w", texts[number])}
    found = []
    for node, heading in _walk(module.body, range(0), texts):
        own = _find_own_lines(node)
        taken = [number for number in (*heading, *own) if number in left and not re.match(r"else\s*:$", texts[number])]
        left.difference_update(taken)
        if taken:
            found.append(Statement(node.lineno, node.col_offset, own, taken))
    return found


def _walk(body: list[ast.stmt], heading: range, texts: list[str]) -> Iterator[tuple[ast.stmt, range]]:
    """The heading of an `except` or a `case` goes with the first statement under it."""
    for node in body:
        if _does_nothing(node) or _is_exempt(_find_own_lines(node), texts):
            continue
        if not isinstance(node, ast.Try):
            yield node, heading
            heading = range(0)
        if not (isinstance(node, ast.If) and _NEVER_UNDER_TEST.fullmatch(ast.unparse(node.test))):
            yield from _walk(getattr(node, "body", []), range(0), texts)
        for clause in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
            first = getattr(clause, "pattern", clause).lineno
            lines = range(first, max(first + 1, clause.body[0].lineno))
            if not _is_exempt(lines, texts):
                yield from _walk(clause.body, lines, texts)
        for block in filter(None, (getattr(node, "orelse", None), getattr(node, "finalbody", None))):
            above = block[0].lineno - 1
            if not (texts[above].startswith(("else", "finally")) and _EXEMPT.search(texts[above])):
                yield from _walk(block, range(0), texts)


def _find_own_lines(node: ast.stmt) -> range:
    first = _find_first_line(node)
    inner = [*getattr(node, "body", ()), *(case.pattern for case in getattr(node, "cases", ()))]
    return range(first, max(node.lineno + 1, _find_first_line(inner[0])) if inner else (node.end_lineno or first) + 1)


def _find_first_line(node: ast.stmt) -> int:
    return node.decorator_list[0].lineno if isinstance(node, _DEFINITIONS) and node.decorator_list else node.lineno


def _is_exempt(lines: range, texts: list[str]) -> bool:
    return any(_EXEMPT.search(texts[number]) for number in lines)


def _does_nothing(node: ast.stmt) -> bool:
    """A docstring, a declaration, or the body of a method that is left to subclasses."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    if isinstance(node, ast.Raise):
        return ast.unparse(node).startswith("raise NotImplementedError")
    if isinstance(node, ast.ImportFrom):
        return node.module == "__future__"
    return isinstance(node, ast.Global | ast.Nonlocal) or (isinstance(node, ast.AnnAssign) and not node.value)
