"""Run scenarios, check them by code, seal the evidence and record the verdicts."""

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.choosing import add_selection_flags, choose, malformed_error
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.results import Presenter
from wicked_testing.ledger.sources import Sources
from wicked_testing.pipeline.run import Job, run_scenario
from wicked_testing.runner.interrupts import Interrupts


def configure(parser: Parser) -> None:
    add_selection_flags(parser)


def run(options: Options) -> Reply:
    with open_project(options.init) as ledger:
        selection = choose(ledger, options)
        sources = Sources(ledger, (scenario.path for scenario in selection.scenarios))
        with Presenter(ledger.registry, options.json) as presenter, Interrupts() as interrupts:
            for scenario in selection.scenarios:
                if not interrupts.count:
                    presenter.add(run_scenario(ledger, Job(scenario, sources, interrupts, presenter.progress)))
        sources.after_runs()
    return presenter.reply(malformed_error(selection), interrupts.count > 0)
