"""Count the records, and compare the index with every one of their files."""

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.table import table
from wicked_testing.ledger.upkeep import statistics
from wicked_testing.model.text import inline


def configure(parser: Parser) -> None:
    pass


def run(options: Options) -> Reply:
    with open_project() as ledger:
        stats = statistics(ledger)
    opening = f"Mode {stats['mode']}, schema {stats['schema_version']}, drift {stats['drift_count']}."
    unreadable = [inline(f"Unreadable: {each['path']} {each['problem']}") for each in stats["unreadable"]]
    lines = [opening, *unreadable, "", table([stats["counts"]])]
    if (team := stats.get("team")) and team["error"]:
        lines += ["", f"{team['error']['message']} {team['error']['hint']}"]
    elif team:
        lines += ["", f"The team's, in {team['store']}:", "", table([team["counts"]])]
    return Reply(stats, "\n".join(lines))
