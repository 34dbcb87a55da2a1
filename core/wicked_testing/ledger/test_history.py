"""The single tests of every run, in a cache that is filled from the sealed files when a question needs it.

The cache has one row for each run that named tests. A test is a number, given in the order in which the rows first
name it. Each row's checksum covers the rows before it too, so damage anywhere is found and the cache is built again.
"""

import json
import os
import sqlite3
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import cached_property
from itertools import compress
from math import isnan, nan
from typing import TYPE_CHECKING, NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.records import is_id
from wicked_testing.model.index import Record
from wicked_testing.model.text import shorten

if TYPE_CHECKING:
    from wicked_testing.model.tests import TestResult

# A test that a run names twice keeps the outcome that comes first here.
OUTCOMES = {"F": "failed", "R": "passed-on-retry", "P": "passed", "X": "expected-failure", "S": "skipped"}

_FILE = "history-1.db"  # A new layout gets a new name.
_TABLE = """CREATE TABLE IF NOT EXISTS runs (
    position INTEGER PRIMARY KEY, checksum INTEGER, head BLOB, tests BLOB, outcomes BLOB, times BLOB, messages BLOB)"""
_LONGEST_MESSAGE = 300


class TestName(NamedTuple):
    name: str
    file: str


class _Row(NamedTuple):
    """Each part is compressed."""

    head: bytes  # JSON: the run's id and facts, and the names that no earlier row has
    tests: bytes  # their numbers; empty when the head points to an earlier row that has the same
    outcomes: bytes  # a letter for each
    times: bytes
    messages: bytes


class RunTests:
    """The tests that one run named."""

    def __init__(self, head: Record, tests: "array[int]", row: _Row) -> None:
        self.source: str = head["source"]  # its fingerprint and definition; empty when they are not certain
        self.names_all: bool = head["names_all"]  # it named as many tests as it counted
        self.is_whole: bool = head["is_whole"]  # a test that it does not name was not there
        self.unloaded = set(head["unloaded"])  # files that could not be loaded. They are failed, but are no tests.
        self.tests = tests  # in order
        self._row = row

    def having(self, letters: str) -> Iterator[int]:
        """The tests with one of these outcomes."""
        if not any(letter.encode() in self._outcomes for letter in letters):
            return iter(())
        wanted = bytearray(256)
        for letter in letters:
            wanted[ord(letter)] = 1
        return compress(self.tests, self._outcomes.translate(wanted))

    def outcome(self, test: int) -> str | None:
        place = self._place(test)
        return None if place is None else OUTCOMES[chr(self._outcomes[place])]

    def duration_ms(self, test: int) -> float | None:
        place = self._place(test)
        if place is None or isnan(self._times[place]):
            return None
        return round(self._times[place], 1)

    def message(self, test: int) -> str | None:
        return self._messages.get(str(test))

    def _place(self, test: int) -> int | None:
        place = bisect_left(self.tests, test)
        return place if place < len(self.tests) and self.tests[place] == test else None

    @cached_property
    def _outcomes(self) -> bytes:
        return zlib.decompress(self._row.outcomes)

    @cached_property
    def _times(self) -> "array[float]":
        return array("f", zlib.decompress(self._row.times))

    @cached_property
    def _messages(self) -> dict[str, str]:
        return dict(json.loads(zlib.decompress(self._row.messages)))


