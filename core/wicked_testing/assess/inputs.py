"""Sorts what a user names into reports and other paths."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from wicked_testing.assess.families import add_derived_measures
from wicked_testing.assess.reading import DAMAGED, LIMIT, UNKNOWN, open_subject, read_report
from wicked_testing.model.assessment import Assessment, Inputs
from wicked_testing.model.report import Report
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.registry import Registry
from wicked_testing.source import git
from wicked_testing.source.listing import read_source

_REPORT_SUFFIXES = (
    *(".xml", ".trx", ".json", ".jsonl", ".ndjson", ".sarif", ".tap", ".info", ".lcov", ".csv"),
    *(".out", ".cov", ".coverprofile"),  # Go's cover profile has no fixed name
)


class Sorted(NamedTuple):
    reports: list[tuple[Subject, Report]]
    paths: list[Path]
    problems: list[str]
    notes: list[str]


def sort_inputs(registry: Registry, assessment: Assessment, named: Sequence[Subject]) -> Sorted:
    families, found = (*assessment.reads, *assessment.also_reads), Sorted([], [], [], [])
    for subject, in_folder in _expand_paths(named, assessment):
        name, path = subject.name.removeprefix("file:"), subject.path
        is_input = assessment.takes_paths and path and path.exists()
        if is_input and path and (not families or path.is_dir() or subject.size > LIMIT):
            found.paths.append(path)
            continue
        report = read_report(registry, subject)
        if report.family in families:
            found.reports.append(
                (subject, evolve(report, measures=add_derived_measures(report.family, report.measures)))
            )
        elif is_input and path and not (report.family == DAMAGED and path.suffix.lower() in _REPORT_SUFFIXES):
            found.paths.append(path)
        elif report.family == DAMAGED or (report.family == UNKNOWN and not in_folder):
            found.problems.extend(f"{name}: {problem}" for problem in report.problems)
        elif in_folder:
            found.notes.append(f"{name} was passed over: it is not a report that this specialist reads.")
        else:
            found.problems.append(f"{name}: it is a {report.family} report, and this reads {' or '.join(families)}")
    if assessment.reads and not found.problems and not any(r.family in assessment.reads for _, r in found.reports):
        found.problems.append(f"no {' or '.join(assessment.reads)} report was given")
    return found


def _expand_paths(named: Sequence[Subject], assessment: Assessment) -> Iterator[tuple[Subject, bool]]:
    """A folder stands for the reports in it. A file that is named twice counts once."""
    seen = set()
    for given in named:
        subjects = [given]
        if in_folder := bool(given.path and given.path.is_dir() and not assessment.takes_paths):
            folder, name = Path(given.path or ""), given.name.removeprefix("file:")
            paths = sorted(p for p in folder.rglob("*") if p.suffix.lower() in _REPORT_SUFFIXES and p.is_file())
            subjects = [open_subject(path, str(name / path.relative_to(folder))) for path in paths]
        for subject in subjects:
            if (key := subject.path.resolve() if subject.path else subject.name) not in seen:
                seen.add(key)
                yield subject, in_folder


def build_inputs(root: Path, found: Sorted, options: dict[str, str]) -> Inputs:
    paths = tuple(Path(os.path.normpath(path.absolute())) for path in found.paths)

    @cache
    def files() -> list[Path]:
        return sorted({file for path in paths or (root,) for file in _files_in(path)})

    def ask_git(*arguments: str) -> str | None:
        try:
            return git.git(root, *arguments)
        except git.GitError:
            return None

    reports = tuple(report for _, report in found.reports)
    return Inputs(root=root, reports=reports, paths=paths, options=options, files=files, git=ask_git)


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [path / name for name in read_source(path).files if not name.startswith("../") and (path / name).is_file()]
