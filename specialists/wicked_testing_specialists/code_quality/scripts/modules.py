"""Reads scripts, and finds the functions behind a name, across relative imports."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from wicked_testing.api import SCRIPT_SUFFIXES, belongs_to_tests, in_test_folder, parse_code
from wicked_testing_specialists.code_quality.scripts.syntax import (
    DECLARED,
    FUNCTIONS,
    climb,
    get_field,
    get_line,
    get_text,
    list_parts,
    read_chain,
    walk,
)
from wicked_testing_specialists.source_files import UnreadableError, read_text

if TYPE_CHECKING:
    from tree_sitter import Node

_DEPTH = 6  # imports can form circles
# By a node's type: the fields of its name and of its value.
_BINDINGS = {
    "variable_declarator": ("name", "value"),
    "assignment_expression": ("left", "right"),
    "pair": ("key", "value"),
}


class Import(NamedTuple):
    source: str
    name: str  # empty for the whole module, or its default


class Script:
    def __init__(self, path: Path) -> None:
        """Raises UnreadableError, or a WickedError without the parser."""
        root = parse_code(path.name, read_text(path).encode())
        if root is None:
            raise UnreadableError("it is not a script")
        if root.has_error:
            fault = next((node for node in walk(root) if node.is_error or node.is_missing), root)
            raise UnreadableError(f"line {get_line(fault)} could not be parsed")
        self.path = path
        self.root = root
        self.values: dict[str, list[Node]] = {}  # what each name is given, in any scope
        self.imported: dict[str, Import] = {}
        self.passed_on: list[str] = []  # the sources of `export ... from`
        self._scoped: dict[str, dict[Node | None, list[Node]]] = {}  # `values` by scope, on first use
        for node in walk(root):
            self._note(node)

    def find_values(self, name: str, use: "Node") -> "list[Node]":
        """Those of the nearest scope: two suites may each have a helper of one name."""
        values = self.values.get(name, [])
        if name not in self._scoped:
            self._scoped[name] = {}
            for value in values:
                self._scoped[name].setdefault(_find_scope(value), []).append(value)
        scoped = self._scoped[name]
        return next((scoped[scope] for scope in climb(use) if scope in scoped), values) if values else []

    def _note(self, node: "Node") -> None:
        source = get_field(node, "source")[1:-1]
        if node.type == "import_statement":
            self._note_import(source, list_parts(node)[0])
        elif node.type == "export_statement" and source:
            self.passed_on.append(source)
        elif node.type == "export_statement" and any(child.type == "default" for child in node.children):
            self.values.setdefault("exports", []).append(list_parts(node)[-1])
        elif node.type in (*DECLARED, "method_definition"):
            self.values.setdefault(get_field(node, "name"), []).append(node)
        elif node.type in _BINDINGS:
            target, value = map(node.child_by_field_name, _BINDINGS[node.type])
            if target and value:
                self._note_binding(target, value)

    def _note_binding(self, target: "Node", value: "Node") -> None:
        first, *rest = read_chain(value)
        if first.name == "require" and first.arguments:
            self._note_import(get_text(first.arguments[0])[1:-1], target, rest[-1].name if rest else "")
        else:
            self.values.setdefault(get_text(target).rpartition(".")[2], []).append(value)

    def _note_import(self, source: str, names: "Node", member: str = "") -> None:
        for node in walk(names):
            if node.type == "shorthand_property_identifier_pattern":
                self.imported[get_text(node)] = Import(source, get_text(node))
            elif node.type == "identifier" and node.parent:
                is_renamed = node.parent.type in ("import_specifier", "pair_pattern")
                name = get_text(node.parent.named_children[0]) if is_renamed else member
                self.imported[get_text(node)] = Import(source, name)


def _find_scope(node: "Node") -> "Node | None":
    return next((outer for outer in climb(node) if outer.type in ("statement_block", "program")), None)


class Code(NamedTuple):
    script: Script
    node: "Node"


class Scripts:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._loaded: dict[tuple[Path, str], Script | None] = {}

    def is_support(self, script: Script) -> bool:
        """A `throw` in the code under test is not the test's own."""
        path = Path(os.path.relpath(script.path, self._root))
        return belongs_to_tests(path) or in_test_folder(path) or bool(re.search(r"(?i)test|assert", path.stem))

    def resolve(self, script: Script, name: str, use: "Node") -> list[Code]:
        values = script.find_values(name, use)
        if values or name not in script.imported:
            return [Code(script, value) for value in values]
        source, exported = script.imported[name]
        return self._find_export(script, source, exported or "exports", 0)

    def find_methods(self, script: Script, name: str, use: "Node") -> list[Code]:
        """For an object of unknown type: the functions of that name in scope, and in the helpers that are imported."""
        values = script.values.get(name, [])
        found = [Code(script, value) for value in values if _find_scope(value) in list(climb(use))]
        for source in {each.source for each in script.imported.values()}:
            found += (code for code in self._find_export(script, source, name, 0) if self.is_support(code.script))
        return [code for code in found if code.node.type in FUNCTIONS]

    def _find_export(self, script: Script, source: str, name: str, depth: int) -> list[Code]:
        other = self._load(script.path.parent, source)
        if not other or depth > _DEPTH:
            return []
        if name in other.values:
            return [Code(other, value) for value in other.values[name]]
        sources = [other.imported[name].source] if name in other.imported else other.passed_on
        return [code for each in sources for code in self._find_export(other, each, name, depth + 1)]

    def _load(self, folder: Path, source: str) -> Script | None:
        if source.startswith(".") and (folder, source) not in self._loaded:
            target = os.path.normpath(folder / source)
            stem = re.sub(r"\.[cm]?[jt]sx?$", "", target)  # TypeScript imports a.ts as a.js
            names = [target, *(start + suffix for start in (stem, f"{target}/index") for suffix in SCRIPT_SUFFIXES)]
            try:
                self._loaded[folder, source] = next(map(Script, filter(Path.is_file, map(Path, names))), None)
            except (UnreadableError, OSError):
                self._loaded[folder, source] = None
        return self._loaded.get((folder, source))
