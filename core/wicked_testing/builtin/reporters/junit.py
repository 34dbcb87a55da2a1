"""JUnit XML, with one test case a run: a scenario's verdict is more than the sum of its steps."""

import re
from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from wicked_testing.api import RunResult, hookimpl, printable
from wicked_testing.builtin.reporters.plain import account_of

_OUTCOMES = {"FAIL": "failure", "INCONCLUSIVE": "error", "PARTIAL": "skipped"}


@hookimpl
def wicked_report(runs: Sequence[RunResult]) -> str:
    counts = Counter(run.verdict for run in runs)
    totals = {
        "name": "wicked-testing",
        "tests": str(len(runs)),
        "failures": str(counts["FAIL"]),
        "errors": str(counts["INCONCLUSIVE"]),
        "time": _seconds(sum(run.duration_ms for run in runs)),
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, skipped=str(counts["PARTIAL"]))
    names = Counter((run.scenario_path, run.scenario) for run in runs)
    suite.extend(_case(run, names[run.scenario_path, run.scenario] > 1) for run in runs)
    indent(root)
    # XML has no way to write these two, nor the control characters.
    document = re.sub("[\ufffe\uffff]", "\ufffd", printable(tostring(root, encoding="unicode")))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{document}\n'


def _case(run: RunResult, repeated: bool) -> Element:
    # Readers keep one case of a name, or take a later pass for a retry that made up for the failure.
    name = f"{run.scenario} [{run.run_id[:8]}]" if repeated else run.scenario
    case = Element(
        "testcase", name=name, classname=run.scenario_path or "wicked-testing", time=_seconds(run.duration_ms)
    )
    if run.scenario_path:
        case.set("file", run.scenario_path)
    properties = SubElement(case, "properties")
    for key in ("run_id", "verdict", "unreviewed", "evidence_path"):
        SubElement(properties, "property", name=key, value=str(getattr(run, key)))
    if run.verdict == "PASS":
        SubElement(case, "system-out").text = account_of(run)
    else:
        outcome = SubElement(case, _OUTCOMES[run.verdict], type=run.verdict, message=f"{run.verdict}: {run.reason}")
        outcome.text = account_of(run)
    return case


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:.3f}"
