"""The answers that are worked out from several of the store's queries. Each is a method named as its query."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from wicked_testing.evidence.summary import was_rejected
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.model.index import Record
from wicked_testing.oracle.catalogue import Filters
from wicked_testing.oracle.filters import Known

if TYPE_CHECKING:
    from wicked_testing.ledger.sources import Sources

Key = tuple[str, str]  # project and scenario

RECENT = 10
# One break and its fix are two flips. Runs with no fingerprint count as flaky from three within RECENT runs.
_FLIPS = 3
_UNFINGERPRINTED = 50
_MOST_REVIEWED = 20  # of a scenario's latest failures, each of which costs a read
_LETTERS = {"passed": "P", "failed": "F", "inconclusive": "I", "partial": "A", "errored": "E", "skipped": "S"}
_STATES = {"passed": "passing", "failed": "failing"}
_WORST_FIRST = ("failing", "errored", "inconclusive", "flaky", "partial", "skipped", "no-result", "never-run")


def _key(row: Record) -> Key:
    return row["project_name"], row["scenario_name"]


def _named(key: Key) -> Record:
    return {"scenario_name": key[1], "project_name": key[0]}


def _grouped(rows: Iterable[Record]) -> dict[Key, list[Record]]:
    groups: dict[Key, list[Record]] = {}
    for row in rows:
        groups.setdefault(_key(row), []).append(row)
    return groups


def _has_run(records: list[Record]) -> bool:
    return any(record["has_run"] for record in records)


def _scenario_changed(old: Record, new: Record) -> bool | None:
    """None when a run did not record its scenario's hash."""
    before, after = old.get("scenario_sha256"), new.get("scenario_sha256")
    return before != after if before and after else None


def _percent(part: int, whole: int) -> float | None:
    return round(100 * part / whole, 1) if whole else None


