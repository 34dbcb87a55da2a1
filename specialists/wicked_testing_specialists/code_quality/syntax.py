"""Small questions about Python's syntax tree."""

import ast
from collections.abc import Iterable, Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
_LEAVES = ast.Return | ast.Raise | ast.Continue | ast.Break


def dotted(node: ast.AST | None) -> str:
    """`a.b.c`, with `?` for a start that is not a name."""
    if isinstance(node, ast.Attribute):
        return f"{dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else "?"


def last_name(node: ast.AST | None) -> str:
    return dotted(node.func if isinstance(node, ast.Call) else node).rpartition(".")[2]


def statements(body: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Those of one scope, with the ones under `if`, `try` and `with`."""
    for node in body:
        yield node
        if not isinstance(node, Definition):
            yield from statements(n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr))


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    for name in ("body", "orelse", "finalbody"):
        if isinstance(block := getattr(node, name, None), list):
            yield block


def dead_statements(node: ast.AST) -> list[ast.stmt]:
    """Those directly in `node` that can never run."""
    dead: list[ast.stmt] = []
    if isinstance(node, ast.If | ast.While) and isinstance(node.test, ast.Constant):
        dead += node.orelse if node.test.value else node.body
    for block in _blocks(node):
        dead += next((block[at + 1 :] for at, each in enumerate(block) if isinstance(each, _LEAVES)), [])
    return dead


def running(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Every node that can run, but for the insides of nested functions and classes."""
    stack = list(nodes)
    while stack:
        yield (node := stack.pop())
        if not isinstance(node, Definition):
            dead = dead_statements(node)
            stack += (child for child in ast.iter_child_nodes(node) if child not in dead)


def names_in(nodes: Iterable[ast.AST]) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def parameters(function: Function) -> list[str]:
    return [each.arg for each in (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)]


def is_fixture(function: Function) -> bool:
    return any(last_name(each).endswith("fixture") for each in function.decorator_list)
