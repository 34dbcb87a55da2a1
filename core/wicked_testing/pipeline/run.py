"""One scenario from its start to its sealed verdict."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from attrs import asdict, evolve

from wicked_testing.change.base import hold_anchor
from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.evidence.lines import LINES
from wicked_testing.evidence.manifest import hash_all_files
from wicked_testing.evidence.stored import mask_fields
from wicked_testing.evidence.test_results import write_tests
from wicked_testing.gate.objection import CHANGED_DURING, about_files
from wicked_testing.gate.scope import capture_words
from wicked_testing.ledger.names import ensure_scenario
from wicked_testing.ledger.runs import LiveRun, start
from wicked_testing.ledger.suites import read_suites
from wicked_testing.model.facts import RunFacts
from wicked_testing.model.result import CriterionResult, RunResult
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.tests import TestCounts
from wicked_testing.pipeline.execution import Executed, Execution
from wicked_testing.pipeline.known_secrets import with_safe_names
from wicked_testing.pipeline.pending import Pending, finish
from wicked_testing.pipeline.session import Job
from wicked_testing.pipeline.test_recording import TestRecording
from wicked_testing.pipeline.workplace import Workplace, next_depth
from wicked_testing.plugins.operators import Operators
from wicked_testing.runner.shell import find_bash
from wicked_testing.verdict.rules import VerdictLimit, open_questions, vouching_questions

if TYPE_CHECKING:
    from wicked_testing.model.plan import Plan

_MOST_FAILED_TESTS = 20


def run_scenario(job: Job) -> RunResult:
    with _open_workplace(job, job.scenario) as place, begin(job) as live:  # bash starts while the record is synced.
        pending = execute(job, live, place)
        return finish(live, pending)  # Leaving the block records the verdict that was sealed.


def begin(job: Job) -> LiveRun:
    next_depth()
    find_bash()
    session, scenario, secrets = job.session, with_safe_names(job.scenario, job.secrets), job.secrets
    name, description = scenario.name, secrets.mask(scenario.description)
    session.progress.scenario_started(name)
    undeclared = scenario.suite and scenario.suite.name and scenario.name not in read_suites(session.ledger.config)
    words = capture_words(scenario.suite, secrets.mask) if scenario.suite and undeclared else ()
    facts = evolve(session.facts_of(scenario), fails_on=job.old_commit or "")
    with session.ledger.exclusive():
        record = ensure_scenario(session.ledger, name, scenario.path, scenario.version, description, words)
        return start(session.ledger, record, facts)


def _open_workplace(job: Job, scenario: Scenario) -> Workplace:
    session, root = job.session, job.session.ledger.root
    changed = session.find_changed_code(scenario)
    recording = TestRecording(scenario, root, watch=changed.watch(scenario.inputs) if changed else None)
    return Workplace(scenario, root, session.interrupts, recording)


def execute(job: Job, live: LiveRun, place: Workplace | None = None) -> Pending:
    session, ledger = job.session, job.session.ledger
    started, operators = time.monotonic(), Operators(ledger.registry, ledger.config)
    evidence = EvidenceFolder(live.folder, job.secrets)
    scenario = with_safe_names(job.scenario, job.secrets)
    if job.plan is not None:
        from wicked_testing.scenario.planning import with_plan

        scenario = with_plan(scenario, job.plan, operators.problem)
        _write_plan(evidence, job.plan, scenario)
    changed = session.find_changed_code(scenario)
    with session.watch.undone_edits() as undone:
        reviewed = job.plan is not None and bool(open_questions(job.scenario, scenario) or job.agent)
        execution = Execution(scenario, ledger.root, operators, evidence, session.progress, job.agent, reviewed)
        executed = execution.run(place or _open_workplace(job, scenario))
        if job.old_commit:
            from wicked_testing.pipeline.old_code import with_old_code

            executed = with_old_code(session, job.old_commit, scenario, executed, evidence)
    facts = session.watch.finish_run(live.record["scenario_id"], live.facts, undone)
    facts = evolve(facts, elsewhere=executed.elsewhere)
    if any(step.status == "FAIL" for step in executed.steps):
        hold_anchor(session.watch.sources, facts.commit)
    write_tests(evidence, executed.tests)
    if changed and executed.lines:
        evidence.write_json(LINES, changed.measured(executed.lines).stored())
    evidence.write_text("scenario.md", scenario.text)
    result = _build_result(job, scenario, executed, live, facts, round((time.monotonic() - started) * 1000))
    findings = tuple(VerdictLimit(each.verdict, evidence.secrets.mask(each.reason)) for each in executed.findings)
    pending = Pending(mask_fields(result, evidence.secrets), findings, executed.interrupted, facts=facts)
    if job.plan is None:
        return pending
    session.watch.stop()  # An edit during the review is not this run's output.
    session.progress.waiting("waiting for the review")
    _write_plan(evidence, job.plan, scenario)  # Again: more secrets are known, and a step could reach the file.
    exits = [(s.label, b.exit_code) for s in result.sections for b in s.blocks if b.exit_code is not None]
    evidence.write_text("artifacts/exit-codes.txt", "".join(f"{label} exit code {code}\n" for label, code in exits))
    return evolve(pending, quotable=(*executed.kept, "artifacts/exit-codes.txt"), hashes=hash_all_files(live.folder))


def _write_plan(evidence: EvidenceFolder, plan: Plan, scenario: Scenario) -> None:
    named = evolve(plan, scenario=scenario.name, scenario_sha256=scenario.sha256)
    evidence.write_json("plan.json", asdict(mask_fields(named, evidence.secrets)))


def _build_result(
    job: Job, scenario: Scenario, executed: Executed, live: LiveRun, facts: RunFacts, duration_ms: int
) -> RunResult:
    notes = [f"line {warning.line}: {warning.message}" for warning in scenario.warnings]
    notes += [f"From the plan: {note}" for note in (job.plan.notes if job.plan else ())]
    if facts.changed_during:
        notes.append(about_files(None, "stale", CHANGED_DURING, facts.changed_during).detail + ".")
    notes += [f"The tests loaded {each}, and not this checkout's code." for each in facts.elsewhere[:3]]
    counts = [step.counts for step in executed.steps if step.counts]
    return RunResult(
        run_id=live.id,
        scenario=scenario.name,
        scenario_path=scenario.path,
        evidence_path=live.record["evidence_path"],
        started_at=live.record["started_at"],
        duration_ms=duration_ms,
        tests=sum(counts, TestCounts()) if counts else None,
        failed_tests=tuple(test for test in executed.tests if test.outcome == "failed")[:_MOST_FAILED_TESTS],
        steps=tuple(executed.steps),
        setup=executed.setup,
        cleanup=executed.cleanup,
        questions=(*open_questions(job.scenario, scenario), *vouching_questions(scenario, executed.steps)),
        criteria=tuple(CriterionResult(criterion.id, criterion.text) for criterion in scenario.criteria),
        notes=(*job.notes, *notes, *executed.notes),
        accepted=job.plan is not None,
    )
