"""Clover XML, as PHPUnit, Istanbul and OpenClover write it."""

from wicked_testing.api import Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.coverage_report import Share, build_report


class _Walk:
    def __init__(self) -> None:
        self.lines: dict[str, dict[int, bool]] = {}
        self.branches: list[Share] = []
        self.stated_misses = self.listed_misses = 0
        self._open: list[str] = []
        self._file = ""

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append(tag)
        if self._open[1:2] != ["project"]:  # testproject has the tests' own coverage
            return
        if tag == "file":
            self._file = (attributes.get("path") or attributes["name"]).replace("\\", "/")
            self.lines.setdefault(self._file, {})
        elif self._open[-2:] == ["file", "line"]:
            self._add_line(attributes)
        elif self._open[-2:] == ["file", "metrics"]:
            # The tools do not mean the same by a line's truecount and falsecount, but their totals agree.
            self.branches.append(_read_share(attributes, "conditionals"))
        elif self._open[-2:] == ["project", "metrics"]:
            stated = _read_share(attributes, "statements")
            self.stated_misses += stated.total - stated.covered

    def end(self, _: str) -> None:
        self._open.pop()

    def _add_line(self, attributes: dict[str, str]) -> None:
        if "count" not in attributes:  # OpenClover's condition, whose statement is listed too
            return
        ran = float(attributes["count"]) > 0
        self.listed_misses += not ran
        if attributes.get("type") != "method":
            known, number = self.lines[self._file], int(attributes["num"])
            known[number] = ran or known.get(number, False)


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    # Cobertura's root has the same name.
    if file.xml_root != "coverage" or "<project" not in file.head:
        return None
    walk, problems = _Walk(), []
    file.walk_xml(walk.start, walk.end)
    if walk.stated_misses > walk.listed_misses:
        problems.append(f"its totals have {walk.stated_misses} missed statements, and it lists {walk.listed_misses}")
    files = [Share.of(lines) for lines in walk.lines.values()]
    return build_report("clover", files, walk.branches, walk.lines, problems)


def _read_share(metrics: dict[str, str], what: str) -> Share:
    return Share(int(metrics.get(f"covered{what}", 0)), int(metrics.get(what, 0)))
