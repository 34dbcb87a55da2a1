"""Run scenarios, check them by code, seal the evidence and record the verdicts."""

from wicked_testing.cli.arguments import Options, Parser, count
from wicked_testing.cli.choosing import add_selection_flags, choose, malformed_error, old_commit
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.repeats import with_rates
from wicked_testing.cli.results import Presenter
from wicked_testing.ledger.sources import Sources
from wicked_testing.pipeline.run import Job, run_scenario
from wicked_testing.runner.interrupts import Interrupts


def configure(parser: Parser) -> None:
    add_selection_flags(parser)
    parser.add_argument("--repeat", type=count, metavar="N", help="run each N times and give its failure rate")


def run(options: Options) -> Reply:
    with open_project(options.init) as ledger:
        selection = choose(ledger, options)
        commit = old_commit(ledger, options)
        sources = Sources(ledger, (scenario.path for scenario in selection.scenarios))
        with Presenter(ledger.registry, options.json) as presenter, Interrupts() as interrupts:
            for scenario in selection.scenarios * (options.repeat or 1):
                if not interrupts.count:
                    presenter.add(
                        run_scenario(ledger, Job(scenario, sources, interrupts, presenter.progress, fails_on=commit))
                    )
        sources.after_runs()
    reply = presenter.reply(malformed_error(selection), interrupts.count > 0)
    return with_rates(reply, presenter.runs) if options.repeat else reply
