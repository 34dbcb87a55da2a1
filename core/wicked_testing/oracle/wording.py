"""The sentence that opens each answer."""

import shlex
from collections import Counter
from collections.abc import Callable

from wicked_testing.data import data_folder
from wicked_testing.model.index import Record
from wicked_testing.model.text import one_line, plural
from wicked_testing.oracle.catalogue import BOOTSTRAP, Filters

_GATE = "That is history: `gate` says whether the code as it is now is proven."
# For an answer that is a list: what a row is, and what is said of the rows.
_LISTS = {
    "regressions": ("scenario", "passed before and failed since"),
    "flaky_scenarios": ("scenario", "both passed and failed with no known change"),
    "changed_to_pass": ("scenario", "went green because the scenario changed while the code did not"),
    "never_run": ("scenario", "never ran"),
    "failed_runs_since": ("run", "failed"),
    "runs_by_status": ("run", "with the status {status}"),
    "recent_runs": ("recent run", ""),
    "verdicts_since": ("verdict", ""),
    "scenarios_for_project": ("scenario", "in the ledger"),
    "tasks_by_status": ("task", "with the status {status}"),
    "tasks_for_project": ("task", ""),
}


def describe_filters(filters: Filters) -> str:
    return "".join(
        f" {word} {when(value) if word in ('since', 'before') else value}"
        for word, value in zip(
            ("for", "in", "since", "before"),
            (filters.scenario, filters.project, filters.since, filters.until),
            strict=True,
        )
        if value
    )


def sentence(query: str, filters: Filters, rows: list[Record], more: bool = False) -> str:
    scope = describe_filters(filters)
    if query in _LISTS:
        noun, said = _LISTS[query]
        count = plural(len(rows), noun) if rows else f"No {noun}"
        rest = " There are more: raise --limit to see them." if more and query != "recent_runs" else ""
        return f"{count} {said.format(status=filters.status)}".strip() + f"{scope}.{rest}"
    nothing, describe = _OTHERS[query]
    if not rows and filters.scenario == BOOTSTRAP:  # `install` runs it in a project that it then removes.
        command = shlex.join(["wicked-testing", "run", str(data_folder("scenarios") / "test-runner.md")])
        return f"{nothing}{scope}. To get one, run: {command}"
    return describe(rows, scope) if rows else f"{nothing}{scope}."


def when(time: str) -> str:
    return f"{time[:10]} {time[11:16]} UTC" if len(time) > 15 else time


def _health(rows: list[Record], scope: str) -> str:
    states = Counter(row["state"] for row in rows)
    runs, passed = sum(row["runs"] for row in rows), sum(row["passed"] for row in rows)
    rate = f" {100 * passed // runs}% of {plural(runs, 'recent run')} passed." if runs else ""
    counts = ", ".join(f"{count} {state}" for state, count in states.items())
    return f"{'Healthy' if set(states) == {'passing'} else 'Not healthy'}{scope}: {counts}.{rate} {_GATE}"


def _activity(rows: list[Record], scope: str) -> str:
    runs, passed, failed, other = (sum(row[key] for row in rows) for key in ("runs", "passed", "failed", "other"))
    rest = f", {other} neither" if other else ""
    return f"{plural(runs, 'run')} of {plural(len(rows), 'scenario')}{scope}: {passed} passed, {failed} failed{rest}."


def _failure(rows: list[Record], _scope: str) -> str:
    run = rows[0]
    said = f"{run['scenario_name']}, run at {when(run['started_at'])}: {run['status']}."
    tests = [row for row in rows if row["test_name"] and row["run_id"] == run["run_id"]]
    if not tests:
        return f"{said} {run['reason']}"
    named = [": ".join(filter(None, [row["test_name"], one_line(row["message"] or "")])) for row in tests[:3]]
    more = f"; and {len(tests) - 3} more" if tests[3:] else ""
    return f"{said} {plural(len(tests), 'test')} failed: {'; '.join(named)}{more}."


_OTHERS: dict[str, tuple[str, Callable[[list[Record], str], str]]] = {
    "suite_health": ("Nothing is proven: no scenario has run", _health),
    "activity_since": ("Nothing ran", _activity),
    "failure_reason": ("No run has failed", _failure),
    "last_verdict_for_scenario": (
        "There is no verdict",
        lambda rows, scope: f"The last verdict{scope} is {rows[0]['verdict']}, at {when(str(rows[0]['created_at']))}.",
    ),
    "slowest_scenarios": (
        "No run has been timed",
        lambda rows, scope: (
            f"The slowest{scope} is {rows[0]['scenario_name']}, at {rows[0]['median_ms'] / 1000:.2f} s."
        ),
    ),
    "current_strategy_for_project": (
        "There is no strategy",
        lambda rows, scope: f"The current strategy{scope} is {' and '.join(row['name'] for row in rows)}.",
    ),
    "row_counts": ("There are no rows", lambda rows, _: f"The ledger holds {plural(rows[0]['runs'], 'run')}."),
    "schema_version": ("There is no schema", lambda rows, _: f"The index has schema {rows[0]['version']}."),
    "most_recent_project": ("There is no project", lambda rows, _: f"{rows[0]['name']} was updated most recently."),
}
