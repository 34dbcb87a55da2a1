"""Verify other machines' stores and take them in. Safe to repeat. Exits 1 when one is damaged; none of it is taken."""

from pathlib import Path

from wicked_testing.cli.arguments import Options, Parser
from wicked_testing.cli.flags import add_init
from wicked_testing.cli.output import Reply, note
from wicked_testing.cli.project import open_project
from wicked_testing.ledger.merge import find_store, merge_store
from wicked_testing.model.text import join_lines, plural


def configure(parser: Parser) -> None:
    parser.add_argument("folders", nargs="+", metavar="DIR", help="a project's folder, or its store")
    add_init(parser)


def run(options: Options) -> Reply:
    stores, rows, lines = [find_store(Path(folder)) for folder in options.folders], [], []
    with open_project(options.init) as ledger:
        for folder, store in zip(options.folders, stores, strict=True):
            runs, problems, projects = merge_store(ledger, store)
            rows.append({"dir": folder, "merged": not problems, "runs": runs, "problems": problems})
            lines += [f"{folder}: {'damaged, and not merged' if problems else plural(runs, 'new run')}"]
            lines += [f"  {problem}" for problem in problems]
            if others := [name for name in projects if name != ledger.config["project"] and not problems]:
                note(
                    f"{folder} has runs of the project {others[0]}, which this project's gate and report do not count. "
                    "Commit .wicked-testing/config.json, so that every machine has the same name."
                )
    data = {"runs": sum(row["runs"] for row in rows), "stores": rows}
    return Reply(data, join_lines(lines), 0 if all(row["merged"] for row in rows) else 1)
