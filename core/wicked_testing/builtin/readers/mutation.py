"""The mutation-testing-report-schema, which Stryker and Infection write."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from wicked_testing.api import Finding, Report, ReportFile, hookimpl, shorten

_MEASURES = {
    "Killed": "killed",
    "Survived": "survived",
    "NoCoverage": "no_coverage",
    "Timeout": "timeout",
    "Pending": "pending",
    "Ignored": "ignored",
}
_VALID = ("Killed", "Survived", "NoCoverage", "Timeout")
_INVALID = ("CompileError", "RuntimeError")


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    files = file.json.get("files")
    if not isinstance(files, dict) or not (files or "schemaVersion" in file.json):
        return None
    if files and not any(isinstance(each, dict) and "mutants" in each for each in files.values()):
        return None
    statuses = Counter(str(mutant.get("status")) for each in files.values() for mutant in each["mutants"])
    problems, notes = [], []
    if statuses["Pending"]:
        problems.append(f"the run is unfinished: {statuses['Pending']} mutant(s) are pending")
    if unknown := sorted(statuses.keys() - {*_MEASURES, *_INVALID}):
        problems.append(f"some mutants have a status that the schema does not define: {', '.join(unknown)}")
    if not any(statuses[status] for status in _VALID):
        problems.append("no valid mutant was tested")
    if invalid := sum(statuses[status] for status in _INVALID):
        notes.append(f"{invalid} mutant(s) did not compile or broke the test runner, and are not in the score.")
    return Report(
        format="mutation",
        family="mutation",
        measures={"mutants": statuses.total(), **{name: statuses[status] for status, name in _MEASURES.items()}},
        findings=tuple(finding for name, each in files.items() for finding in _undetected(name, each["mutants"])),
        problems=tuple(problems),
        notes=tuple(notes),
    )


def _undetected(name: str, mutants: list[dict[str, Any]]) -> Iterator[Finding]:
    """Survivors come first, since a test runs that code and misses the change; then the file with the most."""
    missed = [mutant for mutant in mutants if mutant.get("status") in ("Survived", "NoCoverage")]
    for mutant in sorted(missed, key=lambda mutant: _line(mutant) or 0):
        change = shorten(" ".join(str(mutant.get("replacement") or mutant.get("description") or "").split()), 100)
        survived = mutant["status"] == "Survived"
        message = ("A mutant survived" if survived else "No test covers a mutant") + (f": {change}" if change else "")
        rule = mutant.get("mutatorName", "")
        yield Finding("error" if survived else "warning", message, name, _line(mutant), rule, len(missed))


def _line(mutant: dict[str, Any]) -> int | None:
    line: int | None = mutant.get("location", {}).get("start", {}).get("line")
    return line
