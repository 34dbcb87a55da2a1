"""Run any command as a one-step scenario: `capture --name tests -- pytest`. One quoted argument is a shell script."""

import os

from attrs import evolve

from wicked_testing.cli.arguments import Options, Parser, seconds, text, usage_error
from wicked_testing.cli.choosing import add_fails_on, add_init, old_commit
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.results import Presenter
from wicked_testing.ledger.sources import Sources
from wicked_testing.model.scenario import DOUBT_KINDS
from wicked_testing.pipeline.run import Job, run_scenario
from wicked_testing.plugins.operators import Operators
from wicked_testing.runner.interrupts import Interrupts
from wicked_testing.scenario.capture import captured

_TIMEOUT = 3600


def configure(parser: Parser) -> None:
    parser.add_argument("--name", type=text, help="with a name, `gate` covers it")
    parser.add_argument("--assert", dest="asserts", action="append", default=[], metavar="A", help="as an Assert line")
    parser.add_argument("--allow", action="append", default=[], choices=DOUBT_KINDS, help="lift a kind of doubt")
    parser.add_argument("--timeout", type=seconds, default=_TIMEOUT, metavar="SECONDS", help=f"default: {_TIMEOUT}")
    parser.add_argument("command", nargs="+", metavar="-- CMD")
    add_init(parser)
    add_fails_on(parser)


def run(options: Options) -> Reply:
    if not "".join(options.command).strip():
        raise usage_error("The command is empty.", "capture")
    with open_project(options.init) as ledger:
        folder, validate = os.path.relpath(".", ledger.root), Operators(ledger.registry).problem
        try:
            scenario = captured(options.name, options.command, options.asserts, options.allow, folder, validate)
        except ValueError as error:
            raise usage_error(f"--assert cannot be read: {error}.", "capture") from None
        scenario = evolve(scenario, timeout=options.timeout, capture=(folder, *_again(options)) if options.name else ())
        sources, commit = Sources(ledger), old_commit(ledger, options)
        with Presenter(ledger.registry, options.json) as presenter, Interrupts() as interrupts:
            presenter.add(run_scenario(ledger, Job(scenario, sources, interrupts, presenter.progress, fails_on=commit)))
        sources.after_runs()
    return presenter.reply(interrupted=interrupts.count > 0)


def _again(options: Options) -> list[str]:
    flags = [f"--name={options.name}", *(f"--assert={each}" for each in options.asserts)]
    flags += [
        *(f"--allow={kind}" for kind in options.allow),
        *[f"--timeout={options.timeout:g}"] * (options.timeout != _TIMEOUT),
    ]
    return ["capture", *flags, "--", *options.command]
