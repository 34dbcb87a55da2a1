"""Parses TAP into a tree. Subtests are indented: before their parent, or after it in braces."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from wicked_testing.builtin.readers.frames import LONGEST_TRACE

_PLAN = re.compile(r"1\.\.(\d{1,18})\s*(?:#.*)?$")
_POINT = re.compile(r"(not )?ok(?:\s+(\d{1,18})(?![\w.]))?(?=$|[\s#])\s*(?:-(?:\s+|$))?(.*)")
_DIRECTIVE = re.compile(r"(?<!\S)#\s*(skip|todo\b)", re.I)
_TIME = re.compile(r"(?<!\S)# time=.*|(?<!\S)in \d+m?s(?:ec)?$")
_MILLISECONDS = re.compile(r"(?<!\S)(?:# time=|in )(\d+(?:\.\d+)?)ms\b")
_FOOTER = re.compile(r"# (?:fail|cancelled)\s+(\d{1,18})$")


@dataclass(slots=True)
class Point:
    ok: bool
    number: int | None
    name: str
    directive: str  # "skip", "todo" or ""
    opens: bool  # its subtests follow it
    inner: "Level | None" = None
    detail: str = ""  # its YAML block and the comments after it
    duration_ms: float | None = None  # when its own line says


@dataclass(slots=True)
class Level:
    indent: int = 0
    plan: int | None = None
    points: list[Point] = field(default_factory=list)

    @property
    def is_complete(self) -> bool:
        return self.plan == len(self.points)


class Tree:
    def __init__(self, lines: Iterable[str]) -> None:
        self.streams = [Level()]  # several, when the output of several programs was joined
        self.problems: list[str] = []
        self.footer_failures = 0
        self._open = [self.streams[0]]
        self._last: Point | None = None
        self._yaml: int | None = None  # the indent of the block that is being read
        self._may_start_yaml = False
        for line in lines:
            if text := line.strip():
                self._read(text, len(line) - len(line.lstrip()))
        if self._yaml is not None or len(self._open) > 1:
            self.problems.append("it is cut short inside a test")
        self._adopt(self._close(0))

    def _read(self, text: str, indent: int) -> None:
        if self._in_yaml(text, indent):
            self._describe(text)
        elif found := _POINT.match(text):
            self._point(found, indent)
        elif found := _PLAN.match(text):
            self._plan(int(found[1]), indent)
        elif text.lower().startswith("bail out!"):
            self.problems.append(f"the run stopped early: {text}")
        elif text == "}" and self._parent_in_braces(indent):
            self._adopt(self._close(indent))
            self._open[-1].points[-1].opens = False
        elif text == "{" and self._last and indent == self._open[-1].indent:
            self._last.opens = True
        elif not indent and (found := _FOOTER.match(text)):
            self.footer_failures += int(found[1])
        elif self._last and not self._last.ok:
            self._describe(text)

    def _in_yaml(self, text: str, indent: int) -> bool:
        if self._yaml is not None and indent >= self._yaml:
            if text == "..." and indent == self._yaml:
                self._yaml = None
            return True
        starts = text == "---" and self._may_start_yaml and indent > self._open[-1].indent
        self._yaml = indent if starts else None
        self._may_start_yaml = self._may_start_yaml and text.startswith("#")
        return starts

    def _describe(self, text: str) -> None:
        if self._last and len(self._last.detail) < LONGEST_TRACE:
            self._last.detail += f"{text[:LONGEST_TRACE]}\n"

    def _parent_in_braces(self, indent: int) -> bool:
        return any(level.indent == indent and level.points and level.points[-1].opens for level in self._open)

    def _point(self, found: re.Match[str], indent: int) -> None:
        if found[0] == "ok" and not indent and self._open[0].is_complete:
            return  # prove's own word on the file
        number, rest = int(found[2]) if found[2] else None, found[3]
        directive = _DIRECTIVE.search(rest)
        name = _TIME.sub("", rest[: directive.start()] if directive else rest.removesuffix("{")).strip()
        name = re.sub(r"\\([#\\])", r"\1", name)
        inner = self._close(indent)
        level = self._level(indent, starts=number == 1)
        self._last = Point(not found[1], number, name, directive[1].lower() if directive else "", rest.endswith("{"))
        self._last.inner, self._may_start_yaml = inner, True
        if time := _MILLISECONDS.search(rest, len(name)):
            self._last.duration_ms = float(time[1])
        level.points.append(self._last)

    def _plan(self, count: int, indent: int) -> None:
        self._adopt(self._close(indent))
        level = self._level(indent, starts=True)
        if level.plan is not None:
            self.problems.append(f"a plan of {level.plan} is followed by another before it was met")
        level.plan = count

    def _level(self, indent: int, starts: bool) -> Level:
        if indent > self._open[-1].indent:
            self._open.append(Level(indent))
        elif starts and not indent and self._open[0].is_complete:
            self._open[0] = Level()
            self.streams.append(self._open[0])
        return self._open[-1]

    def _close(self, indent: int) -> Level | None:
        """Ends the deeper levels, and returns the one whose parent is still to come."""
        closed = None
        while self._open[-1].indent > indent:
            self._adopt(closed)
            closed = self._open.pop()
        return closed

    def _adopt(self, level: Level | None) -> None:
        if not level:
            return
        points = self._open[-1].points
        if points and points[-1].opens and not points[-1].inner:
            points[-1].inner = level
        else:
            # Its parent never came. Its tests still count.
            self.streams.append(level)
            self.problems.append("it has subtests that belong to no test")
