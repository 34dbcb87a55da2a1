"""Reads the journals that the injected recorder writes."""

import json
import sys
from pathlib import Path
from typing import Any, get_args

from wicked_testing.api import RunnerReport, TestOutcome, TestResult
from wicked_testing.builtin.runners.python.copies import find_copies

# All tests share these strings, which saves memory.
_OUTCOMES: dict[str, TestOutcome] = {outcome: outcome for outcome in get_args(TestOutcome)}


def read_reports(runner: str, results: Path, root: Path) -> list[RunnerReport]:
    """A journal's name begins with the time at which its runner started."""
    return [_read_report(runner, path, root) for path in sorted(results.glob("*.jsonl"))]


def _read_report(runner: str, path: Path, root: Path) -> RunnerReport:
    tests: list[TestResult] = []
    facts: dict[str, Any] = {"finished": False, "nested": False, "folder": "", "modules": {}}
    is_whole = True
    with path.open("rb") as lines:
        for line in lines:
            try:
                row = json.loads(line)
            except ValueError:  # A kill or a full disk cut it.
                is_whole = False
                continue
            if isinstance(row, dict):
                facts |= row
                continue
            kind, name, outcome, file, duration, message = row
            if kind == "correction" and tests and tests[-1].name == _clean(name):
                tests.pop()
            file = sys.intern(_clean(file))
            outcome = _OUTCOMES[outcome]
            tests.append(TestResult(_clean(name), outcome, file, duration, _clean(message), kind == "broken"))
    finished = is_whole and bool(facts["finished"])
    copies = list(find_copies(root, facts["folder"], facts["modules"]))
    return RunnerReport(runner, tests, finished, _clean(facts["folder"]), facts["nested"], copies)


def _clean(text: str) -> str:
    """Without half characters, which could not be stored."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
