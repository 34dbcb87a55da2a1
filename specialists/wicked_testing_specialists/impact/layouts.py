"""What a project's own manifests say about who uses whom: JavaScript's package names and aliases, Go and Rust."""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from wicked_testing.api import SCRIPT_SUFFIXES, is_test
from wicked_testing_specialists.source_files import UnreadableError, read_text

_CODE = (*SCRIPT_SUFFIXES, ".vue", ".svelte", ".rs")


class Layouts:
    """Whoever uses a package, a Go package or a crate is taken to use all of its files."""

    def __init__(self, root: Path, names: set[str]) -> None:
        self._root = root
        self._in_folder: dict[str, list[str]] = defaultdict(list)
        self._packages: dict[str, str] = {}  # each JavaScript package's folder, by its name
        self._aliases: list[tuple[str, str]] = []  # from tsconfig's `paths`: a pattern, and where it leads
        self._modules: dict[str, str] = {}  # each Go module's folder, by its path
        self._crates: dict[str, str] = {}  # each crate's manifest, by its folder
        for name in sorted(names):
            self._in_folder[posixpath.dirname(name)].append(name)
            with suppress(UnreadableError, ValueError, AttributeError):
                self._read_manifest(name)

    def _read_manifest(self, name: str) -> None:
        folder, file = posixpath.split(name)
        is_tsconfig = re.fullmatch(r"[tj]sconfig.*\.json", file)
        if not (is_tsconfig or file in ("package.json", "go.mod", "Cargo.toml")) or not (self._root / name).is_file():
            return
        text = read_text(self._root / name)
        if file == "package.json":
            self._packages[str(json.loads(text).get("name"))] = folder
        elif file == "Cargo.toml":
            self._crates[folder] = text
        elif is_tsconfig:  # It may have comments, so it is not read as JSON.
            base = "".join(re.findall(r'"baseUrl"\s*:\s*"([^"]*)"', text)[:1])
            paths = "".join(re.findall(r'"paths"\s*:\s*\{([^}]*)\}', text))
            for pattern, targets in re.findall(r'"([^"]+)"\s*:\s*\[([^\]]*)\]', paths):
                self._aliases += ((pattern, posixpath.join(folder, base, t)) for t in re.findall(r'"([^"]+)"', targets))
        elif module := re.search(r'(?m)^module\s+"?([^\s"]+)', text):
            self._modules[module[1]] = folder

    def aliased(self, specifier: str) -> Iterator[str]:
        for pattern, target in self._aliases:
            if found := re.fullmatch("(.*)".join(map(re.escape, pattern.split("*", 1))), specifier):
                yield posixpath.normpath(target.replace("*", "".join(found.groups())))

    def package_files(self, specifier: str) -> list[str]:
        name = "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
        return self._code_below(self._packages[name]) if name in self._packages else []

    def go_imports(self, here: PurePosixPath, text: str) -> Iterator[str]:
        folders = [posixpath.dirname(here)]
        for path in re.findall(r'"([\w./~-]+)"', text.partition("\nfunc ")[0]):
            inside = ((top, path[len(m) + 1 :]) for m, top in self._modules.items() if f"{path}/".startswith(f"{m}/"))
            folders += (posixpath.join(top, rest).rstrip("/") for top, rest in inside)
        for folder in folders:
            shares_helpers = is_test(here) and folder == folders[0]
            yield from (n for n in self._in_folder[folder] if n.endswith(".go") and (shares_helpers or not is_test(n)))

    def rust_imports(self, here: PurePosixPath) -> Iterator[str]:
        """Its own crate, and those that the manifest names by a path. A workspace may name them for it."""
        own = next((folder for folder in map(_folder, here.parents) if folder in self._crates), None)
        if own is None:
            return
        paths = re.findall(r'\bpath\s*=\s*"([^"]+)"', self._crates[own])
        used = {own, *(_folder(posixpath.join(own, path)) for path in paths)}
        for folder, manifest in self._crates.items():
            name = "".join(re.findall(r'(?m)^name\s*=\s*"([^"]+)"', manifest)[:1])
            if folder in used or (name and re.search(rf"(?m)^{re.escape(name)}\b.*workspace", self._crates[own])):
                parts = ("src", "tests") if folder == own and is_test(here) else ("src",)
                yield from (file for part in parts for file in self._code_below(posixpath.join(folder, part)))

    def _code_below(self, folder: str) -> list[str]:
        inside = (
            files for place, files in self._in_folder.items() if not folder or f"{place}/".startswith(f"{folder}/")
        )
        return [name for files in inside for name in files if name.endswith(_CODE) and not is_test(name)]


def _folder(path: str | PurePosixPath) -> str:
    return "" if posixpath.normpath(path) == "." else posixpath.normpath(path)


def holds_rust_tests(path: Path) -> bool:
    with suppress(UnreadableError):
        return path.suffix == ".rs" and bool(re.search(r"#\[(?:\w+::)?test\b", read_text(path)))
    return False
