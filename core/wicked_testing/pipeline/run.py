"""One scenario from start to sealed verdict."""

import hashlib
import os
import time
from typing import Any

from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.evidence.manifest import seal
from wicked_testing.evidence.secrets import Secrets
from wicked_testing.evidence.stored import masked, write_result
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.names import ensure_scenario
from wicked_testing.ledger.runs import LiveRun
from wicked_testing.ledger.sources import Snapshot
from wicked_testing.model.clock import timestamp
from wicked_testing.model.result import RUN_STATUS, RunResult
from wicked_testing.model.scenario import Scenario
from wicked_testing.pipeline.execution import Executed, Execution, Progress, next_depth
from wicked_testing.plugins.operators import Operators
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.runner.shell import find_bash
from wicked_testing.verdict.rules import Finding, conclude, findings_of, open_questions

BY_CODE = "wicked-testing"


def scenario_hash(scenario: Scenario) -> str:
    return hashlib.sha256(scenario.text.encode(errors="replace")).hexdigest()


def run_scenario(
    ledger: Ledger, scenario: Scenario, source: Snapshot, interrupts: Interrupts, progress: Progress
) -> RunResult:
    next_depth()
    find_bash()
    secrets = Secrets(os.environ)
    for name, value in scenario.env.items():
        secrets.note(name, value)
    secrets.note_assignments(scenario.text)
    name, description = secrets.mask(scenario.name), secrets.mask(scenario.description)
    progress.scenario_started(name)
    record = ensure_scenario(ledger, name, scenario.path, scenario.version, description)
    facts: dict[str, Any] = {"scenario_sha256": scenario_hash(scenario), **source.facts}
    with LiveRun(ledger, record, **facts) as live:
        started = time.monotonic()
        evidence = EvidenceFolder(live.folder, secrets)
        executed = Execution(scenario, ledger.root, Operators(ledger.registry), evidence, progress).run(interrupts)
        evidence.write_text("scenario.md", scenario.text)
        result = masked(_judge(scenario, executed, live, round((time.monotonic() - started) * 1000)), secrets)
        write_result(evidence, result)
        seal(live.folder, result, live.record, BY_CODE, {**facts, "unreviewed": result.unreviewed})
    return result


def _judge(scenario: Scenario, executed: Executed, live: LiveRun, duration_ms: int) -> RunResult:
    questions = open_questions(scenario)
    findings = [*findings_of(executed.setup, executed.steps), *executed.findings]
    verdict, reason = conclude(findings, executed.steps, len(questions))
    if executed.interrupted:
        verdict, reason = Finding("INCONCLUSIVE", "The run was interrupted.")
    notes = [f"line {warning.line}: {warning.message}" for warning in scenario.warnings]
    notes += [finding.reason for finding in executed.findings if finding.reason != reason]
    return RunResult(
        run_id=live.id,
        scenario=scenario.name,
        scenario_path=scenario.path,
        verdict=verdict,
        status="errored" if executed.interrupted else RUN_STATUS[verdict],
        reason=reason,
        unreviewed=len(questions),
        evidence_path=live.record["evidence_path"],
        started_at=live.record["started_at"],
        finished_at=timestamp(),
        duration_ms=duration_ms,
        steps=tuple(executed.steps),
        setup=executed.setup,
        cleanup=executed.cleanup,
        questions=questions,
        notes=tuple(notes),
    )
