"""Make this folder a project, or refresh the project that it is in. Safe to repeat."""

from pathlib import Path

from wicked_testing.cli.arguments import Options, Parser, text
from wicked_testing.cli.output import Reply, note
from wicked_testing.ledger.config import FOLDER, find_root, read_config, set_up
from wicked_testing.ledger.names import ensure_project
from wicked_testing.ledger.runs import open_ledger


def configure(parser: Parser) -> None:
    parser.add_argument("--project", metavar="NAME", type=text, help="default: the folder's name")
    parser.add_argument("--here", action="store_true", help="start a new project even inside another")


def run(options: Options) -> Reply:
    root = Path.cwd() if options.here else find_root(Path.cwd()) or Path.cwd()
    former = read_config(root)["project"] if find_root(root) == root else None
    config = set_up(root, options.project)
    if former not in (None, config["project"]):
        note(f"The history so far stays with the project {former}. `setup --project` with that name goes back to it.")
    with open_ledger(root) as ledger:
        ensure_project(ledger)
    found = ", ".join(tool for tool, present in config["capabilities"].items() if present) or "none"
    return Reply(
        {"project": config["project"], "capabilities": config["capabilities"], "root": str(root)},
        f"The project {config['project']} is set up in {root / FOLDER}.\nTools found: {found}.\n"
        "Next: declare your tests with `wicked-testing capture --name unit -- COMMAND`, or write a scenario in "
        "scenarios/. Then run `wicked-testing prove`.",
    )
