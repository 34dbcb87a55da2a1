"""A recorded run as a report must show it: never better than its evidence can still prove."""

from attrs import evolve

from wicked_testing.evidence.stored import read_result
from wicked_testing.ledger.audit import audit_records
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.runs import evidence_folder
from wicked_testing.model.index import Record
from wicked_testing.model.result import RunResult, Verdict

# The last three are the Node.js package's.
_VERDICTS: dict[str, Verdict] = {
    "PASS": "PASS",
    "FAIL": "FAIL",
    "PARTIAL": "PARTIAL",
    "CONDITIONAL": "PARTIAL",
    "N-A": "PARTIAL",
    "SKIP": "PARTIAL",
}


def result_of(ledger: Ledger, run: Record) -> RunResult:
    folder, verdicts = evidence_folder(ledger, run["id"]), ledger.list("verdicts", run_id=run["id"])
    audit = audit_records(folder, run, verdicts)
    result = read_result(folder) or _from_records(ledger, run, verdicts[-1] if verdicts else {})
    if audit["intact"]:
        return evolve(result, notes=(*result.notes, f"Not verified: {audit['note']}.")) if audit["note"] else result
    failed = "FAIL" in (result.verdict, *(verdict["verdict"] for verdict in verdicts))
    return evolve(
        result,
        run_id=run["id"],
        verdict="FAIL" if failed else "INCONCLUSIVE",
        status="failed" if failed else "inconclusive",
        reason=f"The seal is broken: {'; '.join(audit['problems'][:3])}.",
    )


def _from_records(ledger: Ledger, run: Record, verdict: Record) -> RunResult:
    """For a run with no steps to show: pruned, unfinished, or the Node.js package's."""
    scenario = ledger.get("scenarios", run["scenario_id"], deleted=True) or {}
    duration_ms, unreviewed = (run[key] if type(run.get(key)) is int else 0 for key in ("duration_ms", "unreviewed"))
    return RunResult(
        run_id=run["id"],
        scenario=scenario.get("name") or run["scenario_id"],
        scenario_path=scenario.get("source_path") or "",
        verdict=_VERDICTS.get(verdict.get("verdict", ""), "FAIL" if run["status"] == "failed" else "INCONCLUSIVE"),
        status=run["status"],
        reason=verdict.get("reason") or ("" if verdict else f"The run is {run['status']}, with no verdict."),
        unreviewed=unreviewed,
        evidence_path=run.get("evidence_path") or "",
        started_at=run["started_at"],
        finished_at=run.get("finished_at") or "",
        duration_ms=duration_ms,
        steps=(),
        reviewer=verdict.get("reviewer", ""),
    )
