"""Chooses the query that answers a question. To leave a question unplaced is better than to answer another."""

from datetime import datetime
from typing import Any, NamedTuple

from wicked_testing.ledger.records import TASK_STATUSES
from wicked_testing.oracle.catalogue import ALL_QUERIES, Filters
from wicked_testing.oracle.filters import Known
from wicked_testing.oracle.question import UnplacedError, read_question

_LONGEST_QUESTION = 500


class Route(NamedTuple):
    query: str
    filters: Filters
    says_tests: bool  # and not "scenarios"


class _Rule(NamedTuple):
    """One way to ask for a query, in the terms of vocabulary.py. A question with any other term does not fit it."""

    query: str
    needs: str  # each of these terms, where a|b is one of the two; SCENARIO, PROJECT, TEST and DATE are filters
    allows: str = ""
    status: str | None = None


_FAIL = "failing|failed|failure|failures"
_OUTCOME = "passing|passed|failing|failed"
_OF_RUNS = "run runs scenarios status many last recent now when ever"

# The first rule that fits wins, if its query takes the question's filters.
_RULES = (
    _Rule("schema_version", "schema", "database version last now"),
    _Rule("schema_version", "database version", "now"),
    _Rule("row_counts", "rows", "many size database"),
    _Rule("row_counts", "database size"),
    _Rule("row_counts", "many runs|verdicts", "database"),
    _Rule("most_recent_project", "project last|recent", "edit active in_progress"),
    _Rule("current_strategy_for_project", "strategy", "now last"),
    *(_Rule("tasks_by_status", status, "tasks todo status many now", status) for status in TASK_STATUSES),
    _Rule("tasks_by_status", "todo", "tasks many now", "open"),
    _Rule("tasks_for_project", "tasks", "status many now"),
    _Rule("tasks_by_status", "tasks"),
    # Single tests.
    _Rule("flaky_tests", "TEST flaky|stable|sometimes", f"how {_OUTCOME}"),
    _Rule("test_history", "TEST", "history run runs latest_runs recent status"),
    _Rule("test_history", "TEST", f"{_OUTCOME} status how when since_when why fault last latest_run now ever or_not"),
    _Rule("test_history", "TEST", "regressed broke fixed skipped slow to_run run when last"),
    _Rule("flaky_tests", "tests flaky", "many how now"),
    _Rule("flaky_tests", "tests sometimes", _OUTCOME),
    _Rule("slowest_tests", "tests slow", "to_run now"),
    _Rule("skipped_tests", "tests skipped", "many now latest_run"),
    _Rule("new_tests", "tests new", "many recent"),
    _Rule("gone_tests", "tests gone", "many recent"),
    _Rule("failing_tests", f"tests {_FAIL}|broke", "many now latest_run"),
    # Trends.
    _Rule("changed_to_pass", "weakened", "scenarios tests"),
    _Rule("never_run", "never_run", "scenarios many"),
    _Rule("flaky_scenarios", "flaky", "scenarios suite many how now"),
    _Rule("flaky_scenarios", f"sometimes {_OUTCOME}", "scenarios"),
    _Rule("flaky_scenarios", "SCENARIO stable", "how"),
    _Rule("slowest_scenarios", "slow", "scenarios to_run now"),
    _Rule("slowest_scenarios", "slow suite why"),
    _Rule("failure_reason", f"why {_FAIL}|errored|broke", "scenarios tests suite run last latest_run now"),
    _Rule("failure_reason", "fault", f"{_FAIL} scenarios tests run last latest_run"),
    _Rule("failed_runs_since", "DATE broke", "scenarios"),
    _Rule("regressions", "regressed|broke", "scenarios suite many recent now when"),
    _Rule("regressions", "since_when failing|broke", "and"),
    # How things stand.
    _Rule("last_verdict_for_scenario", f"SCENARIO {_OUTCOME}|fixed|how", "how latest_run now or_not"),
    _Rule("last_verdict_for_scenario", "SCENARIO verdict|status", "status last latest_run now"),
    _Rule("failed_runs_since", f"DATE {_FAIL}", _OF_RUNS),
    _Rule("activity_since", "activity", "summary suite recent"),
    _Rule("activity_since", "DATE summary|how|status", "suite scenarios tests"),
    _Rule("activity_since", "many|scenarios run|runs DATE"),
    _Rule("suite_health", "health", "suite scenarios tests status summary how now"),
    _Rule("suite_health", "status|summary", "summary suite scenarios tests now"),
    _Rule("suite_health", "how suite|scenarios|tests|PROJECT", "tests scenarios now"),
    _Rule("suite_health", "passing|failing", "suite scenarios tests many percent now"),
    _Rule("suite_health", "failed now", "scenarios"),
    # Lists. "Did the last run pass?" asks how it ended, and not for the last run that passed.
    _Rule("recent_runs", "latest_run|latest_runs", f"{_OUTCOME} status many how when or_not"),
    _Rule("runs_by_status", "failed|failing run|runs", _OF_RUNS, "failed"),
    _Rule("failed_runs_since", "failed|failure|failures", _OF_RUNS),
    _Rule("runs_by_status", "passed|passing run|runs|DATE|last", _OF_RUNS, "passed"),
    *(
        _Rule("runs_by_status", status, _OF_RUNS, status)
        for status in ("errored", "inconclusive", "partial", "skipped", "running")
    ),
    _Rule("verdicts_since", "verdict|verdicts", "many last recent history"),
    _Rule("recent_runs", "run|runs|history", "last recent when ever"),
    _Rule("runs_by_status", "run|runs", "last recent"),
    _Rule("scenarios_for_project", "scenarios|suite", "suite many now"),
)
# For these, "the last" is one row unless the question has a plural.
_NEWEST_FIRST = ("recent_runs", "runs_by_status", "failed_runs_since", "verdicts_since", "failure_reason")
_PLURALS = {"runs", "failures", "verdicts", "history", "scenarios", "tests"}


