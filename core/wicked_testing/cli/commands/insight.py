"""Ask about the history in plain words, as in "is my suite healthy?", or name a query."""

from datetime import datetime

from wicked_testing.cli.arguments import Options, Parser, usage_error
from wicked_testing.cli.output import Reply
from wicked_testing.cli.project import open_project
from wicked_testing.cli.table import table
from wicked_testing.model.text import inline
from wicked_testing.oracle.answers import Answer, BadFilterError, ask, require_query
from wicked_testing.oracle.catalogue import ALL_QUERIES, Filters
from wicked_testing.oracle.dates import parse_time
from wicked_testing.oracle.filters import invalid

_LEGEND = "History, oldest first: P passed, F failed, I inconclusive, A partial, E errored."
_SHOWN = {
    "suite_health": ["scenario_name", "project_name", "state", "history", "pass_rate", "last_run_at"],
    "failure_reason": ["run_id", "test_name", "message", "step_name", "line", "expected", "found"],
}


def configure(parser: Parser) -> None:
    parser.add_argument("question", nargs="*", metavar="QUESTION")
    parser.add_argument("--query", metavar="NAME", help=", ".join(ALL_QUERIES))
    for name in ("project", "scenario", "status"):
        parser.add_argument(f"--{name}")
    parser.add_argument("--test", metavar="NAME", help="a test's whole name, or a part of only one")
    parser.add_argument("--since", metavar="TIME", help="such as 2026-04-01, 7d or yesterday")
    parser.add_argument("--until", metavar="TIME")
    parser.add_argument("--limit", metavar="N")


def run(options: Options) -> Reply:
    if options.question and options.query:
        raise usage_error("Give a question or --query, not both.", "insight")
    question = " ".join(options.question) if options.query is None else require_query(options.query)
    with open_project() as ledger:
        try:
            answer = ask(ledger, question, _filters(options), team=True)
        except BadFilterError as error:
            return Reply({"query": error.query, "params": error.params}, "", error=error)
    if not answer:
        supported = [
            {"query": name, "meaning": query.meaning, "example": query.example} for name, query in ALL_QUERIES.items()
        ]
        text = f"That is not understood. Ask in other words, or choose one with --query:\n\n{table(supported)}"
        return Reply({"query": None, "supported": supported}, text, 2)
    return Reply({**answer._asdict(), "count": len(answer.rows)}, lambda: _text(answer))


def _filters(options: Options) -> Filters:
    now = datetime.now().astimezone()
    since, until = (None if typed is None else parse_time(typed, now) for typed in (options.since, options.until))
    try:
        limit = None if options.limit is None else int(options.limit)
    except ValueError:
        raise invalid(f"{options.limit!r} cannot be a limit.", "Give a whole number from 1 up.") from None
    return Filters(options.project, options.scenario, options.status, since, until, limit, options.test)


def _text(answer: Answer) -> str:
    rows = answer.rows
    if answer.query == "current_strategy_for_project":
        body = "\n\n".join(row["body"] or "" for row in rows)
    else:
        columns = _SHOWN.get(answer.query) or list(rows[0] if rows else ())
        several = len({row.get("project_name") for row in rows}) > 1
        filled = [name for name in columns if any(row[name] is not None for row in rows)]
        body = table(rows, [name for name in filled if several or name != "project_name"])
    used = ", ".join([answer.query, *(f"{name}={value}" for name, value in answer.params.items())])
    legend = _LEGEND if answer.query == "suite_health" and rows else ""
    return "\n\n".join(filter(None, [inline(answer.summary), body, legend, inline(f"Query: {used}")]))
