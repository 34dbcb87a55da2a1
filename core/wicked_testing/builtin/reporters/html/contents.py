"""Decides what the page holds. `scripts/model.js` reads it."""

from collections import Counter
from collections.abc import Iterator

from wicked_testing.api import AuditedRun, Gate, Record, shorten
from wicked_testing.builtin.reporters.html.budget import GATE, LISTS, REASONS, Budget, Pool
from wicked_testing.builtin.reporters.html.details import build_details
from wicked_testing.builtin.reporters.html.gate import describe_gate
from wicked_testing.builtin.reporters.html.history import Entry, History, Key, key_of
from wicked_testing.builtin.reporters.html.test_tables import build_test_tables
from wicked_testing.builtin.reporters.words import ONLY_THESE_RUNS, cut_at_word, list_tags

_WORST_FIRST = ("FAIL", "INCONCLUSIVE", "PARTIAL", "PASS")
_STATES = {"FAIL": "failing", "INCONCLUSIVE": "inconclusive", "PARTIAL": "partial", "PASS": "passing"}
_GOOD = ("passing", "flaky")
_RECENT = 20  # as many as a scenario's strip shows
_MOST_CHANGED_FILES = 8
_LEFT_OUT = {
    "objections": "Blockers, waivers and warnings, which `wicked-testing gate` lists",
    "runs": "Runs not listed or charted, the oldest first",
    "scenarios": "Scenarios not listed",
    "reasons": "Runs without their reason",
    "tests": "Single tests, those that passed first",
    "steps": "Runs without their steps",
    "texts": "Outputs and other files",
    "images": "Images",
}


def build_contents(history: History, gate: Gate | None) -> Record:
    budget, left_out = Budget(), Counter(runs=history.unread)
    answer = describe_gate(gate, budget, left_out) if gate else None
    reasons, messages, files = Pool(budget), Pool(budget), Pool(budget)
    scenarios = _scenarios(history, gate)
    ages = dict(_ages(history.entries))
    # Each scenario's latest run and every chosen one that did not pass, then the newest: that keeps the trend true.
    by_need = sorted(history.entries, key=lambda e: ages[e.run.run_id] > 0 and not (e.chosen and not _passed(e)))
    places, rows = _listed(by_need, scenarios, budget)
    left_out.update(runs=len(by_need) - len(rows), scenarios=len(scenarios) - len(places))

    listed = [entry for entry in history.entries if entry.run.run_id in rows]
    by_interest = sorted(listed, key=lambda e: (not e.chosen, ages[e.run.run_id] > 0, _passed(e)))
    for entry in by_interest:
        rows[entry.run.run_id][-1] = place = reasons.place(cut_at_word(entry.run.reason, 240), REASONS)
        left_out["reasons"] += place is None
    for row in history.regressions:
        if key_of(row) in places and len(row["changed_files"] or ()) > _MOST_CHANGED_FILES:
            # In the pool, since one change may break many scenarios.
            scenarios[key_of(row)]["regression"]["all_files"] = reasons.place("\n".join(row["changed_files"]), REASONS)
    tests = []
    if history.evidence:
        chosen_first = sorted(listed, key=lambda entry: not entry.chosen)
        tests = build_test_tables(chosen_first, history.evidence, budget, messages, left_out)
    subjects = {entry.key for entry in listed if entry.chosen}
    detailed = [
        entry.run
        for entry in by_interest
        if entry.chosen or (entry.key in subjects and (not _passed(entry) or ages[entry.run.run_id] < _RECENT))
    ]
    left_out["steps"] = len(listed) - len(detailed)
    details = build_details(detailed, history.evidence, budget, files, left_out)
    return {
        "summary": _summary([entry for entry in history.entries if entry.chosen], {key[0] for key in scenarios}),
        "gate": answer,
        "health": Counter(scenario["state"] for scenario in scenarios.values()),
        "problem": history.problem,
        "left_out": {label: left_out[kind] for kind, label in _LEFT_OUT.items() if left_out[kind]},
        "scenarios": [scenarios[key] for key in places],
        "runs": [rows[entry.run.run_id] for entry in listed],
        "reasons": reasons.texts,
        "tests": tests,
        "messages": messages.texts,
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


def _summary(chosen: list[Entry], projects: set[str]) -> Record:
    counts = Counter(entry.run.verdict for entry in chosen)
    return {
        "project": shorten(", ".join(sorted(projects)), 120),
        "scope": ONLY_THESE_RUNS,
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
            [entry.run.verdict, shorten(entry.key[1], 120), cut_at_word(entry.run.reason, 160)]
            for entry in chosen
            if not _passed(entry)
        ][:50],
    }


def _states(history: History, gate: Gate | None, latest: dict[Key, Entry]) -> dict[Key, str]:
    states = {key_of(row): row["state"] for row in history.health}
    chosen = {entry.key: entry for entry in reversed(history.entries) if entry.chosen and entry.key in latest}
    flaky, blocked = set(map(key_of, history.flaky)), {each.scenario for each in gate.blockers} if gate else set()
    for key, entry in (latest | chosen).items():
        # The oracle reads the last record: not its evidence, and not the run that the gate goes by.
        if key not in states or entry is not latest[key] or (states[key] in _GOOD and not _passed(entry)):
            states[key] = _STATES[entry.run.verdict]
        if states[key] == "flaky" and key not in flaky:
            states[key] = "passing"
        if states[key] in _GOOD and key[1] in blocked:
            states[key] = "unproven"
    for entry in history.entries:
        states.setdefault(entry.key, "no-result")
    return states


def _scenarios(history: History, gate: Gate | None) -> dict[Key, Record]:
    latest = {entry.key: entry for entry in reversed(history.entries) if entry.run.status != "running"}
    states = _states(history, gate, latest)
    known = {name for _, name in states}
    # A suite that has never been run has no record.
    for each in gate.blockers if gate else ():
        if each.reason == "never-run" and each.scenario and each.scenario not in known:
            states[history.project, each.scenario] = "never-run"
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
            "all_files": None,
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
        if budget.take(scenarios[key], (GATE + LISTS) // 2):
            places[key] = len(places)
    for entry in entries:
        run = entry.run
        # The last holds the room of the reason's place in the pool.
        row: list[object] = [run.run_id, places.get(entry.key), run.verdict, _seal(entry), run.started_at]
        row += [run.duration_ms, run.unreviewed, int(entry.chosen), " ".join(list_tags(run)), 100_000]
        if entry.key in places and budget.take(row, LISTS):
            rows[run.run_id] = row
    return places, rows
