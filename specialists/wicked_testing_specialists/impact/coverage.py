"""How many of the changed lines ran."""

from pathlib import PurePosixPath

from wicked_testing.api import (
    Analysis,
    Finding,
    Inputs,
    in_test_folder,
    is_code,
    is_test,
    match_covered_files,
    merge_hits,
)
from wicked_testing_specialists.impact.changes import Changes
from wicked_testing_specialists.source_files import some


def changed_line_coverage(inputs: Inputs, changes: Changes, files: set[str]) -> Analysis:
    if not inputs.reports:
        return Analysis()
    ran = merge_hits(match_covered_files(report.lines, inputs.root, files) for report in inputs.reports)
    findings, missing, total, covered = [], [], 0, 0
    for name in sorted(changes.files & files):
        path = PurePosixPath(name)
        # A test's own lines would raise the rate.
        if is_test(path) or in_test_folder(path) or path.name == "conftest.py":
            continue
        if name not in ran:
            missing += [name] if is_code(path) else []
            continue
        touched = changes.touched(name, set(ran[name]))
        missed = sorted(line for line in touched if not ran[name][line])
        total, covered = total + len(touched), covered + len(touched) - len(missed)
        if missed:
            message = f"changed lines that did not run: {some([str(line) for line in missed])}"
            findings.append(Finding("warning", message, name, missed[0], "uncovered-change", len(missed)))
    rate = {"changed_line_rate": 100 * covered / total} if total else {}
    return Analysis(
        measures={"changed_lines": total, "changed_lines_covered": covered, **rate},
        findings=tuple(findings),
        gaps=(f"The coverage report says nothing of {some(missing)}.",) if missing else (),
    )
