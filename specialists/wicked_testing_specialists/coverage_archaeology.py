"""coverage-archaeologist: the untested code that changes most, and the files that a report leaves out."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path, PurePosixPath

from wicked_testing.api import Analysis, Assessment, Finding, Inputs, belongs_to_tests
from wicked_testing_specialists.bundled import bundled

_COMMITS = 1000
# Files that no coverage tool is expected to list.
_NOT_SOURCE = re.compile(
    r"(?:^|/)(?:node_modules|vendor|__mocks__|testdata|\.[^/]+)/|\.(?:d\.[cm]?ts|h|hh|hpp|(?:config|stories)\.\w+)$"
    r"|(?:^|/)(?:\.[^/]+|setup\.py|noxfile\.py|doc\.go|(?:package|module)-info\.java)$"
)
_SAME_LANGUAGE = ({".js", ".jsx", ".mjs", ".cjs"}, {".ts", ".tsx", ".mts", ".cts"}, {".cc", ".cpp", ".cxx"})


def analyse(inputs: Inputs) -> Analysis:
    project = {inputs.name(path): path for path in inputs.files()}
    ran, unplaced = _lines_by_file(inputs, project)
    churn, notes = _churn(inputs)
    findings = [finding for name, lines in ran.items() for finding in _uncovered(name, lines, churn[name])]
    measures = {}
    if unplaced:
        notes.append(f"{len(unplaced)} file(s) of the report were not found in the project, such as {min(unplaced)}.")
    if tests := sum(bool(lines and belongs_to_tests(name)) for name, lines in ran.items() if name in project):
        notes.append(f"The report counts {tests} test file(s), which raises its rates.")
    if ran.keys() - unplaced and all(report.lines for report in inputs.reports):
        missing = _missing(ran.keys() - unplaced, project)
        measures["missing_files"] = len(missing)
        for name in missing:
            message = f"Not in the report, so the rates leave it out{_changed(churn[name])}"
            findings.append(Finding("warning", message, name, rule="missing-file", rank=churn[name] + 1))
        if missing:
            notes.append(f"{len(missing)} source file(s) are not in the report: the true rates may be lower.")
    else:
        notes.append("Source files that the report leaves out could not be looked for.")
    return Analysis(measures=measures, findings=tuple(findings), notes=tuple(notes))


def _lines_by_file(inputs: Inputs, project: Mapping[str, Path]) -> tuple[dict[str, dict[int, bool]], set[str]]:
    """Under the project's names, and those that it has no name for."""
    by_name: dict[str, list[str]] = {}
    for name in project:
        by_name.setdefault(posixpath.basename(name), []).append(name)
    ran: dict[str, dict[int, bool]] = {}
    for report in inputs.reports:
        home = inputs.name(Path(posixpath.normpath(inputs.root / report.path)))
        for written, lines in report.lines.items():
            path = posixpath.normpath(written.replace("\\", "/")).removeprefix(f"{inputs.root}/")
            exact = written.startswith(f"{inputs.root}/")
            found = None if exact else _match(path, by_name.get(posixpath.basename(path), []), home)
            known = ran.setdefault(found or path, {})
            known |= {number: hit or known.get(number, False) for number, hit in lines.items()}
    return ran, ran.keys() - project.keys()


def _match(path: str, candidates: list[str], report: str) -> str | None:
    """A report may come from another checkout, or start its paths at a package. One must end with the other."""
    path = re.sub(r"^(?:\.\./)+", "", path)

    def fit(name: str) -> tuple[int, int, bool]:
        nearness = len(PurePosixPath(posixpath.commonpath([f"/{name}", f"/{report.lstrip('/')}"])).parts)
        return min(len(name), len(path)), nearness, name == path

    fitting = [name for name in candidates if f"/{path}".endswith(f"/{name}") or name.endswith(f"/{path}")]
    best = sorted(fitting, key=fit, reverse=True)[:2]
    return best[0] if best and (len(best) == 1 or fit(best[0]) != fit(best[1])) else None


def _churn(inputs: Inputs) -> tuple[Counter[str], list[str]]:
    """How many of the latest commits changed each file."""
    flags = ("--format=", "--name-only", "--relative", "--no-renames", "--no-show-signature", "-z")
    if not (log := inputs.git("log", f"-{_COMMITS}", *flags, "--", ".")):
        return Counter(), ["There is no git history, so uncovered code is ranked by its size alone."]
    shallow = (inputs.git("rev-parse", "--is-shallow-repository") or "").strip() == "true"
    notes = ["The clone is shallow, so the ranking sees only part of the history."] if shallow else []
    return Counter(name.strip("\n") for name in log.split("\0")), notes


def _changed(commits: int) -> str:
    return f"; the file changed in {commits} commit{'s' * (commits > 1)}" if commits else ""


def _uncovered(name: str, lines: Mapping[int, bool], commits: int) -> Iterator[Finding]:
    """Ranked by churn, then by size. A range runs on over the blank lines and comments in it."""
    for hit, group in groupby(sorted(lines), key=lines.__getitem__):
        if not hit:
            numbers = list(group)
            whole = len(numbers) == len(lines)
            where = f"Lines {numbers[0]}-{numbers[-1]}" if numbers[1:] else f"Line {numbers[0]}"
            message = ("No line of this file ran" if whole else f"{where} never ran") + _changed(commits)
            rank = commits + len(numbers) / (len(numbers) + 1)
            yield Finding("warning", message, name, numbers[0], "uncovered-file" if whole else "uncovered-lines", rank)


def _missing(reported: set[str], project: Mapping[str, Path]) -> list[str]:
    """A file that no test imports is often left out of the report, and so raises the rate."""
    sources = [PurePosixPath(name) for name in reported if not belongs_to_tests(name)]
    suffixes = {path.suffix for path in sources} - {""}
    suffixes = suffixes.union(*(language for language in _SAME_LANGUAGE if language & suffixes))
    folders = {path.parent for path in sources}
    # Packages beside the reported ones count too, but the project's root does not stand for all that is under it.
    trees = {folder for folder in folders if folder.parts}
    for top in {tree.parts[0] for tree in trees}:
        trees.add(PurePosixPath(posixpath.commonpath([tree for tree in trees if tree.parts[0] == top])))
    return [
        name
        for name, file in project.items()
        if name not in reported
        and (path := PurePosixPath(name)).suffix in suffixes
        and (path.parent in folders or not trees.isdisjoint(path.parents))
        and not (belongs_to_tests(name) or _NOT_SOURCE.search(name))
        and file.stat().st_size
    ]


specialist = bundled(
    "coverage-archaeologist",
    Assessment(
        reads=("coverage",),
        gates=("line_rate>=80", "branch_rate>=70"),
        optional=("branch_rate",),
        analyse=analyse,
        measures=("missing_files",),
        limits="Coverage shows which lines ran, not that a test checked them. Files that the report leaves out are "
        f"looked for only in its languages and folders. Churn is per file, over the last {_COMMITS} commits, and does "
        "not follow renames.",
    ),
)
