"""The Test Anything Protocol, versions 12 to 14. Only tests with no subtests are counted."""

import re
from collections.abc import Iterator

from wicked_testing.api import Case, Report, ReportFile, hookimpl
from wicked_testing.builtin.readers.case_counter import CaseCounter, is_bad
from wicked_testing.builtin.readers.frames import find_place
from wicked_testing.builtin.readers.tap_tree import Level, Point, Tree

_SIGN = re.compile(r"^(?:TAP version \d+ *$|1\.\.\d+ *(?:#|$)|(?:not )?ok (?:\d+(?: |$)|- )|Bail out!)", re.M)
_MESSAGE = re.compile(r"^(?:message|error):(?: [|>][+-]?\n| (?![|>]))(.+)", re.M)
_DURATION = re.compile(r"^duration_ms: (\d+(?:\.\d+)?)$", re.M)
_SUITE = re.compile(r"^type: 'suite'$", re.M)


@hookimpl
def wicked_read(file: ReportFile) -> Report | None:
    # TAP may follow a banner, as npm prints; but other formats can quote TAP.
    if file.xml_root or not _SIGN.search(file.head) or file.documents:
        return None
    tree, tally = Tree(file.lines()), CaseCounter()
    for problem in tree.problems:
        tally.problem(problem)
    for stream in tree.streams:
        for problem in _unmet_plans(stream, "it"):
            tally.problem(problem)
    for case in _cases(tree):
        tally.add(case)
    if not tally.bad:
        tally.compare(0, tree.footer_failures)
    return tally.report("tap", lambda: _cases(Tree(file.lines())))


def _unmet_plans(level: Level, name: str) -> Iterator[str]:
    numbers = {place if point.number is None else point.number for place, point in enumerate(level.points, 1)}
    if level.plan is None:
        yield f"{name} has no plan, so the run may not have finished"
    elif not level.is_complete:
        yield f"{name} planned {level.plan} tests and ran {len(level.points)}"
    elif numbers != set(range(1, level.plan + 1)):
        yield f"{name} repeats or leaves out a test's number"
    for point in level.points:
        if point.inner and point.directive != "todo":
            yield from _unmet_plans(point.inner, point.name or "a subtest")


def _cases(tree: Tree) -> Iterator[Case]:
    return (found for stream in tree.streams for found in _leaves(stream, "", todo=False))


def _leaves(level: Level, outer: str, todo: bool) -> Iterator[Case]:
    for place, point in enumerate(level.points, 1):
        name, excused = outer + (point.name or f"test {place}"), todo or point.directive == "todo"
        inner = list(_leaves(point.inner, f"{name} > ", excused)) if point.inner else []
        yield from inner
        duration = _get_duration(point)
        if not point.ok and not excused:
            # A parent can fail by itself, as in a hook.
            if not any(map(is_bad, inner)):
                file, line = find_place(point.detail, name) or (None, None)
                yield Case(name, "error" if inner else "failed", False, file, line, duration, _get_message(point))
        elif not inner:
            if excused or point.directive:
                yield Case(name, "skipped", duration_ms=duration)
            elif not point.inner and not _SUITE.search(point.detail):  # an empty group is no test
                yield Case(name, "passed", duration_ms=duration)


def _get_duration(point: Point) -> float | None:
    found = _DURATION.search(point.detail)
    return float(found[1]) if found else point.duration_ms


def _get_message(point: Point) -> str:
    if found := _MESSAGE.search(point.detail):
        return found[1].strip("'\"")
    # Perl and bats explain a failure in comments.
    comments = [line for line in point.detail.splitlines() if line.startswith("#")]
    return "\n".join(line.lstrip("# ") for line in comments if not line.startswith("# Subtest")).strip()
