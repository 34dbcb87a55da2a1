"""A run that has been executed and not yet sealed."""

import hashlib

from attrs import evolve, field, frozen

from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.evidence.manifest import seal
from wicked_testing.evidence.secrets import Secrets
from wicked_testing.evidence.stored import mask_fields, write_result
from wicked_testing.ledger.runs import LiveRun
from wicked_testing.ledger.sequence import next_tick
from wicked_testing.model.clock import timestamp
from wicked_testing.model.facts import RunFacts
from wicked_testing.model.result import OpenQuestion, RunResult
from wicked_testing.model.text import plural
from wicked_testing.model.verdicts import RUN_STATUS
from wicked_testing.pipeline.known_secrets import project_secrets
from wicked_testing.verdict.criteria import judged_criteria
from wicked_testing.verdict.rules import VerdictLimit, conclude, judge_answers, judge_steps


@frozen
class Pending:
    result: RunResult  # masked; its verdict is not yet set
    findings: tuple[VerdictLimit, ...] = ()  # besides those of its steps
    interrupted: bool = False
    quotable: tuple[str, ...] = ()
    hashes: dict[str, str] = field(factory=dict)
    facts: RunFacts | None = None  # None when nothing was learnt after the run's start

    @property
    def askable(self) -> tuple[OpenQuestion, ...]:
        """A step that was not carried out has left nothing to review."""
        undone = {s.number for s in self.result.steps if s.status in ("SKIPPED", "MANUAL") and not s.awaits_review}
        if self.interrupted or len(undone) == len(self.result.steps):
            return ()
        return tuple(question for question in self.result.questions if question.step not in undone)


def judge_pending(pending: Pending, final: bool = True) -> RunResult:
    run = pending.result
    unreviewed = len(run.open_questions)
    findings = [*pending.findings, *judge_steps(run.setup, run.steps), *judge_answers(run.answers)]
    if run.accepted and unreviewed:
        findings.append(VerdictLimit("PARTIAL", f"{plural(unreviewed, 'question')} not reviewed."))
    worst = conclude(findings, run.steps, unreviewed)
    if pending.interrupted:
        worst = VerdictLimit("INCONCLUSIVE", "The run was interrupted or abandoned.")
    return evolve(
        run,
        verdict=worst.verdict,
        status="errored" if pending.interrupted else RUN_STATUS[worst.verdict] if final else "running",
        reason=worst.reason,
        unreviewed=unreviewed,
        finished_at=timestamp(),
        criteria=judged_criteria(run),
        notes=(*run.notes, *(finding.reason for finding in pending.findings if finding != worst)),
    )


def finish(live: LiveRun, pending: Pending) -> RunResult:
    result, secrets = judge_pending(pending), Secrets()
    if result.answers:  # What a reviewer wrote has not been through the mask yet.
        secrets = project_secrets(live.ledger.root)
        result = mask_fields(result, secrets)
    write_result(EvidenceFolder(live.folder, secrets), result)
    seal(live.folder, result, live.record, _final_facts(live, pending.facts or live.facts, result))
    live.sealed = True
    return result


def _final_facts(live: LiveRun, facts: RunFacts, result: RunResult) -> RunFacts:
    tests: dict[str, int] = {}
    for step in result.steps:
        if step.tests is not None:
            tests[step.name] = tests.get(step.name, 0) + step.tests
    if facts.changed_during and result.verdict == "PASS":
        # No content has this fingerprint, so nothing takes the run for a proof, or for the other half of a flake.
        unique = hashlib.sha256(f"{facts.source_fingerprint} {live.id}".encode()).hexdigest()
        facts = evolve(facts, source_fingerprint=unique)
    return evolve(
        facts,
        unreviewed=result.unreviewed,
        tests=tests,
        retried=sum(step.retried for step in result.steps),
        ended=next_tick(live.ledger).number,
    )
