"""From an executed run to its verdict, by way of a review."""

from functools import partial

from attrs import evolve

from wicked_testing.evidence.verify import changed_files
from wicked_testing.ledger.runs import LiveRun
from wicked_testing.model.result import RunResult
from wicked_testing.model.review import Review
from wicked_testing.pipeline.acceptance.packet import Packet, make_packet, quote_problem
from wicked_testing.pipeline.acceptance.role_processes import Reviewer
from wicked_testing.pipeline.pending import Pending, finish
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.verdict.review import counted_answers, reviewed_step
from wicked_testing.verdict.rules import VerdictLimit


def review_and_finish(live: LiveRun, pending: Pending, reviewer: Reviewer | None, interrupts: Interrupts) -> RunResult:
    if not reviewer or not pending.askable:
        return finish_reviewed(live, pending, None, None)
    packet = make_packet(live.folder, pending)
    try:
        review = reviewer.review(packet, interrupts)
        return finish_reviewed(live, evolve(pending, interrupted=interrupts.count > 0), review, packet)
    finally:
        packet.remove()


def finish_reviewed(live: LiveRun, pending: Pending, review: Review | None, packet: Packet | None) -> RunResult:
    live.folder.mkdir(parents=True, exist_ok=True)
    changes = [*changed_files(live.folder, pending.hashes), *(packet.changes() if packet else ())]
    if changes:
        altered = f"The evidence was altered after it was captured: {changes[0]}."
        pending = evolve(pending, findings=(*pending.findings, VerdictLimit("INCONCLUSIVE", altered)))
        review = review and evolve(review, problem=altered)
    if review:
        run = pending.result
        answers = counted_answers(pending.askable, review, partial(quote_problem, live.folder, pending, packet))
        steps = tuple(reviewed_step(step, run.questions, answers) for step in run.steps)
        run = evolve(run, steps=steps, answers=answers, reviewer=review.reviewer, isolation=review.isolation)
        pending = evolve(pending, result=run)
    return finish(live, pending)
