"""Finds the definition behind a name, across the project's modules, without importing any."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from wicked_testing.api import in_test_folder, is_test
from wicked_testing_specialists.code_quality.syntax import Definition, Function, dotted, is_fixture, statements
from wicked_testing_specialists.source_files import UnreadableError, parse_python

_DEPTH = 12  # imports and base classes can form circles


class Module:
    def __init__(self, path: Path, tree: ast.Module) -> None:
        self.path, self.tree = path, tree
        self.defined = {node.name: node for node in statements(tree.body) if isinstance(node, Definition)}
        self.imported: dict[str, str] = {}  # a relative import keeps its dots
        self.starred: list[str] = []
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                self.imported |= {a.asname or a.name.split(".")[0]: _bound(a) for a in node.names}
            elif isinstance(node, ast.ImportFrom):
                start = "." * node.level + (f"{node.module}." if node.module else "")
                self.imported |= {a.asname or a.name: start + a.name for a in node.names if a.name != "*"}
                self.starred += (start for a in node.names if a.name == "*")

    def full_name(self, node: ast.AST) -> str:
        head, dot, rest = dotted(node).partition(".")
        return self.imported.get(head, head) + dot + rest


def _bound(alias: ast.alias) -> str:
    return alias.name if alias.asname else alias.name.split(".")[0]


class Found(NamedTuple):
    module: Module
    node: Definition
    owner: "Found | None" = None  # the class that `self` is


class Modules:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._loaded: dict[Path, Module | None] = {}
        self._near: dict[Module, list[Module]] = {}

    def load(self, path: Path) -> Module | None:
        if path not in self._loaded:
            try:
                self._loaded[path] = Module(path, parse_python(path))
            except UnreadableError:
                self._loaded[path] = None
        return self._loaded[path]

    def is_support(self, module: Module) -> bool:
        """An `assert` in the code under test is not the test's own."""
        path = module.path.relative_to(self._root) if module.path.is_relative_to(self._root) else module.path
        named = re.search(r"conftest|testing|test_?(util|case|support|help)|helper|assert", path.stem)
        return bool(named) or is_test(path) or in_test_folder(path)

    def resolve(self, module: Module, name: str, depth: int = 0) -> Found | None:
        head, dot, rest = name.partition(".")
        if depth > _DEPTH:
            return None
        if head in module.defined:
            found = Found(module, module.defined[head])
            return self.method(found, rest) if rest else found
        targets = [module.imported[head] + dot + rest] if head in module.imported else []
        for target in targets or [start + name for start in module.starred]:
            for other, inner in self._imports(module, target):
                if inner and (there := self.resolve(other, inner, depth + 1)):
                    return there
        return None

    def lineage(self, owner: Found, depth: int = 0) -> Iterator[Found]:
        if isinstance(owner.node, ast.ClassDef) and depth < _DEPTH:
            yield owner
            for base in owner.node.bases:
                found = self.resolve(owner.module, dotted(base.value if isinstance(base, ast.Subscript) else base))
                if found and found.node is not owner.node:
                    yield from self.lineage(found, depth + 1)

    def method(self, owner: Found, name: str, *, inherited: bool = False) -> Found | None:
        for each in list(self.lineage(owner))[inherited:]:
            for node in statements(each.node.body):
                if isinstance(node, Function) and node.name == name:
                    return Found(each.module, node, owner)
        return None

    def methods_named(self, module: Module, name: str) -> Iterator[Found]:
        """For an object of unknown type, such as a fixture's value."""
        for near in self._support_near(module):
            for node in near.defined.values():
                if isinstance(node, ast.ClassDef) and (found := self.method(Found(near, node), name)):
                    yield found

    def fixture(self, test: Found, name: str) -> Found | None:
        found = [test.owner and self.method(test.owner, name)]
        found += (self.resolve(module, name) for module in (test.module, *self._conftests(test.module)))
        return next((f for f in found if f and isinstance(f.node, Function) and is_fixture(f.node)), None)

    def _support_near(self, module: Module) -> list[Module]:
        if module not in self._near:
            own = [module, *self._conftests(module)]
            imported = [m for each in own for name in each.imported.values() for m, _ in self._imports(each, name)]
            self._near[module] = list(dict.fromkeys([*own, *filter(self.is_support, imported)]))
        return self._near[module]

    def _folders(self, module: Module) -> list[Path]:
        parents = list(module.path.parents)
        return [folder for folder in parents if folder.is_relative_to(self._root)] or parents

    def _conftests(self, module: Module) -> list[Module]:
        return [found for folder in self._folders(module) if (found := self.load(folder / "conftest.py"))]

    def _imports(self, module: Module, target: str) -> Iterator[tuple[Module, str]]:
        """Each module that a dotted name may start with, and the rest of the name."""
        parts, level = target.lstrip(".").split("."), len(target) - len(target.lstrip("."))
        absolute = [*self._folders(module), self._root / "src", self._root / "tests"]
        for folder in module.path.parents[level - 1 : level] if level else absolute:
            for cut in range(len(parts), -1 if level else 0, -1):
                stem = folder.joinpath(*parts[:cut])
                if found := self.load(stem / "__init__.py") or self.load(Path(f"{stem}.py")):
                    yield found, ".".join(parts[cut:])
