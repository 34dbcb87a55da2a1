"""Save the project's test strategy, from a Markdown file or stdin, or show the current one."""

from pathlib import Path

from wicked_testing.cli.arguments import Options, Parser, text, usage_error
from wicked_testing.cli.inputs import read_text
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.names import ensure_project
from wicked_testing.model.index import Record
from wicked_testing.model.text import inline
from wicked_testing.oracle.catalogue import Filters
from wicked_testing.oracle.filters import Known, resolve


def configure(parser: Parser) -> None:
    parser.add_argument("action", nargs="?", default="show", choices=("save", "show"))
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: stdin")
    parser.add_argument("--name", type=text, help="default: the file's stem. Saving a name again replaces its text.")
    parser.add_argument("--project", metavar="NAME")


def run(options: Options) -> Reply:
    with open_project() as ledger:
        filters = resolve("current_strategy_for_project", Filters(project=options.project), Known(ledger))
        project = filters.project or ledger.config["project"]
        if options.action == "save":
            name = options.name or ("strategy" if options.file == "-" else Path(options.file).stem)
            saved = _save(ledger, project, name, read_text(options.file))
            return Reply({"strategy": saved}, inline(f"Saved the strategy {name} for {project}."))
        current = _newest(ledger, project, options.name)
    which = f"named {options.name}" if options.name else "yet"
    absent = f"{project} has no strategy {which}. Save one with `wicked-testing strategy save --name NAME FILE`."
    return Reply({"strategy": current}, str(current.get("body") or "") if current else absent)


def _newest(ledger: Ledger, project: str, name: str | None) -> Record | None:
    owners = {record["id"] for record in ledger.list("projects", name=project)}
    found = [r for r in ledger.list("strategies") if r["project_id"] in owners and name in (None, r["name"])]
    return max(found, key=lambda record: str(record.get("updated_at")), default=None)


def _save(ledger: Ledger, project: str, name: str, body: str) -> Record:
    if not body.strip():
        raise usage_error("The strategy is empty.", "strategy")
    with ledger.exclusive():
        if known := _newest(ledger, project, name):
            return ledger.update("strategies", known["id"], body=body)
        return ledger.create("strategies", project_id=ensure_project(ledger, project)["id"], name=name, body=body)
