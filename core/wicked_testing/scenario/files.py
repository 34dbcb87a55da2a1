"""Finds scenario files and reads their text. The parser is slow to import, and is not needed for this."""

import io
import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.scenario.faults import MalformedScenario

DEFAULT_FOLDER = "scenarios"
MAX_BYTES = 5 * 1024 * 1024
UTF8_HINT = "Open it in an editor and save as UTF-8."


class ScenarioFile(NamedTuple):
    """A file that may hold a scenario."""

    path: Path
    shown: str  # from the project's root
    is_named: bool  # It was asked for itself, and not by its folder.


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown")


def find_markdown(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The files that may be scenarios, in a fixed order. Links to folders are followed, but not in circles."""
    if not folder.is_dir() or folder.resolve() in above:
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "node_modules":
            continue
        if path.is_dir():
            yield from find_markdown(path, above | {folder.resolve()})
        elif is_markdown(path) and path.stem.lower() != "readme":
            yield path


def is_in_default_folder(path: str) -> bool:
    """True for a path from the project's root that `markdown_in` would find in scenarios/."""
    if not path.startswith(f"{DEFAULT_FOLDER}/"):
        return False
    hidden = any(name.startswith(".") or name == "node_modules" for name in path.split("/"))
    return not hidden and is_markdown(Path(path)) and Path(path).stem.lower() != "readme"


def list_files(paths: Sequence[str], root: Path, notes: list[str]) -> Iterator[ScenarioFile]:
    """Each file once. With no paths, those in the project's scenarios/ folder."""
    seen, resolve = set(), cache(Path.resolve)
    for path, is_named in _files(paths, root, notes):
        if (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            yield ScenarioFile(path, os.path.relpath(f"{resolve(path.parent)}/{path.name}", root), is_named)


def read_text(path: Path, shown: str) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        reason = f"the file cannot be read: {error.strerror}"
        raise MalformedScenario(shown, 1, reason, "Check its path and permissions.") from None
    if len(data) > MAX_BYTES:
        raise too_large(shown)
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", newline=None).read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise MalformedScenario(shown, line, "the file is not UTF-8 text; save as UTF-8", UTF8_HINT) from None


def too_large(path: str) -> WickedError:
    hint = "Split the scenario, or move its data to files of their own."
    return WickedError("ERR_LIMIT", f"{path}: a scenario file may hold 5 MB at most", hint)


def _files(paths: Sequence[str], root: Path, notes: list[str]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was named itself."""
    if not all(paths):
        raise WickedError("ERR_USAGE", "A path cannot be empty.", "Name a file or a folder.")
    for path in map(Path, paths):
        if not (path.is_file() or path.is_dir()):
            hint = "Give the path of a Markdown file or of a folder. `run -k TEXT` goes by name."
            raise WickedError("ERR_SCENARIO_NOT_FOUND", f"There is no scenario file or folder {path}.", hint)
    for path in list(map(Path, paths)) or [root / DEFAULT_FOLDER]:
        if not path.is_file():
            yield from ((found, False) for found in find_markdown(path))
        elif len(paths) == 1 or not _is_readme_of_scenarios(path, paths, root):
            yield path, True
        else:
            notes.append(f"{path} is passed over. To run it, name it alone.")


def _is_readme_of_scenarios(path: Path, paths: Sequence[str], root: Path) -> bool:
    """`scenarios/*.md` does not mean the README, but `README.md docs/*.md` does."""
    if path.stem.lower() != "readme":
        return False
    beside = sum(Path(other).parent == path.parent and Path(other).is_file() for other in paths) > 1
    return beside or path.resolve().is_relative_to((root / DEFAULT_FOLDER).resolve())
