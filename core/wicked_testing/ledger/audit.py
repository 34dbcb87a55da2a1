"""Verifies runs against their evidence."""

from pathlib import Path
from typing import TypedDict

from wicked_testing.evidence.verify import find_damage, read_manifest
from wicked_testing.ledger.comparisons import damaged_comparisons
from wicked_testing.ledger.config import CONFIG
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.ledger.opening import open_ledger
from wicked_testing.ledger.records import is_id
from wicked_testing.model.index import Record


class Audit(TypedDict):
    run_id: str
    intact: bool
    problems: list[str]
    note: str  # what could not be checked


def _audit(run_id: str, problems: list[str], note: str = "") -> Audit:
    return {"run_id": run_id, "intact": not problems, "problems": problems, "note": note}


def audit_run(ledger: Ledger, run: Record, folder: Path | None = None) -> Audit:
    return audit_records(folder or evidence_folder(ledger, run["id"]), run, ledger.list("verdicts", run_id=run["id"]))


def audit_records(folder: Path, run: Record, verdicts: list[Record]) -> Audit:
    sealed = (folder / "manifest.json").exists()
    if not verdicts and not sealed and run["status"] in ("running", "errored"):
        return _audit(run["id"], [], "it is still running" if run["status"] == "running" else "it died unsealed")
    if run.get("pruned_at") and not sealed:
        # The seal is gone, but the records can still contradict each other.
        forged = "scenario_sha256" in run and run["status"] != "passed" and "PASS" in [v["verdict"] for v in verdicts]
        problems = [f"the verdict record says PASS, but the run's status is {run['status']}"] if forged else []
        return _audit(run["id"], problems, "its evidence was pruned")
    if "scenario_sha256" not in run and not sealed and not run.get("evidence_path"):
        return _audit(run["id"], [], "it has no evidence")
    return _audit(run["id"], find_damage(folder, run, verdicts))


def audit_folder(folder: Path, ledger: Ledger | None) -> Audit:
    """Against the store that it lies in, else against `ledger` if that knows the run, else alone."""
    folder = folder.resolve()
    if folder.parent.name == "evidence" and len(folder.parents) > 2 and (folder.parents[2] / CONFIG).is_file():
        with open_ledger(folder.parents[2]) as own:
            if is_id(folder.name) and (run := own.get("runs", folder.name, deleted=True)):
                return audit_run(own, run)
            return _audit(folder.name, [*find_damage(folder), "the ledger has no record of this run"])
    try:
        run_id = read_manifest(folder)[0]["run_id"]
    except ValueError as problem:
        return _audit(folder.name, [str(problem)])
    if ledger and is_id(run_id) and (run := ledger.get("runs", run_id, deleted=True)):
        return audit_run(ledger, run, folder)
    return _audit(run_id, find_damage(folder), "no ledger holds its seal, so a rewritten manifest would not show")


def audit_all(ledger: Ledger) -> list[Audit]:
    audits = {run["id"]: audit_run(ledger, run) for run in ledger.list("runs")}
    for manifest in sorted(ledger.folder.glob("evidence/*/manifest.json")):
        if manifest.parent.name not in audits:
            audits[manifest.parent.name] = audit_folder(manifest.parent, ledger)
    return [*audits.values(), *(_audit("comparisons", [problem]) for problem in damaged_comparisons(ledger.folder))]
