"""Decides what the page holds. `scripts/model.js` reads it."""

from collections import Counter
from collections.abc import Iterator

from wicked_testing.api import AuditedRun, Gate, Record, shorten
from wicked_testing.builtin.reporters.html.budget import LISTS, REASONS, Budget, Pool
from wicked_testing.builtin.reporters.html.details import details_of
from wicked_testing.builtin.reporters.html.history import Entry, History, Key, key_of

_WORST_FIRST = ("FAIL", "INCONCLUSIVE", "PARTIAL", "PASS")
_STATES = {"FAIL": "failing", "INCONCLUSIVE": "inconclusive", "PARTIAL": "partial", "PASS": "passing"}
_RECENT = 20  # as many as a scenario's strip shows
_MOST_CHANGED_FILES = 8
_LEFT_OUT = {
    "runs": "Runs not listed or charted, the oldest first",
    "scenarios": "Scenarios not listed",
    "reasons": "Runs without their reason",
    "steps": "Runs without their steps",
    "texts": "Outputs and other files",
    "images": "Images",
}


def contents_of(history: History, gate: Gate | None) -> Record:
    budget, left_out = Budget(), Counter(runs=history.unread)
    reasons, files, scenarios = Pool(budget), Pool(budget), _scenarios(history)
    ages = dict(_ages(history.entries))
    # Each scenario's latest run and every chosen one that did not pass, then the newest: that keeps the trend true.
    by_need = sorted(history.entries, key=lambda e: ages[e.run.run_id] > 0 and not (e.chosen and not _passed(e)))
    places, rows = _listed(by_need, scenarios, budget)
    left_out.update(runs=len(by_need) - len(rows), scenarios=len(scenarios) - len(places))

    listed = [entry for entry in history.entries if entry.run.run_id in rows]
    by_interest = sorted(listed, key=lambda e: (not e.chosen, ages[e.run.run_id] > 0, _passed(e)))
    for entry in by_interest:
        rows[entry.run.run_id][-1] = place = reasons.place(shorten(entry.run.reason, 240), REASONS)
        left_out["reasons"] += place is None
    # Whoever shares the report of one run does not expect other scenarios' output in it.
    subjects = {entry.key for entry in listed if entry.chosen}
    detailed = [
        entry.run
        for entry in by_interest
        if entry.chosen or (entry.key in subjects and (not _passed(entry) or ages[entry.run.run_id] < _RECENT))
    ]
    left_out["steps"] = len(listed) - len(detailed)
    details = details_of(detailed, history.evidence, budget, files, left_out)
    return {
        "summary": _summary([entry for entry in history.entries if entry.chosen]),
        "waived": [[each.id, shorten(each.reason, 500), each.tests[:20]] for each in (gate.waived if gate else ())],
        "health": Counter(scenario["state"] for scenario in scenarios.values()),
        "problem": history.problem,
        "left_out": {label: left_out[kind] for kind, label in _LEFT_OUT.items() if left_out[kind]},
        "scenarios": [scenarios[key] for key in places],
        "runs": [rows[entry.run.run_id] for entry in listed],
        "reasons": reasons.texts,
        "details": details,
        "files": files.texts,
    }


def _passed(entry: Entry) -> bool:
    return entry.run.verdict == "PASS"


def _seal(entry: Entry) -> str:
    return entry.run.seal if isinstance(entry.run, AuditedRun) else "unverifiable"


def _ages(entries: list[Entry]) -> Iterator[tuple[str, int]]:
    """Each run's id, and how many runs of its scenario came after it."""
    seen: Counter[Key] = Counter()
    for entry in entries:
        yield entry.run.run_id, seen[entry.key]
        seen[entry.key] += 1


def _summary(chosen: list[Entry]) -> Record:
    counts = Counter(entry.run.verdict for entry in chosen)
    return {
        "project": shorten(", ".join(sorted({entry.key[0] for entry in chosen})), 120),
        "verdict": next((verdict for verdict in _WORST_FIRST if verdict in counts), "INCONCLUSIVE"),
        "counts": counts,
        "seals": Counter(map(_seal, chosen)),
        "unreviewed": sum(entry.run.unreviewed for entry in chosen),
        "stale": sum(isinstance(entry.run, AuditedRun) and entry.run.stale for entry in chosen),
        "duration_ms": sum(entry.run.duration_ms for entry in chosen),
        "from": chosen[-1].run.started_at[:40] if chosen else "",
        "to": chosen[0].run.started_at[:40] if chosen else "",
        # For a browser that may not run scripts, as on some CI servers.
        "unproven": [
            [entry.run.verdict, shorten(entry.key[1], 120), shorten(entry.run.reason, 160)]
            for entry in chosen
            if not _passed(entry)
        ][:50],
    }


def _scenarios(history: History) -> dict[Key, Record]:
    latest = {entry.key: entry for entry in reversed(history.entries) if entry.run.status != "running"}
    states = {key_of(row): row["state"] for row in history.health}
    for key, entry in latest.items():
        # The oracle reads records, not evidence. A pass that cannot be proven any more is not health.
        if key not in states or (states[key] in ("passing", "flaky") and not _passed(entry)):
            states[key] = _STATES[entry.run.verdict]
    for entry in history.entries:
        states.setdefault(entry.key, "no-result")
    scenarios: dict[Key, Record] = {
        key: {"project": key[0], "name": key[1], "state": state} for key, state in states.items()
    }
    for key, entry in latest.items():
        scenarios[key]["path"] = entry.run.scenario_path
    for row in history.flaky:
        flaky = {name: row[name] for name in ("passed", "failed", "failure_rate", "basis", "last_failed_at")}
        scenarios.get(key_of(row), {})["flaky"] = flaky
    for row in history.regressions:
        changed = row["changed_files"]
        scenarios.get(key_of(row), {})["regression"] = {
            **{name: row[name] for name in ("failing_since", "last_passed_at", "run_id", "scenario_changed")},
            "files": changed and changed[:_MOST_CHANGED_FILES],
            "file_count": len(changed or ()),
        }
    return scenarios


def _listed(
    entries: list[Entry], scenarios: dict[Key, Record], budget: Budget
) -> tuple[dict[Key, int], dict[str, list[object]]]:
    """The place of each scenario that fits, and the row of each run that does."""
    places: dict[Key, int] = {}
    rows: dict[str, list[object]] = {}
    for key in sorted(scenarios, key=lambda key: scenarios[key]["state"] == "passing"):
        # Leave most of the room to the runs.
        if budget.take(scenarios[key], LISTS // 2):
            places[key] = len(places)
    for entry in entries:
        run = entry.run
        # The last holds the room of the reason's place in the pool.
        row: list[object] = [run.run_id, places.get(entry.key), run.verdict, _seal(entry), run.started_at]
        row += [run.duration_ms, run.unreviewed, int(entry.chosen), 100_000]
        if entry.key in places and budget.take(row, LISTS):
            rows[run.run_id] = row
    return places, rows
