"""Takes the doctests from one version of a Python file, and puts them into another."""

import ast
from collections.abc import Iterator
from doctest import DocTestParser

_Owner = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


def swap_doctests(with_tests: str, with_code: str) -> str:
    """`with_code`, with the docstrings of `with_tests` wherever it has lost or changed one of their examples."""
    try:
        wanted = {name: ast.get_docstring(node) or "" for name, node in _walk_owners(ast.parse(with_tests))}
        tree, is_changed = ast.parse(with_code), False
        for name, node in _walk_owners(tree):
            own = ast.get_docstring(node)
            if not _list_examples(wanted.get(name, "")) <= _list_examples(own or ""):
                node.body[: int(own is not None)] = [ast.Expr(ast.Constant(wanted[name]))]
                is_changed = True
    except (SyntaxError, ValueError, RecursionError):
        return with_code
    return ast.unparse(tree) + "\n" if is_changed else with_code


def _walk_owners(node: _Owner, name: str = "") -> Iterator[tuple[str, _Owner]]:
    """Of several definitions with one name, such as overloads, the one with a docstring stands for all."""
    yield name, node
    children: dict[str, _Owner] = {}
    for child in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        if isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            known = children.get(child.name)
            children[child.name] = known if known and ast.get_docstring(known) else child
    for own_name, owner in children.items():
        yield from _walk_owners(owner, f"{name}.{own_name}")


def _list_examples(docstring: str) -> set[tuple[str, str]]:
    return {(example.source, example.want) for example in DocTestParser().get_examples(docstring)}
