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
from wicked_testing.pipeline.acceptance.prompts import build_prompt, writer_job
from wicked_testing.pipeline.acceptance.reviewing import review_and_finish
from wicked_testing.pipeline.acceptance.role_processes import CommandReviewer, HostProcess, Reviewer
from wicked_testing.pipeline.agent_steps import StepAgent
from wicked_testing.pipeline.run import begin, execute
from wicked_testing.pipeline.session import Job
from wicked_testing.plugins.operators import Operators
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.scenario.planning import read_plan

REVIEW_TIMEOUT = 300


def configured_reviewer(ledger: Ledger, timeout: float | None = None) -> Reviewer | None:
    config = ledger.config
    timeout = timeout or config.get("review_timeout", REVIEW_TIMEOUT)
    if config.get("host"):
        return HostProcess(ledger.registry, config["host"], timeout)
    return CommandReviewer(config["reviewer_cmd"], ledger.root, timeout) if config.get("reviewer_cmd") else None


def require_usable(reviewer: Reviewer | None) -> Reviewer | None:
    if isinstance(reviewer, HostProcess):
        reviewer.require_usable(("reviewer", "writer", "executor"))
    return reviewer


def accept(job: Job, reviewer: Reviewer | None) -> RunResult:
    """An AI CLI plays all three roles. Any other reviewer only reviews."""
    session, host = job.session, reviewer if isinstance(reviewer, HostProcess) else None
    if host:
        job = evolve(job, agent=_executor(host, session.ledger.root, session.interrupts))
    if job.plan is None:
        job = _with_written_plan(job, host) if host else evolve(job, plan=Plan())
    with begin(job) as live:
        return review_and_finish(live, execute(job, live), reviewer, session.interrupts)


def _with_written_plan(job: Job, host: HostProcess) -> Job:
    session, ledger = job.session, job.session.ledger
    session.progress.waiting(f"{host.name} is writing the plan")
    prompt = build_prompt("writer", writer_job(job.scenario, job.secrets))
    written = host.ask("writer", prompt, ledger.root, session.interrupts)
    problem = written.problem
    try:
        if not problem:
            return evolve(job, plan=read_plan(written.reply, job.scenario, Operators(ledger.registry).problem))
    except WickedError as error:
        problem = error.message
    return evolve(job, plan=Plan(), notes=(f"The scenario alone was the plan. {problem}",))


def _executor(host: HostProcess, root: Path, interrupts: Interrupts) -> StepAgent:
    def attend(task: dict[str, Any], idle: Callable[[float], None]) -> Attestation | str:
        # In a thread, so that the scenario's servers are still read from.
        with ThreadPoolExecutor(1) as pool:
            asked = pool.submit(host.ask, "executor", build_prompt("executor", task), root, interrupts)
            while not asked.done():
                idle(0.05)
        try:
            return asked.result().problem or read_reply(asked.result().reply, Attestation)
        except ValueError as error:
            return f"The executor's reply cannot be read: {error}."

    return attend
