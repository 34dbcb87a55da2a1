"""Reads what record.cjs wrote: a file for each start of a runner, and a JSON object on each line."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from attrs import evolve

from wicked_testing.api import RunnerReport, TestResult
from wicked_testing.builtin.runners.javascript.copies import find_copies

_COLOUR = r"\x1b\[[\d;]*[A-Za-z]"
_FOREIGN_FRAME = r"\s+at (?:.*(?:\bnode:|/node_modules/).*|.*\(<anonymous>\))"
_ERROR_LINE = r"\s*(?:\w*Error\b[^:\n]{0,60}:|Cannot find )"
_LONGEST_MESSAGE = 4000


def read_reports(runner: str, results: Path, root: Path) -> list[RunnerReport]:
    reports = (_read_report(runner, path) for path in sorted(results.glob("*.jsonl")))
    copies = list(find_copies(root))
    return [evolve(report, copies=copies) for report in reports if report]


def _read_report(runner: str, path: Path) -> RunnerReport | None:
    """None when the recording went wrong, which leaves this start to the console rules."""
    tests: dict[object, TestResult] = {}
    notes: dict[str, list[dict[str, Any]]] = {}
    for number, record in enumerate(_read_records(path)):
        if record["kind"] == "test":
            # A later result with the same id corrects an earlier one.
            tests[record.get("id", -1 - number)] = _read_test(record)
        else:
            notes.setdefault(record["kind"], []).append(record)
    if "start" not in notes or "abandon" in notes:
        return None
    meant_to_fail = {note["name"] for note in notes.get("meant-to-fail", [])}
    found = [
        evolve(test, outcome="expected-failure") if test.passed and test.name in meant_to_fail else test
        for test in tests.values()
    ]
    received = Counter(test.file for test in found)
    lost = any(received[note["file"]] < note["count"] for note in notes.get("sent", []))
    finished = "end" in notes and "cut" not in notes and not lost
    start = notes["start"][0]
    return RunnerReport(runner, found, finished, start["folder"], start["nested"])


def _read_records(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8", errors="replace", newline="\n") as lines:
        for line in lines:
            try:
                yield json.loads(line)
            except ValueError:
                yield {"kind": "cut"}  # The process was killed as it wrote.


def _read_test(record: dict[str, Any]) -> TestResult:
    message = _clean_message(record.get("message", ""), is_output=record.get("isOutput", False))
    return TestResult(
        record["name"], record["outcome"], record["file"], record.get("ms"), message, record.get("broken", False)
    )


def _clean_message(text: str, is_output: bool) -> str:
    """In a process's output, unlike in an error, the line that names the error can come after much else."""
    if not text:
        return ""
    lines = [line for line in re.sub(_COLOUR, "", text).splitlines() if not re.fullmatch(_FOREIGN_FRAME, line)]
    if is_output:
        first = next((number for number, line in enumerate(lines) if re.match(_ERROR_LINE, line)), 0)
        lines = lines[first:] + lines[:first]
    return "\n".join(lines).strip()[:_LONGEST_MESSAGE]
