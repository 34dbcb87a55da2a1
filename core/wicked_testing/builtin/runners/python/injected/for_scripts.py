"""`python test_shop.py` exits 0 when the file only defines tests. That goes on record as a start that ran none."""

from __future__ import annotations

import ast
from pathlib import Path

from .journal import Journal, Settings

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def check_script(path: str) -> None:
    if _only_defines_tests(ast.parse(Path(path).read_bytes())):
        journal = Journal(Settings("unittest"))
        journal.finish()
        journal.close()


def _only_defines_tests(module: ast.Module) -> bool:
    definitions = [node for node in module.body if isinstance(node, _DEFINITIONS)]
    tests = [
        node
        for definition in definitions
        for node in ast.walk(definition)
        if isinstance(node, _DEFINITIONS[:2]) and node.name.startswith("test")
    ]
    # A decorator of the file's own, or any use of what it defines, may be its way of running them.
    own = {node.name for node in definitions}
    at_top = [node for node in module.body if not isinstance(node, _DEFINITIONS)]
    at_top += [ast.Expr(decorator) for test in tests for decorator in test.decorator_list]
    for node in (node for statement in at_top for node in ast.walk(statement)):
        name = getattr(node, "id", None) or getattr(node, "attr", "")
        if isinstance(node, ast.Assert) or name in own or name in ("__name__", "globals") or _starts_tests(name):
            return False
    return bool(tests)


def _starts_tests(name: str) -> bool:
    return any(word in name.lower() for word in ("main", "run", "test")) and name not in ("pytest", "pytestmark")
