"""Which tool wrote a snapshot file, for which test file, and the entries in it."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from wicked_testing.api import SCRIPT_SUFFIXES
from wicked_testing_specialists.source_files import UnreadableError, read_text

_JEST_ENTRY = re.compile(r"^exports\[`((?:\\[\s\S]|[^`\\])*)`\] =\s*`((?:\\[\s\S]|[^`\\])*)`;", re.MULTILINE)
_AMBER_ENTRY = re.compile(r"^# name: (.*)\n((?:(?!# ---|# name: ).*\n)*)# ---", re.MULTILINE)
_FOLDERS = ("__snapshots__", "__image_snapshots__", "__screenshots__", "__file_snapshots__")


class Entry(NamedTuple):
    name: str
    line: int | None = None
    lines: int = 0


class Layout(NamedTuple):
    tool: Literal["jest", "amber", "syrupy", "playwright"]
    test_file: Path
    name: str = ""  # of the one entry, where a file is a single snapshot


def is_snapshot(path: Path) -> bool:
    in_folder = any(part in _FOLDERS or _is_playwright(part) for part in path.parts[:-1])
    return not path.name.startswith(".") and (in_folder or path.suffix in (".snap", ".ambr"))


def _is_playwright(folder: str) -> bool:
    return folder.endswith(tuple(f"{suffix}-snapshots" for suffix in SCRIPT_SUFFIXES))


def layout_of(path: Path) -> Layout | None:
    folder = path.parent
    for parent in path.parents:
        if _is_playwright(parent.name):
            test_file = parent.with_name(parent.name.removesuffix("-snapshots"))
            return Layout("playwright", test_file, path.relative_to(parent).as_posix())
    if folder.name == "__snapshots__" and path.suffix == ".snap" and path.stem.endswith(SCRIPT_SUFFIXES):
        return Layout("jest", folder.parent / path.stem)
    if folder.name == "__snapshots__" and path.suffix == ".ambr":
        return Layout("amber", folder.parent / f"{path.stem}.py")
    if folder.parent.name == "__snapshots__" and re.fullmatch(r"test_.*|.*_test|tests?", folder.name):
        return Layout("syrupy", folder.parent.parent / f"{folder.name}.py", path.stem)
    return None


def entries_of(path: Path, layout: Layout) -> list[Entry]:
    if layout.name:
        return [Entry(layout.name)]
    text, is_jest = read_text(path), layout.tool == "jest"
    pattern = _JEST_ENTRY if is_jest else _AMBER_ENTRY
    entries, line, counted = [], 1, 0
    for found in pattern.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        name = re.sub(r"\\([\\`$])", r"\1", found[1]) if is_jest else found[1]
        entries.append(Entry(name, line, len(found[2].strip("\n").split("\n"))))
    rest = re.sub(r"(?m)^(//|# serializer version).*", "", pattern.sub("", text))
    if rest.strip() or not entries:
        raise UnreadableError("it is empty, cut short or in another format")
    return entries
