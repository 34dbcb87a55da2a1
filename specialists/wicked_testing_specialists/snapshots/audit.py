"""Audits the snapshot files among the inputs."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from wicked_testing.api import Analysis, Finding, Inputs
from wicked_testing_specialists.snapshots.history import history_findings, why_unknown
from wicked_testing_specialists.snapshots.layouts import Entry, Layout, entries_of, is_snapshot, layout_of
from wicked_testing_specialists.snapshots.owners import Owns, owner_of
from wicked_testing_specialists.source_files import UnreadableError, some


def audit(inputs: Inputs) -> Analysis:
    if wrong := [key for key, value in inputs.options.items() if not value.isdecimal()]:
        return Analysis(problems=(f"the option {wrong[0]} must be a whole number",))
    limits = {key: int(value) for key, value in inputs.options.items()}
    files = {inputs.name(path): path for path in inputs.files() if is_snapshot(Path(inputs.name(path)))}
    findings: list[Finding] = []
    owners: dict[tuple[str, Path], Owns] = {}
    gaps, unknown, entries = [], [], 0
    for name, path in files.items():
        if not (layout := layout_of(path)):
            unknown.append(name)
        elif not layout.test_file.is_file():
            message = f"its test file {inputs.name(layout.test_file)} is gone"
            findings.append(Finding("error", message, name, rule="orphaned-file", rank=1))
        else:
            try:
                found = entries_of(path, layout)
                if (key := (layout.tool, layout.test_file)) not in owners:
                    owners[key] = owner_of(layout)
            except UnreadableError as error:
                gaps.append(f"{name} or its test file could not be read: {error}")
                continue
            entries += len(found)
            findings += (*_unowned(name, found, layout, owners[key]), *_oversized(name, path, found, limits))
    if unknown:
        gaps.append(f"The tests behind {some(unknown)} are not known: the layout is not one that is read.")
    if not entries and not findings:
        return Analysis(problems=("no snapshot that can be audited was found", *gaps))
    if not (why := why_unknown(inputs)):
        findings += history_findings(inputs, list(files), limits["max_age_days"])
    counts = Counter(finding.rule for finding in findings)
    if counts["unchecked-entry"]:
        gaps.append(f"Only a run can tell whether {counts['unchecked-entry']} of the entries are still used.")
    measures = {
        "snapshot_files": len(files),
        "entries": entries,
        "orphans": counts["orphaned-file"] + counts["orphaned-entry"],
        "orphaned_files": counts["orphaned-file"],
        "orphaned_entries": counts["orphaned-entry"],
        "unchecked_entries": counts["unchecked-entry"],
        "oversized": counts["oversized"],
        **({} if why else {"old": counts["old"], "changed_with_source": counts["changed-with-source"]}),
    }
    notes = (f"Ages and changes were not looked at: {why}.",) if why else ()
    return Analysis(measures=measures, findings=tuple(findings), gaps=tuple(gaps), notes=notes)


def _unowned(name: str, entries: list[Entry], layout: Layout, owns: Owns) -> Iterator[Finding]:
    for entry in entries:
        if (owned := owns(entry.name)) is None:
            message = f"{entry.name!r} may come from a generated test or a helper of {layout.test_file.name}"
            yield Finding("note", message, name, entry.line, "unchecked-entry")
        elif not owned:
            message = f"no test in {layout.test_file.name} takes the snapshot {entry.name!r}"
            yield Finding("error", message, name, entry.line, "orphaned-entry")


def _oversized(name: str, path: Path, entries: list[Entry], limits: dict[str, int]) -> Iterator[Finding]:
    long = [entry for entry in entries if entry.lines > limits["max_lines"]]
    for entry in long:
        yield Finding("warning", f"{entry.name!r} has {entry.lines} lines", name, entry.line, "oversized", entry.lines)
    if not long and (size := path.stat().st_size / 1024) > limits["max_kb"]:
        yield Finding("warning", f"it takes {size:.0f} kB", name, rule="oversized", rank=size)
