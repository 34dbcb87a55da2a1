"""Cobertura XML, as coverage.py, gcovr, Istanbul and Coverlet write it."""

import posixpath
import re
from pathlib import Path

from wicked_testing.api import Report, ReportFile, hookimpl

_CONDITIONS = re.compile(r"\((\d+)\s*/\s*(\d+)\)")
_ROUNDING = 0.005  # some tools write rates with two digits


class _Walk:
    def __init__(self) -> None:
        self.header: dict[str, str] = {}
        self.sources: list[str] = []
        self.lines: dict[str, dict[int, bool]] = {}
        self.branches: dict[tuple[str, int], tuple[int, int]] = {}
        self.listed = self.listed_hits = 0  # before classes that share a line are merged
        self._open: list[str] = []
        self._file = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if not self._open:
            self.header = attributes
        elif tag == "source":
            self.sources.append("")
        elif tag == "class":
            self._file = attributes.get("filename") or attributes["name"]
            self.lines.setdefault(self._file, {})
        elif tag == "line" and self._open[-2:] == ["class", "lines"]:  # methods repeat their class's lines
            number, hit, known = int(attributes["number"]), float(attributes["hits"]) > 0, self.lines[self._file]
            known[number] = hit or known.get(number, False)
            self.listed, self.listed_hits = self.listed + 1, self.listed_hits + hit
            if found := _CONDITIONS.search(attributes.get("condition-coverage", "")):
                taken, total = self.branches.get((self._file, number), (0, 0))
                self.branches[self._file, number] = max(taken, int(found[1])), max(total, int(found[2]))
        self._open.append(tag)

    def end(self, _: str) -> None:
        self._open.pop()

    def text(self, text: str) -> None:
        if self._open[-1:] == ["source"]:
            self.sources[-1] += text

    def stated(self, what: str) -> tuple[int, int]:
        """The header's covered and total, or zeros."""
        covered, total = self.header.get(f"{what}-covered"), self.header.get(f"{what}-valid")
        return (int(float(covered)), int(float(total))) if covered and total else (0, 0)


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    # Clover's root has the same name.
    if file.xml_root != "coverage" or not re.search(r"line-rate\s*=|<packages\b", file.head):
        return None
    walk = _Walk()
    file.walk_xml(walk.start, walk.end, walk.text)
    total, covered = sum(map(len, walk.lines.values())), sum(sum(each.values()) for each in walk.lines.values())
    unrun = sum(bool(each) and not any(each.values()) for each in walk.lines.values())
    measures = {"lines_total": total, "lines_covered": covered, "uncovered_files": unrun}
    problems, notes = [], []
    if not total:
        problems.append("it measures no lines")
    elif (stated := _stated_rate(walk)) < min(covered / total, walk.listed_hits / walk.listed):
        problems.append(f"its header says about {stated:.0%} of lines ran, and its lines say {covered / total:.0%}")
    taken, branches = (sum(each[side] for each in walk.branches.values()) for side in (0, 1))
    stated_taken, stated_branches = walk.stated("branches")
    # Istanbul lists no branch on a line without a statement, so only the header has them all.
    if stated_branches and (not branches or stated_taken / stated_branches < taken / branches):
        taken, branches = stated_taken, stated_branches
        notes.append("The branch counts are the header's, since its lines leave some out.")
    if branches:
        measures |= {"branches_total": branches, "branches_covered": taken}
    sources = [source.strip().replace("\\", "/") for source in walk.sources if source.strip()]
    lines: dict[str, dict[int, bool]] = {}
    for name, ran in walk.lines.items():
        lines.setdefault(_joined(name.replace("\\", "/"), sources, file.path), {}).update(ran)
    return Report(
        format="cobertura",
        family="coverage",
        measures=measures,
        lines=lines,
        problems=tuple(problems),
        notes=tuple(notes),
    )


def _stated_rate(walk: _Walk) -> float:
    covered, total = walk.stated("lines")
    return covered / total if total else float(walk.header.get("line-rate", "1").replace(",", ".")) + _ROUNDING


def _joined(name: str, sources: list[str], report: Path | None) -> str:
    """A class does not say which of the sources it is under."""
    if re.match(r"/|[A-Za-z]:/", name):
        return name
    paths = [posixpath.normpath(posixpath.join(source, name)) for source in sources]
    if len(paths) > 1:
        folders = report.absolute().parents if report else [Path()]
        paths = [path for path in paths if any((folder / path).is_file() for folder in folders)]
    return paths[0] if paths else name
