"""Which changed lines ran. Files are named from the project's root, and lines are counted from 1."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from attrs import field, frozen

LineHits = Mapping[str, Mapping[int, bool]]  # by file: whether each line of code ran

_NO_CODE = re.compile(r"(?:[\s{}()\[\];,]|else\b|try\b|finally\b|do\b|default:)*(?://.*|/\*.*)?|\s*\*(?:[\s/].*)?")


@frozen
class LineWatch:
    """The changed lines that a run is to measure."""

    lines: Mapping[str, Sequence[int]]
    own_run: bool = False  # The run is made in a copy, for this alone. So measuring may change what it prints.


@frozen
class LineReport:
    """What a runner plugin saw of the watched lines."""

    hits: LineHits = field(factory=dict)  # A file that could not be measured is left out.
    unsure: frozenset[str] = frozenset()  # files that may have run where the plugin could not see
    needs_own_run: bool = False  # The unsure files can be measured in a run that is made for it.
    tests: Mapping[tuple[str, int], Sequence[str]] = field(factory=dict)  # in such a run: the tests that reach a line


def merge_line_reports(reports: Sequence[LineReport]) -> LineReport:
    """A line ran if any of the reports says so."""
    return LineReport(
        merge_hits(report.hits for report in reports),
        frozenset(path for report in reports for path in report.unsure),
        any(report.needs_own_run for report in reports),
        {place: names for report in reports for place, names in report.tests.items()},
    )


def merge_hits(all_hits: Iterable[LineHits]) -> dict[str, dict[int, bool]]:
    """Joins several measures of lines. A line ran if any of them says so."""
    merged: dict[str, dict[int, bool]] = {}
    for hits in all_hits:
        for path, lines in hits.items():
            known = merged.setdefault(path, {})
            known |= {number: ran or known.get(number, False) for number, ran in lines.items()}
    return merged


def match_covered_files(hits: LineHits, root: Path, files: Iterable[str]) -> dict[str, dict[int, bool]]:
    """A coverage report's lines, under the names that its files have among the project's `files`.

    A report's path may be longer than ours (another machine) or shorter (from a source folder).
    """
    by_name = defaultdict(list)
    for name in files:
        by_name[posixpath.basename(name)].append(name)
    matched = []
    for written, lines in hits.items():
        path = posixpath.normpath(written.replace("\\", "/")).removeprefix(f"{root}/")
        alike = by_name[posixpath.basename(path)]
        is_absolute = path.startswith("/") or path[1:2] == ":"
        inside = sorted(
            (name for name in alike if path == name or (is_absolute and path.endswith(f"/{name}"))), key=len
        )
        fitting = inside[-1:] or [name for name in alike if name.endswith(f"/{path}")]
        if len(fitting) == 1:
            matched.append({fitting[0]: lines})
    return merge_hits(matched)


def holds_code(line: str) -> bool:
    """False for a line, in a language with braces, that is blank, a comment, or only opens or closes a block."""
    return not _NO_CODE.fullmatch(line)
