"""Playwright's JSON report."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any, Literal

from wicked_testing.api import Case, Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.case_counter import CaseCounter, clean_message, milliseconds, whole

_Json = dict[str, Any]
_OUTCOMES: dict[str, Literal["passed", "failed", "skipped"]] = {
    "expected": "passed",
    "flaky": "passed",
    "unexpected": "failed",
    "skipped": "skipped",
}


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    data = file.json
    if not (isinstance(data.get("config"), dict) and isinstance(data.get("suites"), list)):
        return None
    tally, stats = CaseCounter(), data.get("stats") or {}
    tally.count("flaky", 0)
    for case, test in _tests(data):
        tally.add(case)
        if reason := _unfinished(test):
            tally.problem(f"{case.name} {reason}")
    tally.compare(sum(whole(stats.get(status)) for status in _OUTCOMES), whole(stats.get("unexpected")))
    tally.counts["flaky"] = max(tally.counts["flaky"], whole(stats.get("flaky")))
    # A file that did not load, a forbidden .only and a global timeout belong to no test.
    errors = [
        Case("outside any test", "error", False, *_place(error), message=_message(error))
        for error in data.get("errors") or []
    ]
    for case in errors:
        tally.add(case)
    tally.notes += _notes(data["config"])
    return tally.report("playwright", lambda: [*(case for case, _ in _tests(data)), *errors])


def _tests(data: _Json) -> Iterator[tuple[Case, _Json]]:
    for titles, spec in _specs(data, ()):
        path = str(PurePosixPath(data["config"].get("rootDir") or "", spec["file"])) if spec.get("file") else None
        for test in spec.get("tests") or []:
            project = f"[{test['projectName']}] " if test.get("projectName") else ""
            outcome = _OUTCOMES.get(test.get("status"), "skipped")
            if outcome == "passed" and test.get("expectedStatus", "passed") != "passed":
                outcome = "skipped"  # test.fail(): an expected failure shows nothing working
            file, line = _place(_last_error(test))
            if not file or file != path:
                file, line = path, whole(spec.get("line")) or None
            last_attempt = (test.get("results") or [{}])[-1]
            duration = milliseconds(last_attempt.get("duration"))
            message = _message(_last_error(test)) if outcome == "failed" else ""
            name = project + " > ".join(titles)
            yield Case(name, outcome, test.get("status") == "flaky", file, line, duration, message), test


def _specs(suite: _Json, outer: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], _Json]]:
    titles = (*outer, suite["title"]) if suite.get("title") else outer
    for spec in suite.get("specs") or []:
        yield (*titles, str(spec.get("title", ""))), spec
    for inner in suite.get("suites") or []:
        yield from _specs(inner, titles)


def _unfinished(test: _Json) -> str | None:
    """Playwright calls a test skipped also when the run stopped before its end."""
    status, attempts = test.get("status"), [result.get("status") for result in test.get("results") or []]
    if status not in _OUTCOMES:
        return f"has the status {status}, which is neither pass nor fail"
    if "interrupted" in attempts:
        return "was interrupted"
    meant_to_run = test.get("expectedStatus", "skipped") != "skipped"
    return "did not run" if meant_to_run and (status == "skipped" or not attempts) else None


def _last_error(test: _Json) -> _Json:
    errors = [result.get("error") or next(iter(result.get("errors") or []), None) for result in test.get("results", [])]
    return next(filter(None, reversed(errors)), {})


def _place(error: _Json) -> tuple[str | None, int | None]:
    location = error.get("location") or {}
    return location.get("file"), whole(location.get("line")) or None


def _message(error: _Json) -> str:
    return clean_message(error.get("message") or error.get("value"))


def _notes(config: _Json) -> Iterator[str]:
    if shard := config.get("shard"):
        yield f"It is shard {shard.get('current')} of {shard.get('total')}, and says nothing of the others."
    if config.get("updateSnapshots") in ("all", "changed"):
        yield "The run rewrote snapshots that differed, so no comparison with one could fail."
    if any(project.get("ignoreSnapshots") for project in config.get("filteredProjects") or []):
        yield "The run ignored snapshots."
