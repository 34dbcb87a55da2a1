"""Builds the report that the readers of the coverage family share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wicked_testing.api import Report

_MOST_PROBLEMS = 5


class Share(NamedTuple):
    covered: int
    total: int

    @classmethod
    def of(cls, hits: Mapping[int, bool]) -> "Share":
        return cls(sum(hits.values()), len(hits))


def add_up(shares: Sequence[Share]) -> Share:
    return Share(sum(share.covered for share in shares), sum(share.total for share in shares))


def build_report(
    format: str,
    files: Sequence[Share],
    branches: Sequence[Share],
    lines: Mapping[str, Mapping[int, bool]],
    problems: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> Report:
    """`files` and `branches` have a share for each source file."""
    all_lines, all_branches, found = add_up(files), add_up(branches), list(problems)
    measures = {
        "lines_total": all_lines.total,
        "lines_covered": all_lines.covered,
        "uncovered_files": sum(share.total > 0 and not share.covered for share in files),
    }
    if all_branches.total:
        measures |= {"branches_total": all_branches.total, "branches_covered": all_branches.covered}
    if not all_lines.total:
        found.append("it measures no lines")
    if not all(0 <= share.covered <= share.total for share in (*files, *branches)):
        found.append("it counts more as covered than there is, or less than nothing")
    return Report(
        format=format,
        family="coverage",
        measures=measures,
        lines=lines,
        problems=tuple(found[:_MOST_PROBLEMS]),
        notes=tuple(notes),
    )
