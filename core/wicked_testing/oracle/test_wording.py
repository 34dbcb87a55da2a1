"""The sentence that opens an answer about single tests."""

from collections import Counter
from itertools import takewhile

from wicked_testing.model.index import Record
from wicked_testing.model.text import one_line, plural
from wicked_testing.oracle.catalogue import Filters
from wicked_testing.oracle.single_tests import SingleTests
from wicked_testing.oracle.wording import describe_filters, when

_SAID = {
    "flaky_tests": "both passed and failed with no known change",
    "failing_tests": "failed",
    "skipped_tests": "skipped or expected to fail",
    "new_tests": "added",
    "gone_tests": "gone",
}


def describe_tests(query: str, filters: Filters, rows: list[Record], tests: SingleTests) -> str:
    scope = describe_filters(filters)
    if query == "test_history":
        return _history(rows, scope, tests) if rows else f"No run{scope} names the test {filters.test}."
    if not rows and not tests.has_named_tests():
        return f"No run{scope} has named its tests."
    if query == "slowest_tests":
        said = f"No test has been timed{scope}."
        if rows:
            said = f"The slowest test{scope} is {rows[0]['test_name']}, at {rows[0]['median_ms'] / 1000:.2f} s."
    else:
        if query == "failing_tests" and not filters.since and not filters.until:
            scope = f" in the latest run{scope or ' of each scenario'}"
        said = _count(query, filters, rows, scope)
    if query in ("new_tests", "gone_tests"):
        said += " Only a run that passed and named all its tests shows that a test was not there."
    unnamed = tests.unnamed_scenarios()
    if unnamed and query not in ("flaky_tests", "failing_tests"):
        said += f" Left out: {plural(len(unnamed), 'scenario')} with no named tests, such as {unnamed[0]}."
    return said


def _count(query: str, filters: Filters, rows: list[Record], scope: str) -> str:
    scenarios = sum(row["test_name"] is None for row in rows)
    count = plural(len(rows) - scenarios, "test") if len(rows) > scenarios else "No test"
    if filters.test:
        count += f" named {filters.test}"
    said = f"{count} {_SAID[query]}{scope}."
    if scenarios:
        did = "flaked" if query == "flaky_tests" else "did not pass"
        said += f" {plural(scenarios, 'scenario')} {did} with no named test to account for it."
    return said


def _history(rows: list[Record], scope: str, tests: SingleTests) -> str:
    last = rows[0]
    said = f"{last['test_name']}: {last['outcome']} in its last run{scope}, at {when(last['started_at'])}."
    if last["outcome"] == "failed":
        if last["message"]:
            said += f" {one_line(last['message']).rstrip('.')}."
        own = [row for row in rows if all(row[key] == last[key] for key in ("project_name", "scenario_name", "file"))]
        failures = list(takewhile(lambda row: row["outcome"] == "failed", own))
        said += f" It has failed since run {failures[-1]['run_id'][:8]}, at {when(failures[-1]['started_at'])}."
    if not tests.is_latest(last):
        said += f" The latest run of {last['scenario_name']} does not name it."
    counts = ", ".join(f"{count} {outcome}" for outcome, count in Counter(row["outcome"] for row in rows).items())
    return f"{said} In all: {counts}."
