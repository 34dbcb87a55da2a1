"""Measures changed lines of Python: it tells injected/probes.py what to watch, and reads what that saw.

coverage.py would have to be installed in the project, slows a suite by far more, and cannot run beside the user's own.
"""

import json
import marshal
import os
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from wicked_testing.api import LineReport, LineWatch
from wicked_testing.builtin.runners.python.statements import find_statements

# These compile a function's bytecode or source themselves. They would refuse a probe, or never run it.
_OWN_COMPILER = re.compile(rb"(?m)^\s*(?:import|from)\s+(?:numba|triton|taichi|pony|warp)\b|torch\.(?:compile|jit)")
# The first bytes of the shared file: a test has ended, and a Python has started that cannot be watched.
_TESTED, _UNSEEN = 0, 1


def watch_lines(folder: Path, root: Path, watch: LineWatch) -> None:
    """Each file and each statement gets a byte in a file that all processes share."""
    files: dict[str, list[dict[str, Any]]] = defaultdict(list)
    size = _UNSEEN + 1
    for path in (path for path in watch.lines if path.endswith(".py")):
        try:
            code = (root / path).read_bytes()
            statements = find_statements(code, watch.lines[path])
        except (OSError, SyntaxError, ValueError, RecursionError):
            continue
        if _OWN_COMPILER.search(code):
            continue
        slots = list(enumerate(statements, size + 1))
        files[Path(path).name].append(
            {
                "name": path,
                "path": os.path.realpath(root / path),
                "code": code,
                "loaded": size,
                "probes": {(each.line, each.column): slot for slot, each in slots},
                "traced": {line: slot for slot, each in reversed(slots) for line in each.own_lines},
                "changed": {slot: each.changed for slot, each in slots},
            }
        )
        size += len(slots) + 1
    if files:
        folder.mkdir()
        (folder / "hits").write_bytes(bytes(size))
        settings = {"root": os.path.realpath(root), "files": dict(files), "by_test": watch.own_run}
        (folder / "settings").write_bytes(marshal.dumps(settings, 4))


def read_lines(folder: Path) -> LineReport | None:
    if not folder.is_dir():
        return None
    seen = {slot for slot, byte in enumerate((folder / "hits").read_bytes()) if byte}
    reached_by = _read_tests(folder)
    seen |= reached_by.keys()
    lost = {int(path.name.split("-")[1]) for path in folder.glob("tracing-*")}
    hits, unsure = {}, set()
    tests: dict[tuple[str, int], list[str]] = {}
    for file in (
        file for alike in marshal.loads((folder / "settings").read_bytes())["files"].values() for file in alike
    ):
        if _UNSEEN in seen or file["loaded"] in lost:
            unsure.add(file["name"])
        # With no test runner in sight, the tests may have run where nothing was watched, as in a container.
        if file["loaded"] in seen or _TESTED in seen or not file["changed"]:
            slots = {line: slot for slot, lines in file["changed"].items() for line in lines}
            hits[file["name"]] = {line: slot in seen for line, slot in slots.items()}
            tests |= {(file["name"], line): reached_by[slot] for line, slot in slots.items() if reached_by.get(slot)}
    return LineReport(hits, frozenset(unsure), tests=tests)


def _read_tests(folder: Path) -> dict[int, list[str]]:
    """By slot. What ran between two tests has no name."""
    reached_by: dict[int, list[str]] = {}
    for path in folder.glob("tests-*"):
        for row in path.read_bytes().split(b"\n")[:-1]:
            name, slots = json.loads(row)
            for slot in slots:
                reached_by.setdefault(slot, []).extend(filter(None, [name]))
    return reached_by
