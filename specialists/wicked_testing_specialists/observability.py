"""observability-test-engineer: whether a run's traces are whole, and have the spans that they should."""

import re

from wicked_testing.api import Analysis, Assessment, Finding, Inputs
from wicked_testing_specialists.bundled import bundled

_IDENTIFIER = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{16,}\b|(?<=[/=])\d+(?![\w.])", re.I)


def analyse(inputs: Inputs) -> Analysis:
    seen = {name for report in inputs.reports for name in report.names}
    required = dict.fromkeys(filter(None, map(str.strip, inputs.options["spans"].split(","))))
    missing = [name for name in required if name not in seen]
    findings = [Finding("error", f"No span is named {name!r}", rule="missing-span", rank=3) for name in missing]
    shapes: dict[str, list[str]] = {}
    for name in sorted(seen):
        shapes.setdefault(_IDENTIFIER.sub("{id}", name), []).append(name)
    findings += [
        Finding(
            "warning", f"{len(names)} span names differ only by an id: {shape}", rule="cardinality", rank=len(names)
        )
        for shape, names in shapes.items()
        if len(names) > 1
    ]
    read = (finding for report in inputs.reports for finding in report.findings)
    hidden = sum(finding.rule == "unmarked-error" and finding.severity == "error" for finding in read)
    return Analysis(
        measures={"missing_spans": len(missing), "hidden_errors": hidden},
        findings=tuple(findings),
        notes=() if required else ("No span was required. Name those that must be there with --set spans=A,B.",),
    )


specialist = bundled(
    "observability-test-engineer",
    Assessment(
        reads=("traces",),
        gates=("orphan_spans==0", "error_spans==0", "hidden_errors==0", "missing_spans==0", "span_names<=100"),
        analyse=analyse,
        measures=("missing_spans", "hidden_errors"),
        options={"spans": ""},
        limits="Only traces are read: not metrics, logs, alerts or required attributes. A span's parent is looked for "
        "in the same file, so join the services' exports into one.",
    ),
)
