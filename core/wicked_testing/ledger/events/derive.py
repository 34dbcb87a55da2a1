"""Which events a write to the ledger gives. Only the fields named here leave the ledger."""

from collections.abc import Iterator
from typing import Any

from wicked_testing import __version__
from wicked_testing.evidence.verify import read_manifest
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.clock import timestamp
from wicked_testing.model.event import Event
from wicked_testing.model.index import Record

RUN_COMPLETED = "wicked.test.run.completed"


def derive_events(ledger: Ledger, table: str, record: Record, previous: Record | None) -> Iterator[Event]:
    if record.get("deleted"):
        return
    if table == "strategies" and (not previous or previous.get("body") != record.get("body")):
        edition = f"{record['id']}:{record['updated_at']}"
        yield _event("wicked.test.strategy.generated", "strategy", edition, record, strategy_id=record["id"])
    elif table == "scenarios" and not previous:
        fields = _pick(record, "strategy_id", "format_version")
        yield _event("wicked.scenario.authored", "scenario", record["id"], record, scenario_id=record["id"], **fields)
    elif table == "runs":
        yield from _of_run(record, previous)
    elif table == "verdicts" and not previous:
        yield from _of_verdict(ledger, record)


def _of_run(run: Record, previous: Record | None) -> Iterator[Event]:
    fields = {"run_id": run["id"], **_pick(run, "scenario_id", "started_at")}
    if not previous:
        yield _event("wicked.testrun.started", "testrun", run["id"], run, **fields)
    if run["status"] != "running" and (not previous or previous["status"] == "running"):
        outcome = _pick(run, "status", "finished_at", "evidence_path")
        yield _event(RUN_COMPLETED, "testrun", run["id"], run, **fields, **outcome)


def _of_verdict(ledger: Ledger, verdict: Record) -> Iterator[Event]:
    if not (run := ledger.get("runs", verdict["run_id"], deleted=True)):
        return
    fields = _pick(verdict, "run_id", "verdict", "reviewer", "evidence_path")
    yield _event("wicked.test.verdict.created", "verdict", verdict["id"], run, verdict_id=verdict["id"], **fields)
    try:
        manifest, _ = read_manifest(ledger.folder / "evidence" / run["id"])
    except ValueError:
        return
    # A second opinion on a run captures nothing new.
    if len(ledger.list("verdicts", run_id=run["id"])) == 1:
        captured = {"run_id": run["id"], **_pick(run, "evidence_path"), "artifact_count": len(manifest["artifacts"])}
        yield _event("wicked.evidence.captured", "evidence", run["id"], run, **captured)


def _pick(record: Record, *keys: str) -> dict[str, str | None]:
    return {key: None if record.get(key) is None else str(record[key]) for key in keys}


def _event(kind: str, subdomain: str, subject: str, owner: Record, /, **fields: Any) -> Event:
    common = {
        "event_type": kind,
        "domain": "wicked-testing",
        "emitted_at": timestamp(),
        "project_id": owner["project_id"],
        "wicked_testing_version": __version__,
    }
    return Event(kind, subdomain, f"{kind}:{subject}", common | fields)
