"""Finds the project's packages among those that the tests loaded from some other place."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

_IMPORT_ROOTS = ("", "src", "lib")
_INSTALLED = re.compile(r"/(?:site-packages|dist-packages|build/lib[^/]*)/")


def find_copies(root: Path, folder: str, modules: Mapping[str, str]) -> Iterator[tuple[Path, Path]]:
    """`modules` has the file of each module that was loaded, at the top or in a namespace package."""
    places = [base / name for base in dict.fromkeys([root / folder, root]) for name in _IMPORT_ROOTS]
    # The parts of a monorepo. A folder that is itself a package holds no top-level module.
    places += [*root.glob("[!.]*/src"), *root.glob("packages/*/src")]
    places = [place for place in places if place.is_dir() and (place == root or not (place / "__init__.py").exists())]
    for name, file in modules.items():
        loaded, is_installed = Path(file).resolve(), bool(_INSTALLED.search(file))
        if loaded.is_relative_to(root.resolve()) and not is_installed:
            continue
        is_package = loaded.name == "__init__.py"
        stem = name.replace(".", "/")
        found = (place / stem / "__init__.py" if is_package else place / f"{stem}.py" for place in places)
        own = next((path for path in found if path.is_file()), None)
        # A script of the project's may merely share its name with something installed.
        if (
            own
            and own.resolve() != loaded
            and (is_package or "." in name or not is_installed or _is_shipped(name, root))
        ):
            yield (own.parent, loaded.parent) if is_package else (own, loaded)


def _is_shipped(name: str, root: Path) -> bool:
    for settings in ("pyproject.toml", "setup.py", "setup.cfg"):
        with suppress(OSError):
            text = (root / settings).read_text(errors="replace").replace("-", "_")
            if re.search(
                rf"(?im)\b(?:name|py_modules)\s*=[^=]{{0,200}}?(?<![\w.]){re.escape(name)}\b[\"']?\s*[],)\n]", text
            ):
                return True
    return False
