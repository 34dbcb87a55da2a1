"""Parses code with tree-sitter, which the `mutants` extra installs."""

from functools import cache
from importlib import import_module
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from wicked_testing.errors import WickedError

if TYPE_CHECKING:
    from tree_sitter import Language, Node

# By a file's suffix: the grammar's package, and its function.
_GRAMMARS = {
    ".py": ("python", "language"),
    ".go": ("go", "language"),
    ".rs": ("rust", "language"),
    ".tsx": ("typescript", "language_tsx"),
    **dict.fromkeys((".ts", ".mts", ".cts"), ("typescript", "language_typescript")),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), ("javascript", "language")),
}


def parse_code(path: str, code: bytes) -> "Node | None":
    """The root of a file's syntax tree, or None for another language. Raises ERR_EXTRA_MISSING without tree-sitter."""
    grammar = _GRAMMARS.get(PurePosixPath(path).suffix)
    if not grammar:
        return None
    language = _load_language(*grammar)
    from tree_sitter import Parser

    return Parser(language).parse(code).root_node


@cache
def _load_language(package: str, function: str) -> "Language":
    try:
        from tree_sitter import Language

        return Language(getattr(import_module(f"tree_sitter_{package}"), function)())
    except ImportError:
        hint = 'Install wicked-testing again with its `mutants` extra, as with `pipx install --force ".[mutants]"`.'
        raise WickedError("ERR_EXTRA_MISSING", "This needs tree-sitter, which is not installed.", hint) from None
