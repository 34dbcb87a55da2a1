"""Who imports whom. Where a name fits several files it gets them all: a test too many is the cheaper mistake."""

import ast
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from wicked_testing.api import SCRIPT_SUFFIXES, is_test
from wicked_testing_specialists.impact.layouts import Layouts
from wicked_testing_specialists.source_files import UnreadableError, parse_python, read_text

_WITH_IMPORTS = (*SCRIPT_SUFFIXES, ".vue", ".svelte")
_SPECIFIER = re.compile(
    r"""\b(?:from|import|require|(?:require|import)Actual|mock)\s*\(?\s*(?:/\*.*?\*/\s*)?['"`]([^'"`\n]+)['"`]"""
)
_DOTTED = re.compile(r"\.*[A-Za-z_]\w*(\.\w+)*(:[\w.]+)?")
_LOADERS = ("import_module", "__import__", "importorskip", "run_module")


class Graph:
    """`names` has the deleted files too, so that whatever still imports one is found."""

    def __init__(self, root: Path, names: set[str]) -> None:
        self._names, self._layouts = names, Layouts(root, names)
        self._modules: dict[str, set[str]] = defaultdict(set)
        self._scripts: dict[str, set[str]] = defaultdict(set)  # by each ending of the path
        self._importers: dict[str, set[str]] = defaultdict(set)
        self.unread: dict[str, str] = {}
        for name in names:
            self._index(PurePosixPath(name))
        for name in sorted(names):
            try:
                for target in self._imports(root / name, name) if (root / name).is_file() else ():
                    self._importers[target].add(name)
            except UnreadableError as error:
                self.unread[name] = str(error)

    def dependents(self, name: str) -> dict[str, int]:
        """The file and all that lead to it, each with its distance."""
        distances, queue = {name: 0}, [name]
        for each in queue:
            for importer in self._importers.get(each, set()) - distances.keys():
                distances[importer] = distances[each] + 1
                queue.append(importer)
        return distances

    def _index(self, path: PurePosixPath) -> None:
        if path.suffix == ".py":
            parts = path.parent.parts if path.stem == "__init__" else (*path.parent.parts, path.stem)
            for at in range(len(parts)):
                # sys.path can hold any folder, but hardly one that is a package.
                if not at or "/".join((*parts[:at], "__init__.py")) not in self._names:
                    self._modules[".".join(parts[at:])].add(str(path))
        elif path.suffix in _WITH_IMPORTS:
            for stem in (path, path.with_suffix(""), *([path.parent] if path.stem == "index" else [])):
                for at in range(len(stem.parts)):
                    self._scripts["/".join(stem.parts[at:])].add(str(path))

    def _imports(self, path: Path, name: str) -> Iterator[str]:
        here = PurePosixPath(name)
        if here.suffix == ".py":
            implied = ("__init__.py", "conftest.py") if is_test(here) else ("__init__.py",)
            yield from self._known(str(folder / each) for folder in here.parents for each in implied)
            for module in _python_imports(parse_python(path)):
                yield from self._python_files(module, here)
        elif here.suffix in _WITH_IMPORTS:
            yield from self._known([str(here.parent / "__snapshots__" / f"{here.name}.snap")])
            for specifier in _SPECIFIER.findall(read_text(path)):
                yield from self._script_files(specifier.partition("?")[0], here)
        elif here.suffix == ".go":
            yield from self._layouts.go_imports(here, read_text(path))
        elif here.suffix == ".rs":
            yield from self._layouts.rust_imports(here)

    def _known(self, candidates: Iterable[str]) -> list[str]:
        return [name for name in candidates if name in self._names]

    def _python_files(self, module: str, here: PurePosixPath) -> Iterator[str]:
        parts, level = module.lstrip(".").split("."), len(module) - len(module.lstrip("."))
        for cut in range(1, len(parts) + 1):
            # A script's own folder is on sys.path too.
            for folder in here.parents[max(level - 1, 0) : max(level, 1)]:
                stem = folder.joinpath(*parts[:cut])
                yield from self._known([f"{stem}.py", str(stem / "__init__.py"), str(folder / "__init__.py")])
            if not level:
                yield from self._modules.get(".".join(parts[:cut]), ())

    def _script_files(self, specifier: str, here: PurePosixPath) -> Iterable[str]:
        if not specifier.startswith("."):
            # An alias such as @/lib/x or @app/lib/x, a workspace package, or a path from baseUrl.
            bare = re.sub(r"^([@~#$][^/]*/|[@~#$])", "", specifier)
            endings = (bare, re.sub(r"\.[mc]?jsx?$", "", bare), f"{bare}/src", bare.replace("/", "/src/", 1))
            found = {name for ending in endings for name in self._scripts.get(ending, ())}
            aliased = (name for target in self._layouts.aliased(specifier) for name in self._script_at(target))
            return {*found, *aliased, *self._layouts.package_files(specifier)}
        return self._script_at(posixpath.normpath(posixpath.join(here.parent, specifier)))

    def _script_at(self, target: str) -> list[str]:
        # TypeScript imports x.ts as x.js.
        stems = (target, re.sub(r"\.[mc]?jsx?$", "", target), posixpath.normpath(f"{target}/index"))
        return self._known([target, *(stem + suffix for stem in stems for suffix in (*_WITH_IMPORTS, ".json"))])


def _python_imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                yield from ("." * level + (f"{module}." if module else "") + alias.name for alias in names)
            case ast.Call(func=function, args=[first, *_]):
                name = getattr(function, "attr", None) or getattr(function, "id", "")
                if name in (*_LOADERS, "patch", "setattr"):
                    yield from _dotted_strings(first)
            case ast.Assign(targets=[ast.Name(id="pytest_plugins")], value=value):
                yield from _dotted_strings(value)


def _dotted_strings(node: ast.AST) -> Iterator[str]:
    for each in ast.walk(node):
        if isinstance(each, ast.Constant) and isinstance(each.value, str) and _DOTTED.fullmatch(each.value):
            yield each.value.partition(":")[0]