def route(question: str, known: Known, now: datetime, given: Filters) -> Route | None:
    """The query and its filters, or None when the question cannot be placed. `given` wins over the text."""
    if len(question) > _LONGEST_QUESTION:
        return None
    try:
        terms, filters = read_question(question, known, now)
    except UnplacedError:
        return None
    filters = filters._replace(**_get_values(given))
    says_tests = "tests" in terms and "scenarios" not in terms
    # Where no run has named its tests, a test is a scenario. But no query finds new or gone scenarios.
    if "tests" in terms and not (says_tests and (terms & {"new", "gone"} or known.test_names)):
        terms = terms - {"tests"} | {"scenarios"}
    for rule in _RULES:
        if not _fits(rule, terms, filters):
            continue
        complete = _complete_filters(rule, terms, filters)
        query = ALL_QUERIES[rule.query]
        if set(query.needs) <= set(_get_values(complete)) <= set(query.takes):
            return Route(rule.query, complete, says_tests)
    return None


def _get_values(filters: Filters) -> dict[str, Any]:
    return {name: value for name, value in filters._asdict().items() if value is not None}


def _fits(rule: _Rule, terms: set[str], filters: Filters) -> bool:
    present = terms | {name.upper() for name in _get_values(filters)}
    if filters.since or filters.until:
        present.add("DATE")
    unexplained = terms - {"SCENARIO", *rule.allows.replace("|", " ").split()}
    for choices in rule.needs.split():
        found = [term for term in choices.split("|") if term in present]
        if not found:
            return False
        unexplained.discard(found[0])
    return not unexplained


def _complete_filters(rule: _Rule, terms: set[str], filters: Filters) -> Filters:
    asks_for_one = terms & {"last", "latest_run"} and not terms & _PLURALS
    if asks_for_one and rule.query in _NEWEST_FIRST and filters.limit is None:
        filters = filters._replace(limit=1)
    if filters.status is None:
        filters = filters._replace(status=rule.status)
    return filters
