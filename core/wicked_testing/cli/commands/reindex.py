"""Rebuild the index from the JSON records."""

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.table import table
from wicked_testing.ledger.upkeep import rebuild


def configure(parser: Parser) -> None:
    pass


def run(options: Options) -> Reply:
    with open_project() as ledger:
        stats = rebuild(ledger)
    return Reply(stats, f"The index is rebuilt.\n\n{table([stats['counts']])}")
