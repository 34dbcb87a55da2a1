"""Acceptance one call at a time, for an agent that plays the roles inside its own CLI."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from attrs import asdict, frozen

from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.runs import LiveRun, resume
from wicked_testing.model.convert import structure
from wicked_testing.model.result import RunResult
from wicked_testing.pipeline.acceptance.packet import Packet, make_packet
from wicked_testing.pipeline.acceptance.reviewing import finish_reviewed
from wicked_testing.pipeline.pending import Pending, judge_pending
from wicked_testing.pipeline.run import execute
from wicked_testing.pipeline.session import Job

PATIENCE_SECONDS = 900
_REVIEW_PATIENCE = 4  # A run that waits for review holds no process, so it can wait this many times as long.


@frozen
class Parked:
    pending: Pending
    packet: Packet


@frozen
class Stage:
    """Where a run stands when a call returns: at a step for the agent, waiting for review, or finished."""

    run_id: str
    task: dict[str, Any] | None = None
    packet: Packet | None = None
    result: RunResult | None = None


def get_phase_timeout(ledger: Ledger) -> float:
    return float(ledger.config.get("phase_timeout", PATIENCE_SECONDS))


def execute_and_park(job: Job, live: LiveRun) -> Stage:
    pending = execute(job, live)
    if not pending.askable:
        return Stage(live.id, result=finish_reviewed(live, pending, None, None))
    parked = Parked(pending, make_packet(live.folder, pending))
    live.park(asdict(parked), _REVIEW_PATIENCE * get_phase_timeout(live.ledger), parked.packet.path)
    return get_stage(parked)


def get_stage(parked: Parked) -> Stage:
    waiting = judge_pending(parked.pending, final=False)
    return Stage(waiting.run_id, packet=parked.packet, result=waiting)


@contextmanager
def parked_run(ledger: Ledger, run_id: str) -> Iterator[tuple[LiveRun, Parked]]:
    """It stays parked unless its folder is sealed inside."""
    with resume(ledger, run_id) as live:
        try:
            parked = structure(live.parked_state, Parked)
        except ValueError as error:
            raise WickedError(
                "ERR_RUN_NOT_WAITING", f"The state of {run_id} is damaged: {error}.", "Start again."
            ) from None
        yield live, parked