class TestHistory:
    """Up to date when it is made. It may hold runs that the ledger no longer has, so take run ids from the ledger."""

    __test__ = False

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._path = ledger.folder / "local" / "tests" / _FILE
        self._clear()
        try:
            self._load()
        except (sqlite3.Error, ValueError) as error:
            self._clear()
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                with suppress(OSError):
                    self._path.unlink()
        self._catch_up()

    def names_in(self, run_ids: Iterable[str]) -> set[str]:
        # Runs with the same tests share one array.
        lists = {id(run.tests): run.tests for run_id in run_ids if (run := self.runs.get(run_id))}
        return {self.names[test].name for test in set().union(*lists.values())}

    def _clear(self) -> None:
        self.names: list[TestName] = []
        self.runs: dict[str, RunTests] = {}
        self._lists: dict[bytes, str] = {}  # each distinct list of tests, and the first run that had it
        self._checksum = 0

    def _load(self) -> None:
        if not self._path.is_file():
            return
        with closing(sqlite3.connect(self._path)) as database:
            for _, checksum, *parts in database.execute("SELECT * FROM runs ORDER BY position"):
                if [type(part) for part in parts] != [bytes] * len(_Row._fields):
                    raise ValueError("a row of another shape")
                row = _Row(*parts)
                if self._checksum_with(row) != checksum:
                    raise ValueError("a wrong checksum")
                self._add(row, checksum)

    def _checksum_with(self, row: _Row) -> int:
        return zlib.crc32(b"".join(row), self._checksum)

    def _add(self, row: _Row, checksum: int) -> None:
        head = json.loads(zlib.decompress(row.head))
        self.names += (TestName(*each) for each in head["new_names"])
        if row.tests:
            self._lists[row.tests] = head["run_id"]
            tests = array("I", zlib.decompress(row.tests))
        else:
            tests = self.runs[head["same_tests_as"]].tests
        self.runs[head["run_id"]] = RunTests(head, tests, row)
        self._checksum = checksum

    def _catch_up(self) -> None:
        numbers: dict[TestName, int] = {}
        added = []
        for run in self._unread_runs():
            numbers = numbers or {name: number for number, name in enumerate(self.names)}
            if row := self._read_run(run, numbers):
                self._add(row, self._checksum_with(row))
                added.append((len(self.runs), self._checksum, *row))
        if not added:
            return
        # The answer does not depend on this: the checkout may be read-only, or another question may have been first.
        with suppress(sqlite3.Error, OSError, WickedError):
            self._ledger.local("tests")
            with closing(sqlite3.connect(self._path)) as database, database:
                database.execute(_TABLE)
                database.executemany("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)", added)

    def _unread_runs(self) -> list[Record]:
        runs = []
        with suppress(FileNotFoundError), os.scandir(self._ledger.folder / "evidence") as folders:
            for folder in folders:
                # Without pathlib, since this is done for every run that has no named tests.
                if folder.name not in self.runs and os.access(f"{folder.path}/tests.jsonl", os.F_OK):
                    run = self._ledger.get("runs", folder.name) if is_id(folder.name) else None
                    if run and run["status"] != "running":
                        runs.append(run)
        return sorted(runs, key=lambda run: str(run.get("started_at")))

    def _read_run(self, run: Record, numbers: dict[TestName, int]) -> _Row | None:
        """Gives new tests their `numbers`."""
        from wicked_testing.ledger.sealed_tests import read_sealed_tests

        sealed = read_sealed_tests(self._ledger, run)
        if not sealed:
            return None
        letters = {outcome: letter for letter, outcome in OUTCOMES.items()}
        rank = {outcome: place for place, outcome in enumerate(letters)}
        new_names = []
        found: dict[int, TestResult] = {}
        for test in sealed.tests:
            name = TestName(test.name, test.file)
            if name not in numbers:
                numbers[name] = len(numbers)
                new_names.append(name)
            number = numbers[name]
            if number not in found or rank[test.outcome] < rank[found[number].outcome]:
                found[number] = test
        order = sorted(found)
        tests = zlib.compress(array("I", order).tobytes())
        head = {
            "run_id": run["id"],
            "source": sealed.source,
            "names_all": sealed.names_all,
            "is_whole": sealed.is_whole,
            "unloaded": [number for number in order if found[number].broken],
            "new_names": new_names,
            "same_tests_as": self._lists.get(tests),
        }
        times = (found[number].duration_ms for number in order)
        messages = {number: shorten(test.message, _LONGEST_MESSAGE) for number, test in found.items() if test.message}
        return _Row(
            zlib.compress(json.dumps(head).encode()),
            b"" if tests in self._lists else tests,
            zlib.compress("".join(letters[found[number].outcome] for number in order).encode()),
            zlib.compress(array("f", (nan if time is None else time for time in times)).tobytes()),
            zlib.compress(json.dumps(messages).encode()),
        )
