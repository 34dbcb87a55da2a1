"""Run scenarios with a writer, an executor and an isolated reviewer. PASS only when no question is left."""

from pathlib import Path

from attrs import evolve

from wicked_testing.cli import phases
from wicked_testing.cli.arguments import Options, Parser, seconds, text, usage_error
from wicked_testing.cli.choosing import choose, malformed_error
from wicked_testing.cli.flags import add_selection_flags
from wicked_testing.cli.inputs import read_text
from wicked_testing.cli.output import Reply, note
from wicked_testing.cli.person import Person
from wicked_testing.cli.project import open_project
from wicked_testing.cli.results import Presenter
from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.plan import Plan
from wicked_testing.model.scenario import Scenario
from wicked_testing.pipeline.acceptance.headless import REVIEW_TIMEOUT, accept, configured_reviewer, require_usable
from wicked_testing.pipeline.acceptance.role_processes import CommandReviewer, HostProcess, Reviewer
from wicked_testing.pipeline.batch import run_all
from wicked_testing.pipeline.session import Job, Session
from wicked_testing.plugins.operators import Operators
from wicked_testing.scenario.planning import read_plan
from wicked_testing.scenario.selection import Selection

# Each flag, and the flag and values that it goes with.
_GOES_WITH = {
    "run": ("phase", ("execute", "review")),
    "review": ("phase", ("review",)),
    "record": ("phase", ("execute",)),
    "plan": ("phase", (None, "execute")),
    **dict.fromkeys(("output", "output_file", "attach", "exec", "step"), ("record", ("done", "failed", "manual"))),
}


def configure(parser: Parser) -> None:
    add_selection_flags(parser)
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--host", type=text, help="start each role as a process of this AI CLI")
    who.add_argument(
        "--reviewer-cmd", type=text, metavar="CMD", help="any program: the prompt on stdin, a reply on stdout"
    )
    who.add_argument("--interactive", action="store_true", help="review it yourself, at a prompt")
    who.add_argument("--review", metavar="FILE", help="with --phase review: the reviewer's reply; - is stdin")
    parser.add_argument("--plan", metavar="FILE", help="use this plan and no writer")
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS", help=f"for each role; default: {REVIEW_TIMEOUT}")
    by_phase = parser.add_argument_group("by phase")
    by_phase.add_argument("--phase", choices=("write", "execute", "review"))
    by_phase.add_argument("--run", metavar="ID", help="the run to go on with")
    by_phase.add_argument("--record", choices=("done", "failed", "manual"), help="how the waiting step went")
    by_phase.add_argument("--step", type=int, metavar="N", help="refuse unless this is the waiting step")
    by_phase.add_argument("--output", metavar="TEXT", help="what you saw")
    by_phase.add_argument("--output-file", metavar="FILE", help="the same, from a file")
    by_phase.add_argument("--attach", action="append", default=[], metavar="FILE", help="such as a screenshot")
    by_phase.add_argument("--exec", action="append", default=[], metavar="CMD", help="run and capture it in the step")


def run(options: Options) -> Reply:
    for flag, (other, values) in _GOES_WITH.items():
        if getattr(options, flag) and getattr(options, other) not in values:
            raise usage_error(f"--{flag.replace('_', '-')} goes with --{other} {values[-1]}.", "accept")
    if not options.run and (options.phase == "review" or options.record):
        raise usage_error("--run ID is needed.", "accept")
    with open_project(options.init) as ledger:
        return _by_phase(ledger, options) if options.phase else _headless(ledger, options)


def _headless(ledger: Ledger, options: Options) -> Reply:
    selection = choose(ledger, options)
    plan = _plan(ledger, options, _only(selection)) if options.plan else None
    with Presenter(ledger.registry, options.json or options.interactive) as presenter:
        session = Session(ledger, selection.scenarios, presenter.progress, options.fails_on)
        reviewer = require_usable(_reviewer(ledger, options))
        with session:
            presenter.runs, _ = run_all(
                session, selection.scenarios, runner=lambda job: accept(evolve(job, plan=plan), reviewer)
            )
    return presenter.reply(malformed_error(selection), session.interrupted)


def _by_phase(ledger: Ledger, options: Options) -> Reply:
    if options.phase == "write":
        commit = Session(ledger, fails_on=options.fails_on).old_commit
        return phases.write_phase(ledger, _only(choose(ledger, options)), commit)
    reviewer = None if options.review else _reviewer(ledger, options)
    if isinstance(reviewer, HostProcess):
        try:
            reviewer.require_usable(("reviewer",))
        except WickedError as error:
            if options.host or options.phase == "review":
                raise
            # The phases are the way to go on when the config's host is not on this machine.
            note(f"{error.message} The review is left to you.")
            reviewer = None
    if options.phase == "review":
        stage = phases.review_phase(ledger, options.run, options.review, reviewer)
    elif options.run:
        stage = phases.continue_execution(ledger, options)
    else:
        scenario = _only(choose(ledger, options))
        plan = _plan(ledger, options, scenario) if options.plan else Plan()
        session = Session(ledger, [scenario], fails_on=options.fails_on)
        stage = phases.start_execution(ledger, Job(session, scenario, plan))
    if stage.packet and reviewer:
        stage = phases.review_phase(ledger, stage.run_id, None, reviewer)
    return phases.build_reply(ledger, stage, options.json)


def _only(selection: Selection) -> Scenario:
    if error := malformed_error(selection):
        raise error
    if len(selection.scenarios) > 1:
        raise usage_error("--phase and --plan take one scenario at a time.", "accept")
    return selection.scenarios[0]


def _plan(ledger: Ledger, options: Options, scenario: Scenario) -> Plan:
    return read_plan(read_text(options.plan), scenario, Operators(ledger.registry).problem)


def _reviewer(ledger: Ledger, options: Options) -> Reviewer | None:
    timeout = options.timeout or ledger.config.get("review_timeout", REVIEW_TIMEOUT)
    if options.interactive:
        return Person()
    if options.reviewer_cmd:
        return CommandReviewer(options.reviewer_cmd, Path.cwd(), timeout)
    return HostProcess(ledger.registry, options.host, timeout) if options.host else configured_reviewer(ledger, timeout)
