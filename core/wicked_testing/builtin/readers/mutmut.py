"""The totals that `mutmut export-cicd-stats` writes."""

from wicked_testing.api import Finding, Report, ReportFile, hookimpl

_VALID = {"killed": "killed", "survived": "survived", "no_tests": "no_coverage", "timeout": "timeout"}
_INVALID = ("segfault", "caught_by_type_check")


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    stats = file.json
    if not {"killed", "survived", "total", "no_tests"} <= stats.keys():
        return None
    names = (*_VALID, *_INVALID, "total", "skipped", "suspicious", "check_was_interrupted_by_user")
    counts = {name: stats.get(name, 0) for name in names}
    if not all(type(count) is int and count >= 0 for count in counts.values()):
        raise ValueError("one of its totals is not a count")
    valid, invalid = sum(counts[name] for name in _VALID), sum(counts[name] for name in _INVALID)
    # Mutants that were never checked have no count of their own.
    pending = counts["total"] - valid - invalid - counts["skipped"] - counts["suspicious"]
    checks = (
        (pending < 0, "its counts add up to more than its total"),
        (pending > 0, f"the run is unfinished: {pending} mutant(s) have no result"),
        (counts["check_was_interrupted_by_user"], "the run was interrupted"),
        (counts["suspicious"], f"{counts['suspicious']} mutant(s) are suspicious: neither killed nor survived"),
        (not valid, "no valid mutant was tested"),
    )
    findings = []
    if counts["survived"]:
        findings.append(Finding("error", f"{counts['survived']} mutant(s) survived. `mutmut results` lists them."))
    if counts["no_tests"]:
        findings.append(Finding("warning", f"No test covers {counts['no_tests']} mutant(s)."))
    measures = {measure: counts[name] for name, measure in _VALID.items()}
    return Report(
        format="mutmut",
        family="mutation",
        measures={"mutants": counts["total"], **measures, "pending": max(pending, 0), "ignored": counts["skipped"]},
        findings=tuple(findings),
        problems=tuple(problem for found, problem in checks if found),
        notes=(f"{invalid} mutant(s) crashed or failed type checks, and are not in the score.",) if invalid else (),
    )
