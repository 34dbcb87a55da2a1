"""What the ledger knows beside the chosen runs: earlier runs, and the oracle's answers."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wicked_testing.api import Filters, Ledger, Record, ReportedRuns, RunResult, WickedError, ask, open_ledger
from wicked_testing.builtin.reporters.html.findings import Recorded, after_flakes

# Each one's seal is checked, which is what takes the time.
MOST_OTHER_RUNS = 10_000
_EVERY_ROW = (1 << 31) - 1

Key = tuple[str, str]  # project and scenario


class Entry(NamedTuple):
    key: Key
    run: RunResult
    chosen: bool


class History(NamedTuple):
    entries: list[Entry]  # newest first
    project: str = ""
    evidence: Path | None = None
    health: Sequence[Record] = ()
    flaky: Sequence[Record] = ()
    regressions: Sequence[Record] = ()
    unread: int = 0  # runs past MOST_OTHER_RUNS
    problem: str = ""  # why there is no history


def key_of(row: Record) -> Key:
    return row["project_name"], row["scenario_name"]


def read_history(runs: Sequence[RunResult], root: Path | None, whole: bool) -> History:
    """Without `whole`, it has no other run, and only the findings that are about these."""
    if root is None:
        return History(_alone(runs, ""))
    with open_ledger(root) as ledger:
        try:
            return _from_ledger(ledger, runs, whole)
        except WickedError as error:
            project = ledger.config["project"]
            return History(_alone(runs, project), project, ledger.folder / "evidence", problem=error.message)


def _alone(runs: Sequence[RunResult], project: str) -> list[Entry]:
    return _newest_first([Entry((project, run.scenario), run, True) for run in runs])


def _from_ledger(ledger: Ledger, runs: Sequence[RunResult], whole: bool) -> History:
    rows = {row["id"]: row for row in _rows(ledger, "recent_runs")}
    entries = [
        Entry(
            key_of(row) if (row := rows.pop(run.run_id, None)) else (ledger.config["project"], run.scenario), run, True
        )
        for run in runs
    ]
    projects = sorted({entry.key[0] for entry in entries}) or [ledger.config["project"]]
    health, flaky, regressions = (
        [row for project in projects for row in _rows(ledger, query, project)]
        for query in ("suite_health", "flaky_scenarios", "regressions")
    )
    reported, unread = ReportedRuns(ledger), 0
    if whole:
        shown = {*map(key_of, health), *(entry.key for entry in entries)}  # not what was retired
        others = [row for row in rows.values() if key_of(row) in shown and row["status"] != "running"]
        # However old it is, a scenario's latest run is what its state rests on.
        latest = {key_of(row): row for row in reversed(others)}
        wanted = {row["id"]: row for row in (*others[:MOST_OTHER_RUNS], *latest.values())}
        for run_id, row in wanted.items():
            if record := ledger.get("runs", run_id):
                entries.append(Entry(key_of(row), reported.read(record), False))
        unread = len(others) - len(wanted)
    entries = _newest_first(entries)
    runs_of = _with_records(ledger, entries, set(map(key_of, regressions)))
    regressions = [after_flakes(row, runs_of[key_of(row)], reported) for row in regressions]
    if not whole:
        times = {(entry.key, entry.run.started_at) for entry in entries}
        health = []
        flaky = [row for row in flaky if (key_of(row), row["last_failed_at"]) in times]
        regressions = [row for row in regressions if (key_of(row), row["failing_since"]) in times]
    return History(entries, ledger.config["project"], ledger.folder / "evidence", health, flaky, regressions, unread)


def _with_records(ledger: Ledger, entries: list[Entry], keys: set[Key]) -> dict[Key, list[Recorded]]:
    found: dict[Key, list[Recorded]] = {key: [] for key in keys}
    for entry in entries:
        if entry.key in keys and (record := ledger.get("runs", entry.run.run_id)):
            found[entry.key].append(Recorded(entry.run, record))
    return found


def _rows(ledger: Ledger, query: str, project: str | None = None) -> list[Record]:
    answer = ask(ledger, query, Filters(project=project, limit=_EVERY_ROW))
    return answer.rows if answer else []


def _newest_first(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.run.started_at, reverse=True)
