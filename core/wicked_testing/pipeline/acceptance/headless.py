"""The three roles in one call."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from attrs import evolve

from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.plan import Plan
from wicked_testing.model.replies import read_reply
from wicked_testing.model.result import RunResult
from wicked_testing.model.review import Attestation
from wicked_testing.pipeline.acceptance.players import Host, Reviewer
from wicked_testing.pipeline.acceptance.prompts import prompt_for, writer_job
from wicked_testing.pipeline.acceptance.reviewing import review_and_finish
from wicked_testing.pipeline.attending import Attendant
from wicked_testing.pipeline.run import Job, begin, execute, secrets_of
from wicked_testing.plugins.operators import Operators
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.scenario.planning import read_plan


def accept(ledger: Ledger, job: Job, host: Host | None, reviewer: Reviewer | None) -> RunResult:
    if host:
        job = evolve(job, attendant=_executor(host, ledger.root, job.interrupts))
    if job.plan is None:
        job = _with_written_plan(ledger, job, host) if host else evolve(job, plan=Plan())
    with begin(ledger, job) as live:
        return review_and_finish(live, execute(ledger, job, live), reviewer, job.interrupts)


def _with_written_plan(ledger: Ledger, job: Job, host: Host) -> Job:
    job.progress.waiting(f"{host.name} is writing the plan")
    prompt = prompt_for("writer", writer_job(job.scenario, secrets_of(job.scenario)))
    written = host.ask("writer", prompt, ledger.root, job.interrupts)
    problem = written.problem
    try:
        if not problem:
            return evolve(job, plan=read_plan(written.reply, job.scenario, Operators(ledger.registry).problem))
    except WickedError as error:
        problem = error.message
    return evolve(job, plan=Plan(), notes=(f"The scenario alone was the plan. {problem}",))


def _executor(host: Host, root: Path, interrupts: Interrupts) -> Attendant:
    def attend(task: dict[str, Any], idle: Callable[[float], None]) -> Attestation | str:
        # In a thread, so that the scenario's servers are still read from.
        with ThreadPoolExecutor(1) as pool:
            asked = pool.submit(host.ask, "executor", prompt_for("executor", task), root, interrupts)
            while not asked.done():
                idle(0.05)
        try:
            return asked.result().problem or read_reply(asked.result().reply, Attestation)
        except ValueError as error:
            return f"The executor's reply cannot be read: {error}."

    return attend
