"""Writes what one start of a runner does, a line of JSON at a time, so that a kill loses nothing."""

from __future__ import annotations

import json
import os
import re
import sys
from contextlib import suppress
from os import getpid
from pathlib import Path
from time import time_ns

# Found from the package's own place, because tools such as tox drop variables that they do not know.
_HOME = Path(sys.modules[__name__.rpartition(".")[0]].__path__[0]).parent
# Its value names the run, so a run that a test starts does not take its own runners for nested ones.
_INSIDE = "WICKED_TESTING_INSIDE_RUNNER"
_LONGEST_MESSAGE = 4000
_EXCEPTION = re.compile(r"[\w.]*(?:Error|Exception|Exit|Warning)\b|[\w.]+: ")
# Made now, because a test may replace json.dumps.
_encode = json.JSONEncoder().encode


class Settings:
    """What the plugin asked for."""

    def __init__(self, runner: str) -> None:
        found = json.loads((_HOME / f"{runner}.json").read_bytes())
        self.root = Path(found["root"])
        self.results = Path(found["results"])
        self.is_filtered: bool = found["filtered"]
        self.files: set[str] = set(found["files"])
        self.names: set[str] = set(found["names"])
        self.stops_at_failure: bool = found["stop_at_failure"]
        self._relative: dict[str, str] = {}

    def relative(self, path: str) -> str:
        """A path from the project's root, or "" when it lies outside."""
        if path not in self._relative:
            self._relative[path] = ""
            # A test file that is a link keeps its own name.
            for spelling in (Path(path).parent.resolve() / Path(path).name, Path(os.path.normpath(path))):
                with suppress(ValueError):
                    self._relative[path] = spelling.relative_to(self.root).as_posix()
                    break
        return self._relative[path]


class Journal:
    """While it is open, any runner that this process starts is nested. A failure to write is never the tests'."""

    def __init__(self, settings: Settings) -> None:
        nested = is_nested()
        self._pid = getpid()
        self._file = (settings.results / f"{time_ns():020}-{self._pid}-{id(self)}.jsonl").open("xb", buffering=0)
        self._write({"nested": nested, "folder": settings.relative(str(Path.cwd()))})
        self._marker = None if nested else _HOME / "running" / _describe_process(self._pid)[0]
        self._before = os.environ.get(_INSIDE)
        if self._marker:
            os.environ[_INSIDE] = str(_HOME)
            with suppress(OSError):
                self._marker.touch()

    def add(
        self, name: str, outcome: str, file: str, seconds: float | None = None, message: str = "", kind: str = "test"
    ) -> None:
        """`kind` is "test", "broken", or "correction" for a row that replaces the one before it."""
        duration = None if seconds is None else round(seconds * 1000, 3)
        self._write([kind, name, outcome, file, duration, message[:_LONGEST_MESSAGE]])

    def finish(self) -> None:
        self._write({"finished": True})

    def note_modules(self, modules: dict[str, str]) -> None:
        self._write({"modules": modules})

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()
        if self._marker and getpid() == self._pid:
            os.environ.pop(_INSIDE, None)
            if self._before is not None:
                os.environ[_INSIDE] = self._before
            with suppress(OSError):
                self._marker.unlink()

    def _write(self, row: object) -> None:
        if getpid() == self._pid:  # Not in a test's fork.
            with suppress(OSError, ValueError):
                self._file.write(_encode(row).encode() + b"\n")


def loaded_modules() -> dict[str, str]:
    """The file of each module that is not Python's own, and is at the top or in a namespace package."""
    found, library = {}, os.__file__.rpartition(os.sep)[0]
    for name, module in list(sys.modules.items()):
        with suppress(Exception):
            parent = name.rpartition(".")[0]
            file = "" if parent and _get_file(sys.modules[parent]) else _get_file(module)
            if file and name.replace(".", "").isidentifier() and (not file.startswith(library) or "-packages" in file):
                found[name] = file
    return found


def _get_file(module: object) -> str:
    """Not by getattr, which would wake a lazy module."""
    return str(object.__getattribute__(module, "__dict__").get("__file__") or "")


def note_lines(test: str) -> None:
    """Credits a test with the changed lines that ran since the last call, in a run that watches some."""
    probes = sys.modules.get(f"{__name__.rpartition('.')[0]}.probes")
    if probes:
        with suppress(Exception):
            probes.note_test(test)


def is_nested() -> bool:
    """Whether a runner is at work in this process, or in one that started it."""
    if os.environ.get(_INSIDE) == str(_HOME):
        return True
    # A test may have cleared the environment.
    pid = getpid()
    while pid > 0:
        name, pid = _describe_process(pid)
        if (_HOME / "running" / name).exists():
            return True
    return False


def _describe_process(pid: int) -> tuple[str, int]:
    """A name that no later process will have, and the parent's id. Only Linux tells either."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        return f"{pid}-{int(fields[19])}", int(fields[1])
    except (OSError, ValueError, IndexError):
        return str(pid), 0


def lead_with_error(text: str) -> str:
    """A printed traceback, with the line that names the error put first."""
    lines = text.strip().splitlines()
    marked = [line[1:].strip() for line in lines if line.startswith("E  ")]
    errors = [line for line in marked or lines if _EXCEPTION.match(line)]
    telling = errors[-1:] or marked[:1]
    return "\n".join(lines if telling == lines[:1] else telling + lines)
