"""`accept --phase`: each reply says exactly what to do next."""

import json
import shlex
from pathlib import Path
from typing import Any

from wicked_testing.cli.arguments import Options, usage_error
from wicked_testing.cli.inputs import read_text
from wicked_testing.cli.output import Reply
from wicked_testing.cli.results import Presenter
from wicked_testing.data import data_folder
from wicked_testing.errors import WickedError
from wicked_testing.evidence.stored import read_result
from wicked_testing.ledger.audit import audit_run
from wicked_testing.ledger.ledger import Ledger, evidence_folder
from wicked_testing.ledger.runs import conclude_dead_runs, find_run
from wicked_testing.model.plan import Plan
from wicked_testing.model.review import Attestation, Review
from wicked_testing.model.scenario import Scenario
from wicked_testing.model.text import join_lines
from wicked_testing.pipeline.acceptance import background_run
from wicked_testing.pipeline.acceptance.phases import Stage, execute_and_park, get_stage, parked_run
from wicked_testing.pipeline.acceptance.prompts import writer_job
from wicked_testing.pipeline.acceptance.reviewing import finish_reviewed, review_and_finish
from wicked_testing.pipeline.acceptance.role_processes import Reviewer
from wicked_testing.pipeline.known_secrets import project_secrets, with_scenario
from wicked_testing.pipeline.run import begin
from wicked_testing.pipeline.session import Job
from wicked_testing.plugins.operators import Operators
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.scenario.planning import with_plan

_ACCEPT = "wicked-testing accept --json"


def write_phase(ledger: Ledger, scenario: Scenario, fails_on: str | None) -> Reply:
    # Under .wicked-testing/, since a new file in the project would make every proof stale.
    plan_file = ledger.local("drafts") / f"plan-{scenario.sha256[:12]}.json"
    path = shlex.quote(str(ledger.root / scenario.path)) + (f" --fails-on {fails_on}" if fails_on else "")
    step = {
        "action": "write-plan",
        "instructions": "Have the acceptance-test-writer skill, in a fresh context, turn `job` into a plan. Save its "
        "reply as `save_as` and run `command`. With no writer, leave out --plan: the scenario is then the plan.",
        "job": writer_job(scenario, with_scenario(project_secrets(ledger.root), scenario)),
        "schema": str(data_folder("schemas") / "plan.json"),
        "save_as": str(plan_file),
        "command": f"{_ACCEPT} {path} --phase execute --plan {shlex.quote(str(plan_file))}",
    }
    return Reply({"verdict": None, "runs": [], "next": step}, _text(step))


def start_execution(ledger: Ledger, job: Job) -> Stage:
    scenario = with_plan(job.scenario, job.plan or Plan(), Operators(ledger.registry).problem)
    needs_agent = any(step.type == "skill" for step in scenario.sections) or not all(s.blocks for s in scenario.steps)
    if scenario.manual or not needs_agent:
        with job.session, begin(job) as live:
            return execute_and_park(job, live)
    return _stage(ledger, *background_run.start(ledger, job))


def continue_execution(ledger: Ledger, options: Options) -> Stage:
    run_id = find_run(ledger, options.run)["id"]
    if options.record:
        output = read_text(options.output_file) if options.output_file else options.output or ""
        if absent := [name for name in options.attach if not Path(name).is_file()]:
            raise usage_error(f"There is no file {absent[0]} to attach.", "accept")
        attachments = tuple(str(Path(name).resolve()) for name in options.attach)
        background_run.record(
            ledger, run_id, Attestation(options.record, output, attachments, tuple(options.exec)), options.step
        )
    return _stage(ledger, run_id, background_run.next_task(ledger, run_id))


def review_phase(ledger: Ledger, run_name: str, review_file: str | None, reviewer: Reviewer | None) -> Stage:
    run_id = find_run(ledger, run_name)["id"]
    stage = _stage(ledger, run_id, background_run.next_task(ledger, run_id))
    if not review_file and not (reviewer and stage.packet):
        return stage
    reply = read_text(review_file) if review_file else ""
    with parked_run(ledger, run_id) as (live, parked), Interrupts() as interrupts:
        if review_file:
            result = finish_reviewed(live, parked.pending, Review("in-CLI reviewer", "advisory", reply), parked.packet)
        else:
            result = review_and_finish(live, parked.pending, reviewer, interrupts)
    return Stage(run_id, result=result)


def _stage(ledger: Ledger, run_id: str, task: dict[str, Any] | None) -> Stage:
    if task:
        return Stage(run_id, task=task)
    conclude_dead_runs(ledger)
    run = find_run(ledger, run_id)
    if run["status"] == "running":
        with parked_run(ledger, run_id) as (_, parked):
            return get_stage(parked)
    result = read_result(evidence_folder(ledger, run_id))
    if not result or not audit_run(ledger, run)["intact"]:
        message = f"The run {run_id} is {run['status']} and has no intact result."
        hint = "Start again. If your sandbox ends background processes, use --host, or a plan with commands."
        raise WickedError("ERR_RUN_NOT_WAITING", message, hint)
    return Stage(run_id, result=result)


def build_reply(ledger: Ledger, stage: Stage, as_json: bool) -> Reply:
    step = _next(ledger, stage)
    if not stage.result:
        waiting = {"run_id": stage.run_id, "scenario": step["task"]["scenario"], "verdict": None, "status": "running"}
        return Reply({"verdict": None, "run_id": stage.run_id, "runs": [waiting], "next": step}, _text(step), 2)
    with Presenter(ledger.registry, as_json) as presenter:
        presenter.add(stage.result)
    reply = presenter.reply(run_id=stage.run_id, next=step)
    return reply._replace(text=_text(step)) if stage.packet else reply


def _next(ledger: Ledger, stage: Stage) -> dict[str, Any]:
    if stage.task:
        return {
            "action": "do-step",
            "instructions": "Carry out `task`, then run `command` with exactly what you saw. Use --record failed "
            "if it went wrong, or manual if it needs a person. --attach FILE adds a file. --exec CMD has code run and "
            "capture a command in the scenario's shell, which is better evidence than your account.",
            "task": stage.task,
            "command": f"{_ACCEPT} --phase execute --run {stage.run_id} --step {stage.task['step']} --record done "
            "--output 'WHAT YOU SAW'",
        }
    if stage.packet:
        review_file = ledger.local("drafts") / f"review-{stage.run_id[:8]}.json"
        return {
            "action": "review",
            "instructions": "There is no verdict yet. Give the acceptance-test-reviewer skill, in a fresh context, "
            "the path `packet` and nothing else. Save its reply unchanged as `save_as` and run `command`. "
            "Better: leave out --review and add --host NAME, for a reviewer in a process of its own.",
            "packet": stage.packet.path,
            "schema": str(data_folder("schemas") / "review.json"),
            "save_as": str(review_file),
            "command": f"{_ACCEPT} --phase review --run {stage.run_id} --review {shlex.quote(str(review_file))}",
        }
    return {"action": "report", "instructions": "Report the verdict as it is, with the run's id and isolation."}


def _text(step: dict[str, Any]) -> str:
    shown = {key: json.dumps(value, indent=2) if isinstance(value, dict) else value for key, value in step.items()}
    return join_lines(f"{key}: {value}" for key, value in shown.items())
