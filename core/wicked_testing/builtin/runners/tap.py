"""bats, and whatever else prints the Test Anything Protocol."""

import re

from wicked_testing.api import Console, ConsoleRule, Summary, TestOutcome, TestResult, hookimpl
from wicked_testing.builtin.runners.console.common import (
    Match,
    N,
    counts_in,
    failure,
)


def _point(console: Console, match: Match) -> None:
    skipped = re.search(r"(?i)(?<!\\)# *(?:skip|todo)", match[0])
    outcome: TestOutcome = "skipped" if skipped else "failed" if match["bad"] else "passed"
    if outcome == "failed":
        console.fail("test", "tap", match[0])
    name = re.sub(r"\s*(?:(?<!\\)#.*| in \d+ms)$", "", match["name"] or "").removeprefix("- ")
    # vitest puts each file's tests in braces below it, and bats reports a file that it cannot set up as a test.
    if match[0].endswith(" {"):
        console.pending["tap groups"] += 1
        return
    if match["indent"] and not console.pending["tap groups"]:
        return
    broken = outcome == "failed" and name in ("setup_file failed", "setup_suite")
    console.pending["tap broken" if broken else f"tap {outcome}"] += 1
    if name:
        console.name_test("tap", TestResult(name, outcome, broken=broken))


def _indented_point(console: Console, match: Match) -> None:
    if console.pending["tap groups"]:
        _point(console, match)


def _plan(console: Console, match: Match) -> None:
    finish(console)
    if match["node"] is not None:  # node's own totals follow
        _take_counts(console)
        console.forget_tests("tap")
        return
    console.opened["tap"] = match[0]
    if any(console.pending[f"tap {key}"] for key in _KEYS) or match["planned"] == "0":
        finish(console, always=True)


def _take_counts(console: Console) -> list[int]:
    return [console.pending.pop(f"tap {key}", 0) for key in _KEYS]


def finish(console: Console, always: bool = False) -> None:
    if not (plan := console.opened.pop("tap", None)):
        return
    passed, failed, skipped, broken, groups = _take_counts(console)
    seen = groups or passed + failed + skipped + broken
    if seen or always:
        line = plan + (" (all skipped)" if seen and not passed + failed + broken else "")
        console.summarise(Summary("tap", line, passed, failed, skipped, broken))
    if 0 < seen < int(re.findall(N, plan)[1]) and not failed + broken:
        console.begun["tap"] = plan.strip()
        console.leave_unfinished("tap")


def _totals(console: Console, match: Match) -> None:
    """Of bats on a terminal, and of ExUnit."""
    counts = counts_in(match[0])
    skipped = counts["skipped"] + counts["excluded"]
    passed = max(0, counts["test"] - skipped - counts["failure"] - counts["error"])
    console.summarise(Summary("tap", match[0], passed, counts["failure"] + counts["error"], skipped))


_KEYS = ("passed", "failed", "skipped", "broken", "groups")
_POINT = rf"(?:(?P<bad>not )ok(?= {N}| - |$)|ok(?= {N}))(?: {N})?(?: (?P<name>.*))?$"

RULES = (
    ConsoleRule(("\nok ", "\nnot ok"), rf"(?P<indent>){_POINT}", _point),
    ConsoleRule(("  ok ", "  not ok"), rf"(?P<indent> +){_POINT}", _indented_point),
    ConsoleRule(("\n1..",), rf"1\.\.(?P<planned>{N})(?: #.*)?$(?P<node>(?=(?:\n#.*){{0,20}}\n# cancelled \d))?", _plan),
    ConsoleRule(
        (" failure",), rf"{N} tests?, (?:{N} assertions?, )?{N} failures?(?:, {N} [a-z ]+)*(?:\d+ seconds?)?$", _totals
    ),
    failure("test", "tap", ("Bail out!",), r"Bail out!.*"),
)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return RULES


@hookimpl
def wicked_console_end(console: Console) -> None:
    finish(console)
