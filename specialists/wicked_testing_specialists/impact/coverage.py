"""How many of the changed lines ran."""

import posixpath
from collections import defaultdict
from pathlib import PurePosixPath

from wicked_testing.api import Analysis, Finding, Inputs, in_test_folder, is_code, is_test
from wicked_testing_specialists.impact.changes import Changes
from wicked_testing_specialists.source_files import some


def changed_line_coverage(inputs: Inputs, changes: Changes, files: set[str]) -> Analysis:
    if not inputs.reports:
        return Analysis()
    ran = _lines_by_file(inputs, files)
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


def _lines_by_file(inputs: Inputs, files: set[str]) -> dict[str, dict[int, bool]]:
    """A report's path may be longer than ours (another machine) or shorter (from a source folder)."""
    by_name = defaultdict(list)
    for name in files:
        by_name[posixpath.basename(name)].append(name)
    ran: dict[str, dict[int, bool]] = {}
    for report in inputs.reports:
        for written, lines in report.lines.items():
            path = posixpath.normpath(written.replace("\\", "/")).removeprefix(f"{inputs.root}/")
            alike = by_name[posixpath.basename(path)]
            is_absolute = path.startswith("/") or path[1:2] == ":"
            inside = sorted((n for n in alike if path == n or (is_absolute and path.endswith(f"/{n}"))), key=len)
            fitting = inside[-1:] or [name for name in alike if name.endswith(f"/{path}")]
            if len(fitting) == 1:
                known = ran.setdefault(fitting[0], {})
                known |= {number: hit or known.get(number, False) for number, hit in lines.items()}
    return ran
