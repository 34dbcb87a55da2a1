"""The Common Test Report Format. It has no error status: an error is a failure."""

from typing import Any, Literal

from wicked_testing.api import Case, Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.case_counter import CaseCounter, clean_message, milliseconds, whole
from wicked_testing.builtin.readers.frames import find_place

_OUTCOMES: dict[str, Literal["passed", "failed", "skipped"]] = {
    "passed": "passed",
    "failed": "failed",
    "skipped": "skipped",
    "pending": "skipped",
}
_RETRY_KEYS = ("flaky", "retries", "retryAttempts")


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    results = file.json.get("results")
    # Early reporters write no reportFormat.
    if file.json.get("reportFormat") != "CTRF" and not (
        isinstance(results, dict) and {"tool", "tests"} <= results.keys()
    ):
        return None
    if not isinstance(results, dict) or not isinstance(tests := results.get("tests"), list):
        raise ValueError("it is CTRF with no list of tests")
    tally, summary = CaseCounter(), results.get("summary") or {}
    for test in tests:
        tally.add(_case(test))
        if test.get("status") not in _OUTCOMES:
            tally.problem(f"{test.get('name')} has the status {test.get('status')}, which is neither pass nor fail")
        if any(key in test for key in _RETRY_KEYS):
            tally.count("flaky", 0)
    tally.compare(whole(summary.get("tests")), whole(summary.get("failed")))
    if "flaky" in summary:
        tally.counts["flaky"] = max(tally.counts.get("flaky", 0), whole(summary["flaky"]))
    return tally.report("ctrf", lambda: map(_case, tests))


def _case(test: dict[str, Any]) -> Case:
    name, suite = str(test.get("name", "")), test.get("suite") or []
    outer = [str(part) for part in (suite if isinstance(suite, list) else [suite]) if str(part) not in name]
    name = " > ".join([*outer, name])
    outcome = _OUTCOMES.get(str(test.get("status")), "skipped")
    file, line = str(test.get("filePath") or "") or None, whole(test.get("line")) or None
    message = ""
    if outcome == "failed":
        message = clean_message(test.get("message") or test.get("trace"))
        file, line = find_place(str(test.get("trace") or ""), name, file) or (file, line)
    attempts = test.get("retryAttempts") or []
    retried = test.get("flaky") is True or whole(test.get("retries")) > 0
    retried = retried or any(attempt.get("status") == "failed" for attempt in attempts)
    return Case(name, outcome, outcome == "passed" and retried, file, line, milliseconds(test.get("duration")), message)
