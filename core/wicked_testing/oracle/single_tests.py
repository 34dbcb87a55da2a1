"""The answers about single tests. Each is a method named as its query.

A row with no `test_name` is a whole scenario, which is listed when none of its tests accounts for it.
"""

from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.test_history import RunTests
from wicked_testing.model.index import Record
from wicked_testing.oracle.catalogue import Filters
from wicked_testing.oracle.filters import Known
from wicked_testing.oracle.trends import RECENT, Key, Trends


class IndexedRun(NamedTuple):
    id: str
    started_at: str
    named: RunTests


class SingleTests:
    def __init__(self, ledger: Ledger, filters: Filters, known: Known) -> None:
        self._ledger, self._filters, self._known = ledger, filters, known
        self._history = known.test_history
        self._since = filters.since or ""
        # Each scenario's ended runs, oldest first. Those before the period are needed to tell what is new in it.
        self._ended: dict[Key, list[Record]] = {}
        chosen = {"project": filters.project, "scenario": filters.scenario, "until": filters.until}
        for run in reversed(ledger.query("recent_runs", chosen)):
            key = run["project_name"], run["scenario_name"]
            is_wanted = filters.scenario or filters.test or key not in known.retired
            if is_wanted and run["status"] != "running":
                self._ended.setdefault(key, []).append(run)

    def flaky_tests(self) -> list[Record]:
        rows = [row for key in self._ended for row in self._flakes(key)]
        if self._filters.test:
            rows = [row for row in rows if row["test_name"] == self._filters.test]
        else:
            explained = {(row["project_name"], row["scenario_name"]) for row in rows}
            for row in Trends(self._ledger, self._filters, self._known).flaky_scenarios():
                key = row["project_name"], row["scenario_name"]
                if key not in explained:
                    counts = {"passed": row["passed"], "failed": row["failed"], "retried": 0}
                    rows.append(
                        self._row(key, None, **counts, basis=row["basis"], last_flaked_at=row["last_failed_at"])
                    )
        return sorted(rows, key=lambda row: -row["failed"] - row["retried"])

    def failing_tests(self) -> list[Record]:
        """Those that failed in each scenario's latest run or, given a period, in any run of it."""
        rows: list[Record] = []
        for key, ended in self._ended.items():
            chosen = [run for run in ended if run["started_at"] >= self._since]
            if not self._since and not self._filters.until:
                chosen = chosen[-1:]
            last_failures: dict[int | None, Record] = {}
            for run in chosen:
                named = self._history.runs.get(run["id"])
                failed = list(named.having("F")) if named else []
                last_failures.update(dict.fromkeys(failed, run))
                if not failed and run["status"] in ("failed", "errored", "inconclusive"):
                    last_failures[None] = run
            for test, run in last_failures.items():
                message = f"The run's status is {run['status']}."
                if test is not None:
                    message = self._history.runs[run["id"]].message(test) or ""
                rows.append(
                    self._row(key, test, message=message or None, failed_at=run["started_at"], run_id=run["id"])
                )
        return rows

    def slowest_tests(self) -> list[Record]:
        rows: list[Record] = []
        for key in self._ended:
            runs = self._runs(key, self._since)
            for test in _latest_list(runs).named.tests if runs else ():
                timed = (run.named.duration_ms(test) for run in runs[-RECENT:] if run.named.outcome(test) != "skipped")
                if times := [time for time in timed if time is not None]:
                    figures = {"median_ms": round(median(times), 1), "max_ms": max(times), "runs": len(times)}
                    rows.append(self._row(key, test, **figures))
        return sorted(rows, key=lambda row: -row["median_ms"])

    def skipped_tests(self) -> list[Record]:
        rows: list[Record] = []
        for key in self._ended:
            if runs := self._runs(key, self._since):
                run = _latest_list(runs)
                rows += (self._result(key, test, run) for test in run.named.having("SX"))
        return rows

    def new_tests(self) -> list[Record]:
        rows: list[Record] = []
        for key in self._ended:
            seen: set[int] = set()
            has_baseline = False
            for run in _changes(self._runs(key)):
                first_seen = set(run.named.tests) - seen
                seen |= first_seen
                if has_baseline and run.started_at >= self._since:
                    added = sorted(first_seen - run.named.unloaded)
                    rows += (self._row(key, test, first_seen_at=run.started_at, run_id=run.id) for test in added)
                has_baseline = has_baseline or run.named.is_whole
        return sorted(rows, key=lambda row: row["first_seen_at"], reverse=True)

    def gone_tests(self) -> list[Record]:
        rows: list[Record] = []
        for key in self._ended:
            present: set[int] = set()
            gone: dict[int, IndexedRun] = {}
            for run in _changes(self._runs(key)):
                tests = set(run.named.tests) - run.named.unloaded
                for test in tests - present:
                    gone.pop(test, None)  # It is back.
                if run.named.is_whole:
                    gone.update(dict.fromkeys(sorted(present - tests), run))
                    present = tests
                else:
                    present |= tests
            for test, run in gone.items():
                if run.started_at >= self._since:
                    rows.append(self._row(key, test, gone_since=run.started_at, run_id=run.id))
        return sorted(rows, key=lambda row: row["gone_since"], reverse=True)

    def test_history(self) -> list[Record]:
        tests = [number for number, each in enumerate(self._history.names) if each.name == self._filters.test]
        rows: list[Record] = []
        for key in self._ended:
            for run in self._runs(key, self._since):
                rows += (self._result(key, test, run) for test in tests if run.named.outcome(test))
        return sorted(rows, key=lambda row: row["started_at"], reverse=True)

    def is_latest(self, row: Record) -> bool:
        """Whether the row's run is the last of its scenario."""
        return bool(self._ended[row["project_name"], row["scenario_name"]][-1]["id"] == row["run_id"])

    def unnamed_scenarios(self) -> list[str]:
        return sorted(key[1] for key in self._ended if not self._runs(key))

    def has_named_tests(self) -> bool:
        return any(self._runs(key) for key in self._ended)

    def _flakes(self, key: Key) -> Iterator[Record]:
        runs = self._runs(key, self._since)
        by_source: dict[str, list[IndexedRun]] = {}
        retried: Counter[int] = Counter()
        last: dict[int, str] = {}
        for run in runs:
            if run.named.source:
                by_source.setdefault(run.named.source, []).append(run)
            for test in run.named.having("R"):
                retried[test] += 1
                last[test] = run.started_at
        passed: Counter[int] = Counter()
        failed: Counter[int] = Counter()
        for group in by_source.values():
            suspects = {test for run in group for test in run.named.having("F")}
            if not suspects or len(group) == 1:
                continue
            passes = Counter(test for run in group for test in suspects.intersection(run.named.having("PR")))
            passed.update(passes)
            for run in group:
                for test in passes.keys() & run.named.having("F"):
                    failed[test] += 1
                    last[test] = max(last.get(test, ""), run.started_at)
        for test in sorted(last):
            counts = {"passed": passed[test], "failed": failed[test], "retried": retried[test]}
            basis = "same-source" if failed[test] else "retry"
            yield self._row(key, test, **counts, basis=basis, last_flaked_at=last[test])

    def _runs(self, key: Key, since: str = "") -> list[IndexedRun]:
        """Those that named tests, oldest first."""
        return [
            IndexedRun(run["id"], run["started_at"], self._history.runs[run["id"]])
            for run in self._ended[key]
            if run["id"] in self._history.runs and run["started_at"] >= since
        ]

    def _result(self, key: Key, test: int, run: IndexedRun) -> Record:
        return self._row(
            key,
            test,
            outcome=run.named.outcome(test),
            duration_ms=run.named.duration_ms(test),
            message=run.named.message(test),
            started_at=run.started_at,
            run_id=run.id,
        )

    def _row(self, key: Key, test: int | None, **more: object) -> Record:
        name, file = (None, None) if test is None else self._history.names[test]
        return {"test_name": name, "file": file or None, "scenario_name": key[1], "project_name": key[0], **more}


def _latest_list(runs: list[IndexedRun]) -> IndexedRun:
    """The last run that named all its tests, or else the last."""
    return next((run for run in reversed(runs) if run.named.names_all), runs[-1])


def _changes(runs: list[IndexedRun]) -> Iterator[IndexedRun]:
    """Leaves out a run that has the very tests of the one before it, which is most of them."""
    previous = None
    for run in runs:
        if not previous or run.named.tests is not previous.tests or run.named.is_whole > previous.is_whole:
            yield run
        previous = run.named
