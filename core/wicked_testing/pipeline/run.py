"""One scenario from its start to its sealed verdict."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import asdict, evolve, field, frozen

from wicked_testing.errors import WickedError
from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.evidence.manifest import hashes_of
from wicked_testing.evidence.secrets import Secrets
from wicked_testing.evidence.stored import masked
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.names import ensure_scenario
from wicked_testing.ledger.runs import LiveRun, scratch_folder, start
from wicked_testing.ledger.sources import Sources
from wicked_testing.model.result import CriterionResult, RunResult, StepResult
from wicked_testing.model.scenario import Scenario
from wicked_testing.pipeline.attending import Attendant
from wicked_testing.pipeline.execution import Executed, Execution, Progress, next_depth, shell_for
from wicked_testing.pipeline.pending import Pending, finish
from wicked_testing.plugins.operators import Operators
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.runner.shell import Shell, find_bash
from wicked_testing.verdict.rules import Finding, open_questions, vouching_questions

if TYPE_CHECKING:
    from wicked_testing.model.plan import Plan


@frozen
class Job:
    scenario: Scenario
    sources: Sources
    interrupts: Interrupts
    progress: Progress = field(factory=Progress)
    plan: Plan | None = None  # set for `accept`, even when it adds nothing
    attendant: Attendant | None = None
    fails_on: str | None = None
    notes: tuple[str, ...] = ()


def run_scenario(ledger: Ledger, job: Job) -> RunResult:
    return _run_in(shell_for(job.scenario, ledger.root, job.interrupts), ledger, job)


def run_in_turn(ledger: Ledger, jobs: Sequence[Job]) -> Iterator[RunResult]:
    """Until an interrupt. A job's bash starts while the verdict before it goes to disk; its steps wait for that."""
    ahead: list[Shell] = []

    def start_shell(job: Job) -> None:
        with suppress(OSError, ValueError, WickedError):  # It fails again in its own turn, and is reported then.
            ahead.append(shell_for(job.scenario, ledger.root, job.interrupts))
            ahead[0].warm_up()

    try:
        for job, following in zip_longest(jobs, jobs[1:]):
            if job.interrupts.count:
                return
            shell = ahead.pop() if ahead else shell_for(job.scenario, ledger.root, job.interrupts)
            yield _run_in(shell, ledger, job, partial(start_shell, following) if following else None)
    finally:
        for shell in ahead:
            shell.close()


def _run_in(shell: Shell, ledger: Ledger, job: Job, meanwhile: Callable[[], None] | None = None) -> RunResult:
    with shell:
        shell.warm_up()  # while the run's record is synced
        with begin(ledger, job) as live:
            live.meanwhile = meanwhile
            return finish(live, execute(ledger, job, live, shell))


def secrets_of(scenario: Scenario) -> Secrets:
    secrets = Secrets(os.environ)
    for name, value in scenario.env.items():
        secrets.note(name, value)
    secrets.note_assignments(scenario.text)
    return secrets


def begin(ledger: Ledger, job: Job) -> LiveRun:
    next_depth()
    find_bash()
    scenario, secrets = job.scenario, secrets_of(job.scenario)
    name, description = secrets.mask(scenario.name), secrets.mask(scenario.description)
    job.progress.scenario_started(name)
    record = ensure_scenario(
        ledger, name, scenario.path, scenario.version, description, [*map(secrets.mask, scenario.capture)]
    )
    return start(ledger, record, scenario_sha256=scenario.sha256, **job.sources.before_run().facts)


