"""Answers a question, or a query by name."""

from datetime import datetime
from typing import Any, NamedTuple

from wicked_testing.errors import WickedError
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.index import Record
from wicked_testing.oracle.catalogue import ALL_QUERIES, TEST_QUERIES, Filters
from wicked_testing.oracle.filters import Known, invalid, resolve
from wicked_testing.oracle.trends import Trends
from wicked_testing.oracle.wording import sentence, when

MOST_ROWS = 1000
_DEFAULT_LIMITS = {"recent_runs": 10, "slowest_scenarios": 10, "slowest_tests": 10, "test_history": 20}
_NO_FILTERS = Filters()


class Answer(NamedTuple):
    """The answer to a question: the query that it meant, its rows, and a sentence about them."""

    query: str
    params: dict[str, Any]
    rows: list[Record]
    summary: str
    truncated: bool


class BadFilterError(WickedError):
    """The question was understood, but one of its values is wrong."""

    query: str
    params: dict[str, Any]


def ask(ledger: Ledger, question: str, filters: Filters = _NO_FILTERS, *, team: bool = False) -> Answer | None:
    """`question` is in words, or a query's name. None when it is not understood.

    With `team` and a shared index, the answer covers every machine's records, whose evidence may not be here.
    """
    known = Known(ledger, team)
    if question in ALL_QUERIES:
        return _answer(ledger, question, filters, known)
    from wicked_testing.oracle.router import route

    routed = route(question, known, datetime.now().astimezone(), filters)
    if not routed:
        return None
    answer = _answer(ledger, routed.query, routed.filters, known)
    if answer.query in TEST_QUERIES or not routed.says_tests or any(row.get("test_name") for row in answer.rows):
        return answer
    why = "" if known.test_names else ": no run has named its tests"
    return answer._replace(summary=f"{answer.summary} This is about scenarios, not single tests{why}.")


def require_query(name: str) -> str:
    if (query := name.strip().lower().replace("-", "_")) not in ALL_QUERIES:
        raise invalid(f"There is no query {name!r}.", f"Use one of: {', '.join(ALL_QUERIES)}.")
    return query


def _answer(ledger: Ledger, query: str, filters: Filters, known: Known) -> Answer:
    try:
        filters = resolve(query, filters, known)
    except WickedError as cause:
        error = BadFilterError(cause.code, cause.message, cause.hint)
        error.query, error.params = query, _params(query, filters)
        raise error from None
    limit = filters.limit or _DEFAULT_LIMITS.get(query, MOST_ROWS)
    if query in TEST_QUERIES:
        from wicked_testing.oracle.single_tests import SingleTests
        from wicked_testing.oracle.test_wording import describe_tests

        tests = SingleTests(ledger, filters, known)
        rows = getattr(tests, query)()
        summary = describe_tests(query, filters, rows, tests)
    elif hasattr(Trends, query):
        rows = getattr(Trends(ledger, filters, known), query)()
        summary = sentence(query, filters, rows)
        limit = MOST_ROWS if query == "failure_reason" else limit  # Its limit counts runs.
    else:
        rows = known.view.query(query, {**filters._asdict(), "limit": limit + 1})
        summary = sentence(query, filters, rows[:limit], more=len(rows) > limit)
    if query == "last_verdict_for_scenario":
        summary += _later_run(known, filters, rows)
    if query == "failure_reason" and rows:
        summary += _since_passed(known, filters, rows[0])
    return Answer(query, _params(query, filters), rows[:limit], summary, len(rows) > limit)


def _later_run(known: Known, filters: Filters, rows: list[Record]) -> str:
    """An old PASS must not stand for a run that died since."""
    latest = known.view.query("latest_runs", filters._asdict())[-1:]
    if latest and (not rows or latest[0]["started_at"] > rows[0]["started_at"]):
        return f" Its latest run, at {latest[0]['started_at']}, is {latest[0]['status']} and has no verdict."
    return ""


def _since_passed(known: Known, filters: Filters, failure: Record) -> str:
    own = Filters(project=filters.project, scenario=failure["scenario_name"])
    latest = known.view.query("latest_runs", own._asdict())[-1:]
    return (
        f" It has passed since, at {when(latest[0]['started_at'])}."
        if latest and latest[0]["status"] == "passed"
        else ""
    )


def _params(query: str, filters: Filters) -> dict[str, Any]:
    """Under the names that the Node.js package gave them."""
    names = {"scenario": "scenario_name", "project": "project_name" if query.endswith("_for_project") else "project"}
    return {names.get(name, name): value for name, value in filters._asdict().items() if value is not None}
