"""JaCoCo XML. Its counters repeat at every level, so only the root's are the measures."""

import re

from attrs import define, field

from wicked_testing.api import Report, ReportFile, hookimpl


@define
class _Source:
    path: str
    group: str
    lines: dict[int, bool | None] = field(factory=dict)  # gcovr does not say whether a line ran
    missed: int = 0
    covered: int = 0


class _Walk:
    def __init__(self) -> None:
        self.counters: dict[str, tuple[int, int]] = {}
        self.sources: list[_Source] = []
        self._open: list[tuple[str, str]] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        parent, parent_name = self._open[-1] if self._open else ("", "")
        if tag == "sourcefile":
            group = "/".join(name for kind, name in self._open if kind == "group")
            self.sources.append(_Source("/".join(filter(None, [parent_name, attributes["name"]])), group))
        elif tag == "line" and parent == "sourcefile":
            known = "ci" in attributes or "mi" in attributes
            self.sources[-1].lines[int(attributes["nr"])] = int(attributes.get("ci", 0)) > 0 if known else None
        elif tag == "counter":
            counts = int(attributes["missed"]), int(attributes["covered"])
            if parent == "report":
                self.counters[attributes["type"]] = counts
            elif parent == "sourcefile" and attributes["type"] == "LINE":
                self.sources[-1].missed, self.sources[-1].covered = counts
        self._open.append((tag, attributes.get("name", "")))

    def end(self, _: str) -> None:
        self._open.pop()


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    if file.xml_root != "report" or not re.search(r"(?i:jacoco)|<(?:sessioninfo|counter|sourcefile)\b", file.head):
        return None
    walk = _Walk()
    file.walk_xml(walk.start, walk.end)
    measures: dict[str, int] = {}
    problems, notes = [], []
    for kind, what in (("LINE", "lines"), ("BRANCH", "branches")):
        if kind in walk.counters:
            measures |= {f"{what}_total": sum(walk.counters[kind]), f"{what}_covered": walk.counters[kind][1]}
    listed_misses = sum(max(each.missed, [*each.lines.values()].count(False)) for each in walk.sources)
    if not measures.get("lines_total"):
        problems.append("it measures no lines")
    elif listed_misses > walk.counters["LINE"][0]:
        problems.append(f"its files have {listed_misses} missed lines, and its total says {walk.counters['LINE'][0]}")
    if walk.sources:
        unrun = (each for each in walk.sources if not each.covered and not any(each.lines.values()))
        measures["uncovered_files"] = sum(bool(each.missed) or False in each.lines.values() for each in unrun)
    lines = _lines(walk.sources)
    if not lines and not problems:
        notes.append("It has totals, but does not say which lines ran.")
    return Report(
        format="jacoco",
        family="coverage",
        measures=measures,
        lines=lines,
        problems=tuple(problems),
        notes=tuple(notes),
    )


def _lines(sources: list[_Source]) -> dict[str, dict[int, bool]]:
    """Of every file or of none: a part would be taken for the whole when reports are merged."""
    lines: dict[str, dict[int, bool]] = {}
    for source in sources:
        if None in source.lines.values() or (source.missed + source.covered and not source.lines):
            return {}
        path = f"{source.group}/{source.path}" if source.path in lines else source.path
        lines[path] = {number: bool(hit) for number, hit in source.lines.items()}
    return lines
