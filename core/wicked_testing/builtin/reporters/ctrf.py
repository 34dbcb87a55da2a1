"""The Common Test Report Format, with one test a run unless its tests are asked for."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from wicked_testing.api import AuditedRun, Gate, RunResult, TestResult, hookimpl, printable
from wicked_testing.builtin.reporters.plain import (
    GATE_CASE,
    describe_run,
    distinct_names,
    explain_gate,
    listed_tests,
    needs_own_case,
    summarise_gate,
)

# INCONCLUSIVE is not CTRF's "other", which its tools let through.
_STATUS = {"PASS": "passed", "FAIL": "failed", "INCONCLUSIVE": "failed"}


@hookimpl
def wicked_report(runs: Sequence[RunResult], gate: Gate | None) -> str:
    wholes = [_test(run) for run in runs]
    tests = [_gate_test(gate)] if gate else []
    for run, whole in zip(runs, wholes, strict=True):
        own = listed_tests(run)
        tests += [_single_test(test, name, whole) for test, name in zip(own, distinct_names(own), strict=True)]
        if needs_own_case(run):
            tests.append(whole)
    counts = Counter(test["status"] for test in tests)
    summary = {
        "tests": len(tests),
        **{status: counts[status] for status in ("passed", "failed", "skipped", "pending", "other")},
        "start": min((test["start"] for test in wholes if "start" in test), default=0),
        "stop": max((test["stop"] for test in wholes if "stop" in test), default=0),
    }
    results: dict[str, Any] = {"tool": {"name": "wicked-testing"}, "summary": summary, "tests": tests}
    if gate:
        waived = [{"id": each.id, "reason": each.reason, "tests": each.tests} for each in gate.waived]
        results["extra"] = {"waived": waived}
    return json.dumps({"reportFormat": "CTRF", "specVersion": "0.0.0", "results": results}, indent=2) + "\n"


def _gate_test(gate: Gate) -> dict[str, Any]:
    """Every run may have passed while the gate is closed, and readers look only at tests."""
    blockers = [{"id": each.id, "scenario": each.scenario, "reason": each.reason} for each in gate.blockers]
    facts = {key: getattr(gate, key) for key in ("commit", "branch", "base", "judged_at")}
    return {
        "name": GATE_CASE,
        "status": "passed" if gate.passed else "failed",
        "rawStatus": "open" if gate.passed else "closed",
        "duration": 0,
        "message": summarise_gate(gate),
        "trace": explain_gate(gate),
        "extra": {"blockers": blockers, **facts},
    }


def _single_test(test: TestResult, name: str, whole: dict[str, Any]) -> dict[str, Any]:
    found: dict[str, Any] = {
        "name": printable(name),
        "status": "passed" if test.passed else "failed" if test.outcome == "failed" else "skipped",
        "rawStatus": test.outcome,
        "duration": round(test.duration_ms or 0),
        "suite": [whole["name"]],
        "extra": whole["extra"],
    }
    if test.file:
        found["filePath"] = printable(test.file)
    if test.message:
        found["message"] = printable(test.message)
    if test.outcome == "passed-on-retry":
        found["flaky"] = True
    return found


def _test(run: RunResult) -> dict[str, Any]:
    test: dict[str, Any] = {
        "name": printable(run.scenario),
        "status": _STATUS.get(run.verdict, "skipped"),
        "rawStatus": run.verdict,
        "duration": run.duration_ms,
        "steps": [{"name": printable(s.name), "status": _STATUS.get(s.status, "skipped")} for s in run.sections],
        "extra": {"run_id": run.run_id, "unreviewed": run.unreviewed, "evidence_path": run.evidence_path},
    }
    test["extra"]["stale"] = isinstance(run, AuditedRun) and run.stale
    with suppress(ValueError):  # a record that another program wrote may have any text for a time
        test["start"] = round(datetime.fromisoformat(run.started_at).timestamp() * 1000)
        test["stop"] = test["start"] + run.duration_ms
    if run.scenario_path:
        test["filePath"] = run.scenario_path
    if run.verdict != "PASS":
        test |= {"message": printable(f"{run.verdict}: {run.reason}"), "trace": describe_run(run)}
    return test
