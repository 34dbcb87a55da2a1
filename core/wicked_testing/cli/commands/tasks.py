"""List, add or update the tasks that skills and people keep in the ledger."""

from wicked_testing.cli.arguments import Options, Parser, text, usage_error
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.table import table
from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.names import ensure_project
from wicked_testing.ledger.records import TASK_STATUSES
from wicked_testing.model.index import Record
from wicked_testing.model.text import inline
from wicked_testing.oracle.answers import ask
from wicked_testing.oracle.catalogue import Filters
from wicked_testing.oracle.filters import Known, resolve


def configure(parser: Parser) -> None:
    parser.add_argument("action", nargs="?", default="list", choices=("list", "add", "update"))
    parser.add_argument("subject", nargs="?", type=text, metavar="TITLE|ID", help="an id's start will do")
    parser.add_argument("--title", type=text)
    parser.add_argument("--body")
    parser.add_argument("--status", help=", ".join(TASK_STATUSES))
    parser.add_argument("--assignee", metavar="SKILL")
    parser.add_argument("--project", metavar="NAME")


def run(options: Options) -> Reply:
    with open_project() as ledger:
        query = "tasks_for_project" if options.status is None else "tasks_by_status"
        filters = resolve(query, Filters(project=options.project, status=options.status), Known(ledger))
        if options.action == "list":
            answer = ask(ledger, query, filters)
            assert answer
            tasks = [{**row, **(ledger.get("tasks", row["id"]) or {})} for row in answer.rows]
            shown = table(tasks, ["id", "status", "title", "assignee_skill", "updated_at"])
            return Reply({"tasks": tasks, "count": len(tasks)}, f"{inline(answer.summary)}\n\n{shown}")
        typed = {
            "title": options.title,
            "body": options.body,
            "assignee_skill": options.assignee,
            "status": filters.status,
        }
        fields = {key: value for key, value in typed.items() if value is not None}
        if options.action == "add":
            task = _add(ledger, filters.project, {"title": options.subject, "status": "open", **fields})
        else:
            task = _update(ledger, options.subject, fields)
    return Reply({"task": task}, f"Task {task['id'][:8]} is {task['status']}: {inline(task['title'])}")


def _add(ledger: Ledger, project: str | None, fields: Record) -> Record:
    if not fields["title"]:
        raise usage_error("A task needs a title.", "tasks")
    return ledger.create("tasks", project_id=ensure_project(ledger, project)["id"], **fields)


def _update(ledger: Ledger, start: str | None, fields: Record) -> Record:
    if not start or not fields:
        raise usage_error("Give a task's id, and --status, --title, --body or --assignee.", "tasks")
    ids = [task["id"] for task in ledger.list("tasks") if task["id"].lower().startswith(start.lower())]
    if len(ids) != 1 and start not in ids:
        message = f"{len(ids)} tasks start with {start}." if ids else f"There is no task {start!r}."
        raise WickedError("ERR_TASK_NOT_FOUND", message, "`wicked-testing tasks list` shows the ids.")
    return ledger.update("tasks", start if start in ids else ids[0], **fields)