def execute(ledger: Ledger, job: Job, live: LiveRun, warm: Shell | None = None) -> Pending:
    started, operators = time.monotonic(), Operators(ledger.registry, ledger.config)
    evidence = EvidenceFolder(live.folder, secrets_of(job.scenario))
    scenario = job.scenario
    if job.plan is not None:
        from wicked_testing.scenario.planning import with_plan

        scenario = with_plan(scenario, job.plan, operators.problem)
        _write_plan(evidence, job.plan, scenario)
    execution = Execution(scenario, ledger.root, operators, evidence, job.progress, job.attendant)
    executed = execution.run(job.interrupts, warm)
    if job.fails_on:
        executed = _with_old_code(ledger, job, job.fails_on, scenario, executed, evidence)
    evidence.write_text("scenario.md", scenario.text)
    result = _unjudged(job, scenario, executed, live, round((time.monotonic() - started) * 1000))
    findings = tuple(Finding(each.verdict, evidence.secrets.mask(each.reason)) for each in executed.findings)
    pending = Pending(masked(result, evidence.secrets), findings, executed.interrupted)
    if job.plan is None:
        return pending
    job.sources.after_runs()  # An edit during the review is not this run's output.
    job.progress.waiting("waiting for the review")
    _write_plan(evidence, job.plan, scenario)  # Again: more secrets are known, and a step could reach the file.
    exits = [(s.label, b.exit_code) for s in result.sections for b in s.blocks if b.exit_code is not None]
    evidence.write_text("artifacts/exit-codes.txt", "".join(f"{label} exit code {code}\n" for label, code in exits))
    return evolve(pending, quotable=(*executed.kept, "artifacts/exit-codes.txt"), hashes=hashes_of(live.folder))


def _with_old_code(
    ledger: Ledger, job: Job, commit: str, scenario: Scenario, main: Executed, evidence: EvidenceFolder
) -> Executed:
    from wicked_testing.pipeline.old_code import with_old_code

    def execute_in(name: str, root: Path) -> Executed:
        job.progress.waiting(f"running it on {commit[:10] if name == 'old' else 'a copy of the code'}")
        own = EvidenceFolder(evidence.path / "fails-on" / name, evidence.secrets)
        extra = Execution(scenario, root, Operators(ledger.registry, ledger.config), own, Progress(), None).run(
            job.interrupts
        )
        for step in filter(None, (extra.setup, *extra.steps, extra.cleanup)):
            own.write_json(f"{step.label}.json", asdict(masked(step, own.secrets)))
        return extra

    return with_old_code(main, scenario, ledger.root, commit, scratch_folder(evidence.path.name), execute_in)


def _write_plan(evidence: EvidenceFolder, plan: Plan, scenario: Scenario) -> None:
    named = evolve(plan, scenario=scenario.name, scenario_sha256=scenario.sha256)
    evidence.write_json("plan.json", asdict(masked(named, evidence.secrets)))


def _without_file(step: StepResult) -> StepResult:
    """A capture has no file that its user could look a line up in, or add one to."""

    def plain(text: str) -> str:
        text = re.sub(r"`\*\*Allow\*\*: ([a-z-]+)` to (?:the|a) step", r"`--allow \1`", text)
        return re.sub(r"^([a-z-]+: )?line \d+: ", r"\1", text)

    doubts = tuple(evolve(doubt, detail=plain(doubt.detail)) for doubt in step.doubts)
    return evolve(step, details=plain(step.details), doubts=doubts)


def _unjudged(job: Job, scenario: Scenario, executed: Executed, live: LiveRun, duration_ms: int) -> RunResult:
    notes = [f"line {warning.line}: {warning.message}" for warning in scenario.warnings]
    notes += [f"From the plan: {note}" for note in (job.plan.notes if job.plan else ())]
    return RunResult(
        run_id=live.id,
        scenario=scenario.name,
        scenario_path=scenario.path,
        evidence_path=live.record["evidence_path"],
        started_at=live.record["started_at"],
        duration_ms=duration_ms,
        steps=tuple(executed.steps if scenario.path else map(_without_file, executed.steps)),
        setup=executed.setup,
        cleanup=executed.cleanup,
        questions=(*open_questions(job.scenario, scenario), *vouching_questions(scenario, executed.steps)),
        criteria=tuple(CriterionResult(criterion.id, criterion.text) for criterion in scenario.criteria),
        notes=(*job.notes, *notes, *executed.notes),
        accepted=job.plan is not None,
    )
