"""Reads what lines.cjs wrote: a file for each node process, with the changed lines that V8 saw run."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from wicked_testing.api import LineReport, belongs_to_tests, holds_code

# A file that was not loaded may still have run, as part of one of these.
_BUILT = re.compile(r"(?:^|/)(?:dist|build|out|\.next)/|\.(?:min|bundle)\.[cm]?js$")


def read_lines(folder: Path, root: Path, watched: Mapping[str, Sequence[int]]) -> LineReport:
    ran: dict[str, set[int]] = {}
    unsure, loaded = set[str](), set[str]()
    for path in folder.glob("*"):
        try:
            notes = json.loads(path.read_bytes())
        except ValueError:
            unsure.update(watched)
            continue
        for name, numbers in notes["ran"].items():
            ran.setdefault(name, set()).update(numbers)
        unsure.update(notes["rewritten"])
        loaded.update(notes["loaded"])
    if any(map(belongs_to_tests, loaded)) and not any(map(_BUILT.search, loaded)):
        # Any other language is compiled first, and then has another name.
        ran |= {name: set() for name in watched if name not in loaded and name.endswith((".js", ".mjs", ".cjs"))}
    hits = {}
    for name, numbers in ran.items():
        texts = (root / name).read_text(errors="replace").split("\n") if (root / name).is_file() else []
        with_code = (line for line in watched[name] if line <= len(texts) and _holds_words(texts[line - 1]))
        hits[name] = {line: line in numbers for line in with_code}
    return LineReport(hits, frozenset(unsure))


def _holds_words(line: str) -> bool:
    return holds_code(line) and bool(re.search(r"\w", line, re.ASCII))
