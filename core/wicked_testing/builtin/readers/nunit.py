"""NUnit's XML, in the formats of version 3 and of version 2, which Pester writes too."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from wicked_testing.api import Case, Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.case_counter import CaseCounter, Outcome, clean_message, is_bad, milliseconds, whole
from wicked_testing.builtin.readers.frames import find_place
from wicked_testing.builtin.readers.xml_tree import read_tree

_OUTCOMES: dict[str, Outcome] = {
    "Passed": "passed",
    "Success": "passed",
    "Warning": "passed",
    "Failed": "failed",
    "Failure": "failed",
    "Error": "error",
    "Invalid": "error",
    "NotRunnable": "error",
    "Cancelled": "error",
    "Skipped": "skipped",
    "Ignored": "skipped",
    "Inconclusive": "skipped",
}


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    if file.xml_root not in ("test-run", "test-results"):
        return None
    run, tally = read_tree(file, ("message", "stack-trace")), CaseCounter()
    cases = list(_read_suite(run, tally))
    for case in cases:
        tally.add(case)
    bad_counters = ("failed",) if run.tag == "test-run" else ("failures", "errors", "invalid")
    tally.compare(whole(run.get("total")), sum(whole(run.get(name)) for name in bad_counters))
    return tally.report("nunit", lambda: cases)


def _read_suite(suite: Element, tally: CaseCounter) -> Iterator[Case]:
    cases: list[Case] = []
    for child in (*suite, *suite.iterfind("results/*")):
        if child.tag == "test-suite":
            cases += _read_suite(child, tally)
        elif child.tag == "test-case":
            cases.append(_read_test(child, tally))
    yield from cases
    # A fixture can fail in its teardown, and an assembly can fail to load, with no test that fails.
    own = _make_case(suite)
    if is_bad(own) and not any(map(is_bad, cases)):
        yield own._replace(outcome="error", message=own.message or "it failed outside its tests")


def _read_test(test: Element, tally: CaseCounter) -> Case:
    case, status = _make_case(test), _get_status(test)
    if status not in _OUTCOMES:
        tally.problem(f"{case.name} has the result {status or 'none'}, which is neither pass nor fail")
    elif status == "Warning":
        tally.count("warned")
        tally.warn(case, test.findtext("reason/message", ""), "warn")
    return case


def _make_case(element: Element) -> Case:
    name = element.get("fullname") or element.get("name") or "outside any test"
    # Where a machine's language has a decimal comma, version 2 writes it.
    seconds = element.get("duration", element.get("time", "")).replace(",", ".")
    case = Case(name, _OUTCOMES.get(_get_status(element), "skipped"), duration_ms=milliseconds(seconds, unit=1000))
    if not is_bad(case):
        return case
    file, line = find_place(element.findtext("failure/stack-trace", ""), name) or (None, None)
    message = element.findtext("failure/message") or element.findtext("reason/message")
    return case._replace(file=file, line=line, message=clean_message(message))


def _get_status(element: Element) -> str:
    if _OUTCOMES.get(element.get("label", "")) == "error":
        return element.attrib["label"]
    if "result" in element.attrib:
        return element.attrib["result"]
    # Before version 2.5 there is no result.
    if element.get("executed", "").lower() == "false":
        return "Skipped"
    return {"true": "Success", "false": "Failure"}.get(element.get("success", "").lower(), "")
