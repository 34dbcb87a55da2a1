"""The measures of each family of reports, and how several reports add up."""

import math
from collections.abc import Sequence

from wicked_testing.model.report import Measures, Report

FAMILIES = {
    "tests": "tests passed failed errors skipped flaky warned executed pass_rate examples",
    "findings": "findings errors warnings notes suppressed high_severity secrets files_scanned",
    "coverage": "lines_total lines_covered branches_total branches_covered line_rate branch_rate uncovered_files",
    "mutation": "mutants killed survived no_coverage timeout pending ignored score covered_score timeout_share",
    "load": "requests failures error_rate p95_ms p99_ms checks_failed thresholds_failed dropped_iterations exceptions",
    "accessibility": "violations critical serious incomplete violation_nodes rules_run rules_crashed",
    "traces": "spans traces error_spans orphan_spans span_names",
    "chaos": "experiments deviated actions failed_actions failed_rollbacks",
}
# Percentiles cannot be added up, so the worst stands for all.
_WORST = ("p95_ms", "p99_ms")
_SIGHTINGS = ("flaky", "warned", "examples")
_DETECTED = ("killed", "timeout")
_PERCENTAGES = {
    "pass_rate": (("passed",), ("executed",)),
    "line_rate": (("lines_covered",), ("lines_total",)),
    "branch_rate": (("branches_covered",), ("branches_total",)),
    "error_rate": (("failures",), ("requests",)),
    "score": (_DETECTED, (*_DETECTED, "survived", "no_coverage")),
    "covered_score": (_DETECTED, (*_DETECTED, "survived")),
    "timeout_share": (("timeout",), _DETECTED),
}


def list_measures(family: str) -> list[str]:
    return FAMILIES.get(family, "").split()


def add_derived_measures(family: str, counts: Measures) -> dict[str, float]:
    """With the family's percentages, which no reader has to work out. 0 of 0 is not known."""
    measures = dict(counts)
    if family == "tests" and {"tests", "skipped"} <= measures.keys():
        measures["executed"] = measures["tests"] - measures["skipped"]
    for name, (part, whole) in _PERCENTAGES.items():
        if name in list_measures(family):
            measures.pop(name, None)
            if {*part, *whole} <= measures.keys() and (total := sum(measures[each] for each in whole)):
                measures[name] = 100 * sum(measures[each] for each in part) / total
    if "timeout_share" in list_measures(family) and "score" in measures:
        measures.setdefault("timeout_share", 0)
    return measures


def combine_measures(family: str, reports: Sequence[Report]) -> dict[str, float]:
    """A measure that one of the reports lacks is not known for them all."""
    if family == "coverage":
        reports = _drop_copies(reports)
    first, *others = (report.measures for report in reports)
    shared = [name for name in first if all(name in other for other in others)]
    counts = {name: (max if name in _WORST else sum)([r.measures[name] for r in reports]) for name in shared}
    if family == "tests":
        # JUnit tells of these only where there are some, so a quiet report must not hide another's.
        counts |= {name: seen for name in _SIGHTINGS if (seen := sum(r.measures.get(name, 0) for r in reports))}
    if others and family == "coverage":
        _merge_lines(counts, reports)
    if others and family == "traces":
        counts["span_names"] = len({name for report in reports for name in report.names})
    return add_derived_measures(family, counts)


def _drop_copies(reports: Sequence[Report]) -> list[Report]:
    """One of each set of reports with the same lines, as jest writes one run in several formats.

    Merging them would lose their branches. The one with the worst branch rate is kept.
    """
    kept: list[Report] = []
    for report in sorted(reports, key=lambda each: (not each.lines, _get_branch_rate(each))):
        if not any(_is_copy(report, other) for other in kept):
            kept.append(report)
    return kept


def _get_branch_rate(report: Report) -> float:
    return add_derived_measures("coverage", report.measures).get("branch_rate", math.inf)


def _is_copy(report: Report, other: Report) -> bool:
    if report.lines:
        return report.lines == other.lines
    # A summary has only its totals to be known by.
    return bool(other.lines) and report.measures == other.measures


def _merge_lines(counts: dict[str, float], reports: Sequence[Report]) -> None:
    ran: dict[str, dict[int, bool]] = {}
    for report in reports:
        for file, lines in report.lines.items():
            known = ran.setdefault(file, {})
            known |= {number: hit or known.get(number, False) for number, hit in lines.items()}
    if len(ran) < sum(len(report.lines) for report in reports):
        # The same file is in several. Formats do not name branches alike, so those cannot be merged.
        counts.clear()
        if all(report.lines for report in reports):
            counts["lines_total"] = sum(map(len, ran.values()))
            counts["lines_covered"] = sum(sum(lines.values()) for lines in ran.values())
            counts["uncovered_files"] = sum(bool(lines) and not any(lines.values()) for lines in ran.values())
