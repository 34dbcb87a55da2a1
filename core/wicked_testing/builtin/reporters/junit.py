"""JUnit XML, with one test case a run unless its tests are asked for: a verdict is more than the sum of its steps."""

import re
from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wicked_testing.api import Gate, RunResult, TestResult, hookimpl, printable
from wicked_testing.builtin.reporters.plain import (
    GATE_CASE,
    describe_run,
    distinct_names,
    explain_gate,
    listed_tests,
    needs_own_case,
    summarise_gate,
)

_OUTCOMES = {"FAIL": "failure", "INCONCLUSIVE": "error", "PARTIAL": "skipped"}


@hookimpl
def wicked_report(runs: Sequence[RunResult], gate: Gate | None) -> str:
    names = Counter((run.scenario_path, run.scenario) for run in runs)
    cases = [_gate_case(gate)] if gate else []
    for run in runs:
        # Readers keep one case of a name, or take a later pass for a retry that made up for the failure.
        suffix = f" [{run.run_id[:8]}]" if names[run.scenario_path, run.scenario] > 1 else ""
        tests = listed_tests(run)
        cases += [_test_case(run, test, name + suffix) for test, name in zip(tests, distinct_names(tests), strict=True)]
        if needs_own_case(run):
            cases.append(_case(run, run.scenario + suffix))
    counts = Counter(child.tag for case in cases for child in case)
    totals = {
        "name": "wicked-testing",
        "tests": str(len(cases)),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "time": _seconds(sum(run.duration_ms for run in runs)),
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, skipped=str(counts["skipped"]))
    if gate and gate.waived:
        properties = SubElement(suite, "properties")
        for each in gate.waived:
            SubElement(
                properties, "property", name=f"waived {each.id}", value=f"{each.reason} ({', '.join(each.tests)})"
            )
    suite.extend(cases)
    indent(root)
    # XML has no way to write these two, nor the control characters.
    document = re.sub("[\ufffe\uffff]", "\ufffd", printable(tostring(root, encoding="unicode")))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{document}\n'


def _gate_case(gate: Gate) -> Element:
    """Every run may have passed while the gate is closed, and readers look only at cases."""
    case = Element("testcase", name=GATE_CASE, classname=GATE_CASE, time=_seconds(0))
    properties = SubElement(case, "properties")
    for key in ("commit", "branch", "base", "judged_at"):
        SubElement(properties, "property", name=key, value=getattr(gate, key) or "")
    if gate.passed:
        SubElement(case, "system-out").text = explain_gate(gate)
    else:
        SubElement(case, "failure", type="gate", message=summarise_gate(gate)).text = explain_gate(gate)
    return case


def _test_case(run: RunResult, test: TestResult, name: str) -> Element:
    classname = f"{run.scenario}: {test.file}" if test.file else run.scenario
    case = Element("testcase", name=name, classname=classname, time=_seconds(test.duration_ms or 0))
    if test.file:
        case.set("file", test.file)
    properties = SubElement(case, "properties")
    SubElement(properties, "property", name="run_id", value=run.run_id)
    SubElement(properties, "property", name="outcome", value=test.outcome)
    if not test.passed:
        tag = "failure" if test.outcome == "failed" else "skipped"
        SubElement(case, tag, message=test.message.partition("\n")[0] or test.outcome).text = test.message
    return case


def _case(run: RunResult, name: str) -> Element:
    case = Element(
        "testcase", name=name, classname=run.scenario_path or "wicked-testing", time=_seconds(run.duration_ms)
    )
    if run.scenario_path:
        case.set("file", run.scenario_path)
    properties = SubElement(case, "properties")
    for key in ("run_id", "verdict", "unreviewed", "evidence_path"):
        SubElement(properties, "property", name=key, value=str(getattr(run, key)))
    if run.verdict == "PASS":
        SubElement(case, "system-out").text = describe_run(run)
    else:
        outcome = SubElement(case, _OUTCOMES[run.verdict], type=run.verdict, message=f"{run.verdict}: {run.reason}")
        outcome.text = describe_run(run)
    return case


def _seconds(milliseconds: float) -> str:
    return f"{milliseconds / 1000:.3f}"
