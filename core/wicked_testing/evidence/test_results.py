"""tests.jsonl: a line for each test of a run, sealed with the rest of its evidence."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.evidence.secrets import Secrets
from wicked_testing.model.tests import TestResult
from wicked_testing.model.text import shorten

TESTS = "tests.jsonl"
LONGEST_MESSAGE = 2000

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def mask_tests(tests: Sequence[TestResult], secrets: Secrets) -> list[TestResult]:
    """Of a name, only the parameters in its brackets can hold a value."""
    parameters = "\n".join(test.name.partition("[")[2] for test in tests)
    in_names = secrets.mask(parameters) != parameters
    found = []
    for test in tests:
        if test.message:
            test = evolve(test, message=secrets.mask(shorten(secrets.mask(test.message[:100_000]), LONGEST_MESSAGE)))
        if in_names:
            name, bracket, rest = test.name.partition("[")
            test = evolve(test, name=name + bracket + secrets.mask(rest))
        found.append(test)
    return found


def write_tests(evidence: EvidenceFolder, tests: Sequence[TestResult]) -> None:
    """`tests` are already masked."""
    if tests:
        evidence.write_bytes(TESTS, _lines(tests))


def read_tests(folder: Path) -> Iterator[TestResult]:
    """The tests in a run's evidence folder. There are none when it was pruned, or when no runner named any."""
    with suppress(OSError), (folder / TESTS).open("rb") as file:
        for line in file:
            with suppress(ValueError, TypeError):  # `verify` tells of damage
                yield TestResult(**json.loads(line))


def _lines(tests: Iterable[TestResult]) -> Iterator[bytes]:
    for test in tests:
        row: dict[str, object] = {"name": test.name, "outcome": test.outcome}
        given = {"file": test.file, "message": test.message, "broken": test.broken}
        row |= {key: value for key, value in given.items() if value}
        if test.duration_ms is not None:
            row["duration_ms"] = round(test.duration_ms, 1)
        yield f"{_encode(row)}\n".encode(errors="backslashreplace")
