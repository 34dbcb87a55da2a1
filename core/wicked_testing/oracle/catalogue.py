"""What can be asked."""

from typing import NamedTuple


class Filters(NamedTuple):
    """What narrows a question about the history."""

    project: str | None = None
    scenario: str | None = None
    status: str | None = None
    since: str | None = None  # a date (YYYY-MM-DD, in UTC) or a stored time; inclusive
    until: str | None = None  # the same; exclusive
    limit: int | None = None
    test: str | None = None  # a whole name, or a part of only one


class Query(NamedTuple):
    example: str
    meaning: str
    takes: tuple[str, ...] = ()  # fields of Filters
    needs: tuple[str, ...] = ()


_ABOUT = ("project", "scenario", "limit")
_WHEN = (*_ABOUT, "since", "until")

QUERIES = {
    "suite_health": Query("is my suite healthy?", "Each scenario's state and last 10 runs", _WHEN),
    "activity_since": Query("what happened last week?", "Each scenario's passes and failures in a period", _WHEN),
    "last_verdict_for_scenario": Query(
        "did login pass?", "One scenario's latest verdict", ("project", "scenario"), needs=("scenario",)
    ),
    "failure_reason": Query("why did the last run fail?", "What went wrong in the last bad run", _WHEN),
    "regressions": Query("what was passing and now fails?", "Scenarios that failed since their last pass", _WHEN),
    "flaky_scenarios": Query("which scenarios are flaky?", "Scenarios that both passed and failed unchanged", _WHEN),
    "changed_to_pass": Query(
        "what went green only because the test changed?", "Scenarios that went green by an edit to their text", _WHEN
    ),
    "slowest_scenarios": Query("what are the slowest scenarios?", "Scenarios by their median time", _WHEN),
    "never_run": Query("which scenarios have never been run?", "Scenarios that have no run", ("project", "limit")),
    "failed_runs_since": Query("what failed yesterday?", "Failed runs, newest first", _WHEN),
    "runs_by_status": Query(
        "show inconclusive runs", "Runs with one status, newest first", (*_WHEN, "status"), needs=("status",)
    ),
    "recent_runs": Query("show the last 10 runs", "Runs, newest first", _WHEN),
    "verdicts_since": Query("what verdicts were issued since Monday?", "Verdicts, newest first", _WHEN),
    "scenarios_for_project": Query("list my scenarios", "The scenarios in the ledger", ("project", "limit")),
    "tasks_by_status": Query(
        "what tasks are open?", "Tasks with one status", ("project", "status", "limit"), needs=("status",)
    ),
    "tasks_for_project": Query("what tasks exist?", "Tasks of every status", ("project", "limit")),
    "current_strategy_for_project": Query("what is the test strategy?", "Each project's latest strategy", ("project",)),
    "row_counts": Query("how many rows are in each table?", "The number of records of each kind"),
    "schema_version": Query("what schema version is the database?", "The index's last migration"),
    "most_recent_project": Query("which project was updated most recently?", "The project that was updated last"),
}

# These are answered from the runs' sealed files, whatever the store.
TEST_QUERIES = {
    "failing_tests": Query("which tests are failing?", "Tests that failed in the latest run, or in a period", _WHEN),
    "flaky_tests": Query("which tests are flaky?", "Tests that both passed and failed unchanged", (*_WHEN, "test")),
    "slowest_tests": Query("what are the slowest tests?", "Tests by their median time", _WHEN),
    "skipped_tests": Query("which tests are skipped?", "Tests that are skipped or expected to fail", _WHEN),
    "new_tests": Query("what tests were added this week?", "Tests that an earlier run did not have", _WHEN),
    "gone_tests": Query("which tests disappeared?", "Tests that a later run no longer had", _WHEN),
    "test_history": Query("history of test_tax", "One test's outcome in each run", (*_WHEN, "test"), needs=("test",)),
}
ALL_QUERIES = QUERIES | TEST_QUERIES

BOOTSTRAP = "test-runner-self-test"
