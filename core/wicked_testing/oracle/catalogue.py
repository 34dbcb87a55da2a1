"""What can be asked."""

from typing import NamedTuple


class Filters(NamedTuple):
    project: str | None = None
    scenario: str | None = None
    status: str | None = None
    since: str | None = None  # a date (YYYY-MM-DD, in UTC) or a stored time; inclusive
    until: str | None = None  # the same; exclusive
    limit: int | None = None
    test: str | None = None  # a whole name, or a part of only one


class Query(NamedTuple):
    example: str
    takes: tuple[str, ...] = ()  # fields of Filters
    needs: tuple[str, ...] = ()


_ABOUT = ("project", "scenario", "limit")
_WHEN = (*_ABOUT, "since", "until")

QUERIES = {
    "suite_health": Query("is my suite healthy?", _WHEN),
    "activity_since": Query("what happened last week?", _WHEN),
    "last_verdict_for_scenario": Query("did login pass?", ("project", "scenario"), needs=("scenario",)),
    "failure_reason": Query("why did the last run fail?", _WHEN),
    "regressions": Query("what was passing and now fails?", _WHEN),
    "flaky_scenarios": Query("which scenarios are flaky?", _WHEN),
    "changed_to_pass": Query("what went green only because the test changed?", _WHEN),
    "slowest_scenarios": Query("what are the slowest scenarios?", _WHEN),
    "never_run": Query("which scenarios have never been run?", ("project", "limit")),
    "failed_runs_since": Query("what failed yesterday?", _WHEN),
    "runs_by_status": Query("show inconclusive runs", (*_WHEN, "status"), needs=("status",)),
    "recent_runs": Query("show the last 10 runs", _WHEN),
    "verdicts_since": Query("what verdicts were issued since Monday?", _WHEN),
    "scenarios_for_project": Query("list my scenarios", ("project", "limit")),
    "tasks_by_status": Query("what tasks are open?", ("project", "status", "limit"), needs=("status",)),
    "tasks_for_project": Query("what tasks exist?", ("project", "limit")),
    "current_strategy_for_project": Query("what is the test strategy?", ("project",)),
    "row_counts": Query("how many rows are in each table?"),
    "schema_version": Query("what schema version is the database?"),
    "most_recent_project": Query("which project was updated most recently?"),
}

# These are answered from the runs' sealed files, whatever the store.
TEST_QUERIES = {
    "failing_tests": Query("which tests are failing?", _WHEN),
    "flaky_tests": Query("which tests are flaky?", (*_WHEN, "test")),
    "slowest_tests": Query("what are the slowest tests?", _WHEN),
    "skipped_tests": Query("which tests are skipped?", _WHEN),
    "new_tests": Query("what tests were added this week?", _WHEN),
    "gone_tests": Query("which tests disappeared?", _WHEN),
    "test_history": Query("history of test_tax", (*_WHEN, "test"), needs=("test",)),
}
ALL_QUERIES = QUERIES | TEST_QUERIES

BOOTSTRAP = "test-runner-self-test"