class Trends:
    def __init__(self, ledger: Ledger, filters: Filters, known: Known) -> None:
        self._ledger, self._filters, self._known = ledger, filters, known

    def suite_health(self) -> list[Record]:
        recent = self._recent("last_outcomes", RECENT)
        oldest = min((runs[0]["started_at"] for runs in recent.values()), default="")
        flaky = {_key(row): row["last_failed_at"] for row in self._flaky(max(oldest, self._filters.since or ""))}
        rows = [_health(key, runs, flaky.get(key, "") >= runs[0]["started_at"]) for key, runs in recent.items()]
        # A scenario that is still running, or last failed before the period, must not let the suite look healthy.
        rows += [
            _health(key, [], False) | {"state": "no-result" if _has_run(records) else "never-run"}
            for key, records in self._chosen().items()
            if key not in recent
        ]
        rank = {state: place for place, state in enumerate(_WORST_FIRST)}
        return sorted(self._in_use(rows), key=lambda row: (rank.get(row["state"], len(rank)), _key(row)))

    def activity_since(self) -> list[Record]:
        rows = []
        for key, groups in _grouped(self._ask("status_counts")).items():
            counts = Counter({group["status"]: group["runs"] for group in groups})
            last = max(groups, key=lambda group: group["last_run_at"])
            totals = {"runs": counts.total(), "passed": counts["passed"], "failed": counts["failed"]}
            other = counts.total() - counts["passed"] - counts["failed"]
            rows.append(
                {
                    **_named(key),
                    **totals,
                    "other": other,
                    "last_status": last["status"],
                    "last_run_at": last["last_run_at"],
                }
            )
        return sorted(rows, key=lambda row: row["last_run_at"], reverse=True)

    def flaky_scenarios(self) -> list[Record]:
        return self._in_use(self._flaky(self._filters.since))

    def regressions(self) -> list[Record]:
        return [
            {
                **_named(_key(row)),
                "failing_since": row["started_at"],
                "last_passed_at": old["started_at"],
                "run_id": new["id"],
                "changed_files": self._sources.changed_between(old, new),
                "scenario_changed": _scenario_changed(old, new),
            }
            for row, old, new in self._turns("turned_red")
            if _key(row) not in self._known.retired
        ]

    def changed_to_pass(self) -> list[Record]:
        return [
            {
                **_named(_key(row)),
                "was": old["status"],
                "passed_at": row["started_at"],
                "run_id": new["id"],
                "previous_run_id": old["id"],
            }
            for row, old, new in self._turns("turned_green")
            if _scenario_changed(old, new) and self._sources.changed_between(old, new) == []
        ]

    def slowest_scenarios(self) -> list[Record]:
        rows = []
        for key, runs in self._recent("last_outcomes", RECENT).items():
            # When a dead run was noticed says nothing of its speed.
            times = sorted(r["duration_ms"] for r in runs if r["duration_ms"] is not None and r["status"] != "errored")
            if times:
                median = (times[len(times) // 2] + times[(len(times) - 1) // 2]) // 2
                rows.append({**_named(key), "median_ms": median, "max_ms": times[-1], "runs": len(times)})
        return sorted(rows, key=lambda row: -row["median_ms"])

    def never_run(self) -> list[Record]:
        return [
            {**_named(key), "source_path": records[0]["source_path"]}
            for key, records in self._chosen().items()
            if not _has_run(records)
        ]

    def failure_reason(self) -> list[Record]:
        from wicked_testing.oracle.failure import explain_failure

        unproven = self._ask("last_unproven_runs", limit=self._filters.limit or 1)
        return [
            row
            for run in unproven
            for row in explain_failure(self._ledger, run, self._known.view.verdict_of(run["id"]))
        ]

    def _in_use(self, rows: list[Record]) -> list[Record]:
        return [row for row in rows if _key(row) not in self._known.retired]

    def _chosen(self) -> dict[Key, list[Record]]:
        project, scenario = self._filters.project, self._filters.scenario
        known = _grouped(self._known.scenarios)
        return {key: rows for key, rows in known.items() if project in (None, key[0]) and scenario in (None, key[1])}

    def _flaky(self, since: str | None) -> list[Record]:
        rows = {}
        for key, runs in self._recent("last_outcomes_without_source", _UNFINGERPRINTED).items():
            flips = [older["status"] != newer["status"] for older, newer in pairwise(runs)]
            if any(sum(flips[start : start + RECENT - 1]) >= _FLIPS for start in range(len(flips))):
                failed = [run["started_at"] for run in runs if run["status"] == "failed"]
                rows[key] = _flake(key, "repeated-flips", len(runs) - len(failed), len(failed), failed[-1])
        for key, groups in _grouped(self._ask("mixed_outcomes", since=since)).items():
            if not (groups := self._without_rejections(key, groups, since)):
                continue
            passes, failures = (sum(group[outcome] for group in groups) for outcome in ("passed", "failed"))
            rows[key] = _flake(key, "same-source", passes, failures, max(group["last_failed_at"] for group in groups))
        return sorted(rows.values(), key=lambda row: -row["failure_rate"])

    def _without_rejections(self, key: Key, groups: list[Record], since: str | None) -> list[Record]:
        """A reviewer's FAIL is an opinion, not a flake."""
        view, chosen = self._known.view, {"project": key[0], "scenario": key[1], "since": since}
        rejected: Counter[tuple[str, str]] = Counter()
        for run in self._ask("runs_by_status", **chosen, status="failed", limit=_MOST_REVIEWED):
            if was_rejected(evidence_folder(self._ledger, run["id"])) and (record := view.get("runs", run["id"])):
                rejected[record.get("source_fingerprint", ""), record.get("scenario_sha256", "")] += 1
        left = (g | {"failed": g["failed"] - rejected[g["source_fingerprint"], g["scenario_sha256"]]} for g in groups)
        return [group for group in left if group["failed"] > 0]

    def _recent(self, query: str, window: int) -> dict[Key, list[Record]]:
        runs = sorted(self._ask(query, window=window), key=lambda run: run["started_at"])
        return {key: group[-window:] for key, group in _grouped(runs).items()}

    def _turns(self, query: str) -> Iterable[tuple[Record, Record, Record]]:
        for row in self._ask(query):
            old, new = self._known.view.get("runs", row["old_id"]), self._known.view.get("runs", row["new_id"])
            if old and new:
                yield row, old, new

    def _ask(self, query: str, **more: object) -> list[Record]:
        return self._known.view.query(query, {**self._filters._asdict(), "limit": None, **more})

    @cached_property
    def _sources(self) -> "Sources":
        from wicked_testing.ledger.sources import Sources

        return Sources(self._ledger)


def _health(key: Key, runs: list[Record], flaky: bool) -> Record:
    last = runs[-1] if runs else {}
    state = _STATES.get(last["status"], last["status"]) if runs else None
    passed = sum(run["status"] == "passed" for run in runs)
    return {
        **_named(key),
        "state": "flaky" if flaky and state == "passing" else state,
        "flaky": flaky,
        "history": "".join(_LETTERS.get(run["status"], "?") for run in runs),
        "runs": len(runs),
        "passed": passed,
        "pass_rate": _percent(passed, len(runs)),
        "last_run_at": last.get("started_at"),
    }


def _flake(key: Key, basis: str, passed: int, failed: int, last_failed_at: str) -> Record:
    rate = _percent(failed, passed + failed)
    counts = {"passed": passed, "failed": failed, "failure_rate": rate}
    return {**_named(key), **counts, "basis": basis, "last_failed_at": last_failed_at}
