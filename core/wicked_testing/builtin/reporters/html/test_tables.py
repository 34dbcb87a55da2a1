"""Each scenario's single tests, with their outcomes in its recent runs. `scripts/tests.js` reads them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from wicked_testing.api import AuditedRun, Record, TestResult, read_tests, shorten
from wicked_testing.builtin.reporters.html.budget import TESTS, Budget, Pool
from wicked_testing.builtin.reporters.html.history import Entry, Key
from wicked_testing.builtin.reporters.plain import distinct_names

_LETTERS = {"failed": "F", "passed-on-retry": "R", "skipped": "S", "expected-failure": "X", "passed": "P"}
_ABSENT = "-"
_MOST_RUNS = 20
_MOST_EARLIER_RESULTS = 300_000  # Reading them is what takes the time.

Results = dict[tuple[str, str], TestResult]  # by file and name


def build_test_tables(
    entries: Sequence[Entry], evidence: Path, budget: Budget, messages: Pool, left_out: Counter[str]
) -> list[Record]:
    """`entries` come most wanted first. A table has a column for each run, and a row for each test."""
    tables, rows = [], []
    for columns in _read(entries, evidence):
        table: Record = {"runs": list(columns), "rows": []}
        if not budget.take(table, TESTS):
            left_out["tests"] += len(set().union(*columns.values()))
            continue
        tables.append(table)
        for key in dict.fromkeys(key for results in columns.values() for key in results):
            found = [results.get(key) for results in columns.values()]
            letters = "".join(_LETTERS[test.outcome] if test else _ABSENT for test in found)
            rows.append((letters, key, found, table))
    # Those that fail now, then those that ever did anything but pass.
    rows.sort(key=lambda row: (row[0][0] != "F", not row[0].strip("P" + _ABSENT)))
    for letters, (file, name), found, table in rows:
        time = next(filter(None, found)).duration_ms
        said = {
            column: messages.place(test.message, TESTS) for column, test in enumerate(found) if test and test.message
        }
        row = [shorten(name, 500), messages.place(file, TESTS), letters, time, said]
        if budget.take(row, TESTS):
            table["rows"].append(row)
        else:
            left_out["tests"] += 1
    return tables


def _read(entries: Sequence[Entry], evidence: Path) -> Iterable[dict[str, Results]]:
    """For each scenario, the results of its runs, by their ids. Only a seal vouches for them."""
    found: dict[Key, dict[str, Results]] = {}
    room = _MOST_EARLIER_RESULTS
    for entry in entries:
        run, columns = entry.run, found.get(entry.key, {})
        if not (isinstance(run, AuditedRun) and run.seal == "holds" and (run.tests or run.failed_tests)):
            continue
        if columns and (len(columns) == _MOST_RUNS or room <= 0):
            continue
        tests = [test for test in read_tests(evidence / run.run_id) if test.outcome in _LETTERS]
        room -= len(tests) if columns else 0
        if tests:
            named = zip(tests, distinct_names(tests), strict=True)
            found.setdefault(entry.key, {})[run.run_id] = {(test.file, name): test for test, name in named}
    return found.values()
