"""Run any command as a one-step scenario: `capture --name tests -- pytest`. One quoted argument is a shell script."""

import os

from wicked_testing.cli.arguments import Options, Parser, seconds, text, usage_error
from wicked_testing.cli.flags import add_fails_on, add_init
from wicked_testing.cli.output import Reply, note
from wicked_testing.cli.project import open_project
from wicked_testing.cli.results import Presenter
from wicked_testing.ledger.config import CONFIG
from wicked_testing.model.scenario import DOUBT_KINDS
from wicked_testing.model.suite import DEFAULT_TIMEOUT, Suite
from wicked_testing.pipeline.batch import run_all
from wicked_testing.pipeline.session import Job, Session
from wicked_testing.pipeline.suites import declare, keep_settings
from wicked_testing.plugins.operators import Operators
from wicked_testing.scenario.capture import as_scenario, join_command

_HOLDS_A_SECRET = (
    f"The command holds a secret, so it is not written to {CONFIG}, and other clones will not know this suite. "
    "Keep the secret in a variable, and put the command in single quotes: -- 'tool --token \"$API_TOKEN\"'."
)


def configure(parser: Parser) -> None:
    parser.add_argument("--name", type=text, help="declare it as a suite, which `prove` and `gate` cover")
    parser.add_argument("--assert", dest="asserts", action="append", default=[], metavar="A", help="as an Assert line")
    parser.add_argument("--allow", action="append", default=[], choices=DOUBT_KINDS, help="lift a kind of doubt")
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS", help=f"default: {DEFAULT_TIMEOUT}")
    parser.add_argument("command", nargs="+", metavar="-- CMD")
    add_init(parser)
    add_fails_on(parser)


def run(options: Options) -> Reply:
    if not "".join(options.command).strip():
        raise usage_error("The command is empty.", "capture")
    with open_project(options.init) as ledger, Presenter(ledger.registry, options.json) as presenter:
        script, folder = join_command(options.command), os.path.relpath(".", ledger.root)
        typed = Suite(options.name or "", script, folder, asserts=tuple(options.asserts), allow=tuple(options.allow))
        try:
            scenario = as_scenario(keep_settings(ledger, typed, options.timeout), Operators(ledger.registry).problem)
        except ValueError as error:
            raise usage_error(f"--assert cannot be read: {error}.", "capture") from None
        with Session(ledger, [scenario], presenter.progress, options.fails_on) as session:
            if options.name and not declare(Job(session, scenario)):
                note(_HOLDS_A_SECRET)
            presenter.runs, _ = run_all(session, [scenario])
    return presenter.reply(interrupted=session.interrupted)
