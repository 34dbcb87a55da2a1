"""Playwright's test runner."""

import re

from wicked_testing.api import Console, ConsoleRule, Summary, hookimpl
from wicked_testing.builtin.runners.console.common import (
    Match,
    N,
    no_tests,
)

_WORDS = ("passed", "flaky", "failed", "interrupted", "skipped")


def _start(console: Console, match: Match) -> None:
    finish(console)
    console.opened["playwright"] = ""


def _count(console: Console, match: Match) -> None:
    # Output trimmed to its end has no first line, but a list of tests under the count is as good a sign.
    if re.match(r"\n    \S.* › ", match.string[match.end() : match.end() + 500]):
        console.opened.setdefault("playwright", "")
    if "playwright" in console.opened:
        console.opened["playwright"] = f"{console.opened['playwright'][:200]} {match[0].strip()}"
        console.pending[f"playwright {match['word']}"] += int(match["count"])


def finish(console: Console) -> None:
    if line := console.opened.pop("playwright", ""):
        passed, flaky, failed, interrupted, skipped = (console.pending.pop(f"playwright {word}", 0) for word in _WORDS)
        console.summarise(Summary("playwright", line, passed + flaky, failed, skipped, interrupted, retried=flaky))


RULES = (
    no_tests("playwright", "No tests found", r"Error: No tests found\.?$"),
    ConsoleRule((" worker",), rf"Running {N} tests? using {N} workers?\b", _start),
    ConsoleRule(
        tuple(f" {word}" for word in _WORDS), rf"  (?P<count>{N}) (?P<word>{'|'.join(_WORDS)})(?: \([\w.]+\))?$", _count
    ),
)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return RULES


@hookimpl
def wicked_console_end(console: Console) -> None:
    finish(console)
