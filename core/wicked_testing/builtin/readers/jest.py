"""The report of `jest --json`, which vitest's json reporter writes too."""

from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from wicked_testing.api import Case, Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.case_counter import CaseCounter, Outcome, clean_message, is_bad, milliseconds, whole
from wicked_testing.builtin.readers.frames import find_place

_Json = dict[str, Any]
_OUTCOMES: dict[str, Outcome] = {
    "passed": "passed",
    "failed": "failed",
    "skipped": "skipped",
    "pending": "skipped",
    "todo": "skipped",
    "disabled": "skipped",
}
_FILE_FAILED = "● Test suite failed to run"


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    data = file.json
    if "numTotalTests" not in data or not isinstance(data.get("testResults"), list):
        return None
    tally = CaseCounter()
    is_jest = "wasInterrupted" in data
    cases = [case for result in data["testResults"] for case in _read_file(result, is_jest, tally)]
    for case in cases:
        tally.add(case)
    tally.compare(whole(data["numTotalTests"]), whole(data.get("numFailedTests")))
    if data.get("wasInterrupted"):
        tally.problem("the run was interrupted")
    # For vitest, each describe block is a suite too.
    if is_jest and whole(data.get("numTotalTestSuites")) > len(data["testResults"]):
        tally.problem(f"it counts {data['numTotalTestSuites']} test files, and it lists {len(data['testResults'])}")
    failed_files = whole(data.get("numFailedTestSuites")) + whole(data.get("numRuntimeErrorTestSuites"))
    if cases and not tally.bad and (failed_files or data.get("success") is False):
        tally.problem("it says that the run failed, and it lists no failure")
    snapshots = data.get("snapshot") or {}
    if written := whole(snapshots.get("added")) + whole(snapshots.get("updated")):
        tally.notes.append(f"The run wrote {written} snapshot(s), so they were compared with nothing.")
    return tally.report("jest", lambda: cases)


def _read_file(result: _Json, is_jest: bool, tally: CaseCounter) -> Iterator[Case]:
    path, has_failure = result["name"], False
    for test in result["assertionResults"]:
        case, status = _make_case(test, path), test.get("status")
        if status not in _OUTCOMES:
            tally.problem(f"{case.name} has the status {status}, which is neither pass nor fail")
        elif status == "pending" and not is_jest:  # jest means skipped by it
            tally.problem(f"{case.name} did not finish")
        if "invocations" in test:
            tally.count("flaky", 0)
        has_failure |= is_bad(case)
        yield case
    # The file did not load, or a hook failed outside any test.
    message = str(result.get("message") or "")
    if result.get("status") == "failed" and (not has_failure or _FILE_FAILED in message):
        message = message.rpartition(_FILE_FAILED)[2]
        yield Case(PureWindowsPath(path).name, "error", False, path, message=clean_message(message))


def _make_case(test: _Json, path: str) -> Case:
    name = " > ".join(filter(None, [PureWindowsPath(path).name, *test.get("ancestorTitles", []), test["title"]]))
    outcome = _OUTCOMES.get(str(test.get("status")), "skipped")
    failures = "\n".join(map(str, test.get("failureMessages") or []))
    line = whole((test.get("location") or {}).get("line")) or None
    duration = milliseconds(test.get("duration"))
    if outcome == "failed":
        message = clean_message(failures)
        file, line = find_place(message, name, path) or (path, line)
        return Case(name, outcome, False, file, line, duration, message.partition("\n    at ")[0])
    if test.get("failing"):
        outcome = "skipped"  # test.failing(): an expected failure shows nothing working
    # Of a retry, vitest keeps only the messages of the attempts that failed.
    retried = whole(test.get("invocations")) > 1 or bool(failures)
    return Case(name, outcome, outcome == "passed" and retried, path, line, duration)
