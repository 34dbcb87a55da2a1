"""A recorded run as a report must show it: never better than its evidence can still prove."""

from datetime import datetime

from attrs import asdict, evolve

from wicked_testing.evidence.stored import read_result
from wicked_testing.ledger.audit import audit_records
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.model.index import Record
from wicked_testing.model.result import AuditedRun, RunResult, Seal
from wicked_testing.model.verdicts import Verdict

# The last three are the Node.js package's.
_VERDICTS: dict[str, Verdict] = {
    "PASS": "PASS",
    "FAIL": "FAIL",
    "PARTIAL": "PARTIAL",
    "CONDITIONAL": "PARTIAL",
    "N-A": "PARTIAL",
    "SKIP": "PARTIAL",
}
_RECORDED = ("run_id", "scenario", "verdict", "status", "reason", "started_at")
_NO_SEAL = "its files match its manifest, but no verdict record holds the manifest's hash"


def result_of(ledger: Ledger, run: Record) -> AuditedRun:
    """The result of the run with this record, checked against its seal."""
    folder, verdicts = evidence_folder(ledger, run["id"]), ledger.list("verdicts", run_id=run["id"])
    audit, stored = audit_records(folder, run, verdicts), read_result(folder)
    sealed = audit["intact"] and not audit["note"] and any(verdict.get("manifest_sha256") for verdict in verdicts)
    if sealed and stored:
        return _add_seal(stored, "holds")
    result = _from_records(ledger, run, verdicts[-1] if verdicts else {})
    if stored:
        # Files that no seal vouches for may show their steps, but only the records say what came of them.
        result = evolve(stored, **{name: getattr(result, name) for name in _RECORDED})
    if not audit["intact"]:
        failed = "FAIL" in (result.verdict, stored and stored.verdict, *(verdict["verdict"] for verdict in verdicts))
        result = evolve(
            result,
            verdict="FAIL" if failed else "INCONCLUSIVE",
            status="failed" if failed else "inconclusive",
            reason=f"The seal is broken: {'; '.join(audit['problems'][:3])}.",
        )
        return _add_seal(result, "broken", *audit["problems"])
    if audit["note"]:
        result = evolve(result, notes=(*result.notes, f"Not verified: {audit['note']}."))
    return _add_seal(result, "holds") if sealed else _add_seal(result, "unverifiable", audit["note"] or _NO_SEAL)


def _add_seal(result: RunResult, seal: Seal, *notes: str) -> AuditedRun:
    return AuditedRun(**asdict(result, recurse=False), seal=seal, seal_notes=notes)


def _from_records(ledger: Ledger, run: Record, verdict: Record) -> RunResult:
    """For a run with no steps to show: pruned, unfinished, or the Node.js package's."""
    scenario = ledger.get("scenarios", run["scenario_id"], deleted=True) or {}
    value, reason = _outcome(run["status"], verdict)
    return RunResult(
        run_id=run["id"],
        scenario=scenario.get("name") or run["scenario_id"],
        scenario_path=scenario.get("source_path") or "",
        verdict=value,
        status=run["status"],
        reason=reason,
        unreviewed=run["unreviewed"] if type(run.get("unreviewed")) is int else 0,
        evidence_path=run.get("evidence_path") or "",
        started_at=run["started_at"],
        finished_at=run.get("finished_at") or "",
        duration_ms=_duration_ms(run),
        steps=(),
        reviewer=verdict.get("reviewer", ""),
    )


def _outcome(status: str, verdict: Record) -> tuple[Verdict, str]:
    unproven: Verdict = "FAIL" if status == "failed" else "INCONCLUSIVE"
    if not verdict:
        return unproven, f"The run is {status}, with no verdict."
    if verdict["verdict"] == "PASS" and status != "passed":
        return unproven, f"The verdict record says PASS, but the run is {status}."
    return _VERDICTS.get(verdict["verdict"], unproven), verdict.get("reason") or ""


def _duration_ms(run: Record) -> int:
    if type(run.get("duration_ms")) is int:
        return int(run["duration_ms"])
    try:
        taken = datetime.fromisoformat(run["finished_at"]) - datetime.fromisoformat(run["started_at"])
    except (KeyError, TypeError, ValueError):
        return 0
    # When a dead run was noticed says nothing of its speed.
    return 0 if run["status"] == "errored" else max(0, round(taken.total_seconds() * 1000))
