"""Make this folder a project, or refresh the project that it is in. Safe to repeat."""

from argparse import BooleanOptionalAction
from pathlib import Path

from wicked_testing.cli.arguments import Options, Parser, text
from wicked_testing.cli.gate_text import describe_suite
from wicked_testing.cli.output import Reply, note
from wicked_testing.ledger.config import FOLDER, find_root, read_config, set_up
from wicked_testing.ledger.git_rules import UNTRACK_HISTORY, choose_history, commits_history
from wicked_testing.ledger.names import ensure_project
from wicked_testing.ledger.opening import open_ledger
from wicked_testing.model.suite import Suite
from wicked_testing.model.text import inline, join_lines
from wicked_testing.pipeline.find_suites import find_suites
from wicked_testing.source import git


def configure(parser: Parser) -> None:
    parser.add_argument("--project", metavar="NAME", type=text, help="default: the folder's name")
    parser.add_argument("--here", action="store_true", help="start a new project even inside another")
    parser.add_argument(
        "--commit-history", action=BooleanOptionalAction, help="have git take the runs and evidence too, or stop that"
    )


def run(options: Options) -> Reply:
    root = Path.cwd() if options.here else find_root(Path.cwd()) or Path.cwd()
    former = read_config(root)["project"] if find_root(root) == root else None
    config = set_up(root, options.project)
    if former not in (None, config["project"]):
        note(f"The history so far stays with the project {former}. `setup --project` with that name goes back to it.")
    with open_ledger(root) as ledger:
        ensure_project(ledger)
        if options.commit_history is not None:
            choose_history(ledger.folder, options.commit_history)
        committed = commits_history(ledger.folder)
    if options.commit_history is False and git.answer(root, "ls-files", "--", f"{FOLDER}/runs"):
        note(f"git still tracks the earlier history. To stop that: {UNTRACK_HISTORY}")
    suggested = [] if config.get("suites") else find_suites(root)
    found = ", ".join(tool for tool, present in config["capabilities"].items() if present) or "none"
    return Reply(
        {
            "project": config["project"],
            "capabilities": config["capabilities"],
            "root": str(root),
            "commit_history": committed,
            "suggested": [{"name": each.name, "run": each.run, "dir": each.dir} for each in suggested],
        },
        f"The project {inline(config['project'])} is set up in {root / FOLDER}.\nTools found: {found}.\n"
        f"Commit {FOLDER}/. git takes the settings, and {'also' if committed else 'ignores'} the history.\n"
        + _next_step(suggested, bool(config.get("suites"))),
    )


def _next_step(suggested: list[Suite], has_suites: bool) -> str:
    if suggested:
        heading = "Next: `wicked-testing prove`. With nothing else to prove, it declares and runs these:"
        return join_lines([heading, *(f"  {describe_suite(each)}" for each in suggested)])
    declare = (
        "declare your tests with `wicked-testing capture --name unit -- COMMAND`, or write a scenario in scenarios/"
    )
    return "Next: `wicked-testing prove`." if has_suites else f"Next: {declare}. Then run `wicked-testing prove`."
