"""release-readiness-engineer: GO, CONDITIONAL or NO-GO, from the gate and the other assessments on this source."""

from __future__ import annotations

import re
import shlex
from typing import TYPE_CHECKING

from wicked_testing import api
from wicked_testing.api import Analysis, Assessment, Finding, Inputs, WickedError
from wicked_testing_specialists.bundled import bundled

if TYPE_CHECKING:
    from collections.abc import Iterator

NAME = "release-readiness-engineer"
# Its FAIL means "run every test", and says nothing against the code.
_ADVISORY = {"test-impact-analyzer"}


def _analyse(inputs: Inputs) -> Analysis:
    if inputs.paths:
        return Analysis(problems=(f"{NAME} judges the whole project from its ledger, and takes no path",))
    try:
        with api.open_ledger(inputs.root) as ledger:
            gate, known = api.check_gate(ledger), ledger.registry.names("specialists")
            others = [
                each for each in api.standings(ledger) if each.kind != "assessment" or NAME not in each.specialists
            ]
    except WickedError as error:
        return Analysis(problems=(error.message,))
    paths = {each.name: each.path or None for each in others}
    findings = [
        Finding(
            "error" if each in gate.blockers else "warning",
            ": ".join(filter(None, [each.scenario, each.detail])),
            paths.get(each.scenario or ""),
            rule=each.reason,
        )
        for each in (*gate.blockers, *gate.warnings)
    ]
    required = set()
    problems = [] if gate.proven else ["no scenario or suite is proven on this source"]
    for typed in re.findall(r"[^\s,;]+", inputs.options["required"].lower()):
        names = [typed] if typed in known else [name for name in known if name.startswith(f"{typed}-")]
        if len(names) != 1 or names == [NAME]:
            problems.append(f"the option required has {typed}, which does not name one other specialist")
        else:
            required.add(names[0])
    assessments = []
    for each in (each for each in others if each.kind == "assessment"):
        if each.specialists[0] not in _ADVISORY - required or not each.intact:
            assessments.append(each)
            findings += _objections(each)
        elif not each.proven and each.fresh:
            findings.append(Finding("note", f"{each.name}: it is {each.verdict}, which is advice", rule="advisory"))
    findings += [
        Finding("error", f"{name} is required, and has no PASS on this source", rule="required")
        for name in sorted(required)
        if not any(each.proven and name in each.specialists for each in others)
    ]
    conditions = tuple(finding.message for finding in findings if finding.severity == "warning")
    measures = {
        "blockers": sum(finding.severity == "error" for finding in findings),
        "conditions": len(conditions),
        "proven": len(gate.proven),
        "assessments": len(assessments),
        "assessments_passed": sum(each.proven for each in assessments),
    }
    return Analysis(measures=measures, findings=tuple(findings), problems=tuple(problems), gaps=conditions)


def _objections(assessment: api.Standing) -> Iterator[Finding]:
    name, verdict = assessment.name, assessment.verdict
    retire = f"If it no longer applies: wicked-testing gate --forget {shlex.quote(name)}"
    if not assessment.intact:
        yield Finding("error", f"{name}: its evidence does not verify; see wicked-testing verify", rule="tampered")
    elif verdict in ("FAIL", "INCONCLUSIVE"):
        # An edit is no evidence of a fix, so it blocks until it is run again.
        when = "on this source" if assessment.fresh else "in its last run, on other source"
        said = f"it is {verdict} {when}. Fix the cause and run it again. {retire}"
        yield Finding("error", f"{name}: {said}", rule="failed", rank=1)
    elif not assessment.fresh:
        said = f"its {verdict} is on other source, or was pruned. Run it again. {retire}"
        yield Finding("warning", f"{name}: {said}", rule="stale")
    else:
        if verdict != "PASS":
            yield Finding("warning", f"{name}: it left a part out, and is {verdict}", rule="partial")
        if assessment.edited_after_report:
            edited = assessment.edited_after_report
            yield Finding("warning", f"{name}: {edited} was edited after its report", edited, rule="stale-report")
        if assessment.failed_before:
            said = "it was FAIL earlier on this same source, with other gates or another report"
            yield Finding("warning", f"{name}: {said}", rule="changed-to-pass")


specialist = bundled(
    NAME,
    Assessment(
        takes_paths=True,
        analyse=_analyse,
        measures=("blockers", "conditions", "proven", "assessments", "assessments_passed"),
        gates=("blockers==0",),
        options={"required": ""},
        decisions={"PASS": "GO", "PARTIAL": "CONDITIONAL", "INCONCLUSIVE": "NO-GO", "FAIL": "NO-GO"},
        limits="Only the ledger is read: not open bugs, CI, approvals or rollback plans. "
        "A specialist that never ran is missed unless the option required names it.",
    ),
)
