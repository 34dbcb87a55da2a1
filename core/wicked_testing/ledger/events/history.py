"""What a finished run means, given those before it."""

from pathlib import Path

from wicked_testing.ledger.events.derive import RUN_COMPLETED
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.event import Event, RunHistory
from wicked_testing.model.index import Record

_OPPOSITE = {"passed": "failed", "failed": "passed"}


def read_history(root: Path, event: Event) -> RunHistory | None:
    if event.type != RUN_COMPLETED:
        return None
    with Ledger(root, share=False) as ledger:
        run, scenario = (ledger.get(f"{kind}s", event.payload[f"{kind}_id"]) for kind in ("run", "scenario"))
        if not (run and scenario):
            return None
        runs = [each for twin in _twins(ledger, scenario) for each in ledger.list("runs", scenario_id=twin["id"])]
    # Delivery may be late, and the runs since must not change what this one meant.
    earlier = sorted((r for r in runs if r["status"] in _OPPOSITE and _order(r) < _order(run)), key=_order)
    broke = run["status"] == "failed" and earlier and earlier[-1]["status"] == "passed"
    rivals = [r for r in earlier if r["status"] == _OPPOSITE.get(run["status"]) and _same_inputs(r, run)]
    return RunHistory(
        scenario_name=scenario["name"],
        source_fingerprint=run.get("source_fingerprint"),
        passed_before=earlier[-1]["id"] if broke else None,
        disagrees_with=rivals[-1]["id"] if rivals else None,
    )


def _twins(ledger: Ledger, scenario: Record) -> list[Record]:
    """After two branches are merged, one scenario and its project may have two records each."""
    project = ledger.get("projects", scenario["project_id"])
    owners = {twin["id"] for twin in ledger.list("projects", name=project["name"])} if project else set()
    named = ledger.list("scenarios", name=scenario["name"], source_path=scenario.get("source_path"))
    return [twin for twin in named if twin["project_id"] in {scenario["project_id"], *owners}]


def _order(run: Record) -> tuple[str, str, str]:
    return str(run.get("finished_at") or run["started_at"]), str(run.get("created_at")), run["id"]


def _same_inputs(one: Record, other: Record) -> bool:
    return all(one.get(key) and one[key] == other.get(key) for key in ("source_fingerprint", "scenario_sha256"))
