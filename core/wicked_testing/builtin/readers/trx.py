"""TRX, which `dotnet test` and Visual Studio write. A data-driven test counts once for each row."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from wicked_testing.api import Case, Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.case_counter import CaseCounter, Outcome, clean_message, is_bad, whole
from wicked_testing.builtin.readers.frames import find_place
from wicked_testing.builtin.readers.xml_tree import read_tree

_OUTCOMES: dict[str, Outcome] = {
    "Passed": "passed",
    "Failed": "failed",
    "Error": "error",
    "Timeout": "error",
    "Aborted": "error",
    "NotRunnable": "error",
    "NotExecuted": "skipped",
    "Inconclusive": "skipped",
}
_BAD_COUNTERS = ("failed", "error", "timeout", "aborted", "notRunnable")
_UNFINISHED_COUNTERS = ("inProgress", "pending", "disconnected", "passedButRunAborted")
_DURATION = re.compile(r"(\d+):(\d+):(\d+(?:\.\d+)?)")


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    if file.xml_root != "TestRun":
        return None
    run, tally = read_tree(file, ("Message", "StackTrace", "Text")), CaseCounter()
    classes = {}
    for test in run.iterfind("TestDefinitions/*"):
        for method in test.iterfind("TestMethod"):
            classes[test.get("id", "")] = method.get("className", "").partition(",")[0]
    cases = [case for result in run.iterfind("Results/*") for case in _read_result(result, classes, tally)]
    summary = run.find("ResultSummary")
    if summary is None:
        tally.problem("it has no summary, so the run may not have finished")
    else:
        _check_summary(run, summary, tally)
        # A test host that crashed, or an assembly that did not load, fails no test.
        errors = [info.findtext("Text", "") for info in summary.iter("RunInfo") if info.get("outcome") == "Error"]
        if errors and not any(map(is_bad, cases)):
            cases.append(Case("outside any test", "error", message=clean_message("\n".join(errors))))
        if summary.get("outcome") == "Failed" and not any(map(is_bad, cases)):
            tally.problem("its summary says that the run failed, and it lists no failure")
    for case in cases:
        tally.add(case)
    return tally.report("trx", lambda: cases)


def _read_result(result: Element, classes: dict[str, str], tally: CaseCounter) -> Iterator[Case]:
    name, owner = result.get("testName", ""), classes.get(result.get("testId", ""), "")
    if owner and not name.startswith(owner):  # MSTest leaves the class out
        name = f"{owner}.{name}"
    status = result.get("outcome", "Error")  # the schema's default, which is not written
    if status not in _OUTCOMES:
        tally.problem(f"{name} has the outcome {status}, which is neither pass nor fail")
    case = Case(name, _OUTCOMES.get(status, "skipped"), duration_ms=_parse_duration(result.get("duration", "")))
    rows = [row for inner in result.iterfind("InnerResults/*") for row in _read_result(inner, classes, tally)]
    yield from rows
    if is_bad(case) and not any(map(is_bad, rows)):
        file, line = find_place(result.findtext("Output/ErrorInfo/StackTrace", ""), name) or (None, None)
        yield case._replace(file=file, line=line, message=clean_message(result.findtext("Output/ErrorInfo/Message")))
    elif not rows:
        yield case


def _check_summary(run: Element, summary: Element, tally: CaseCounter) -> None:
    if summary.get("outcome") not in ("Completed", "Passed", "Failed", "Warning", "Inconclusive", "NotExecuted"):
        tally.problem(f"the run did not finish: its outcome is {summary.get('outcome', 'Error')}")
    counters = {name: whole(value) for each in summary.iterfind("Counters") for name, value in each.items()}
    if any(counters.get(name) for name in _UNFINISHED_COUNTERS):
        tally.problem("its summary counts tests that did not finish")
    # The counters may include both a data-driven test and its rows.
    results = [*run.iterfind("Results/*"), *run.iterfind("Results//InnerResults/*")]
    bad = sum(_OUTCOMES.get(result.get("outcome", "Error")) in ("failed", "error") for result in results)
    stated_bad = sum(counters.get(name, 0) for name in _BAD_COUNTERS)
    if stated_bad > bad:
        tally.problem(f"its summary counts {stated_bad} failed, and it lists {bad}")
    if counters.get("total", 0) > len(results):
        tally.problem(f"its summary counts {counters['total']} tests, and it lists {len(results)}")


def _parse_duration(text: str) -> float | None:
    found = _DURATION.fullmatch(text)
    if not found:
        return None
    hours, minutes, seconds = map(float, found.groups())
    return round(1000 * (3600 * hours + 60 * minutes + seconds), 3)
