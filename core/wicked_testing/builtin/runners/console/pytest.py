"""What pytest prints."""

import re

from wicked_testing.api import Console, ConsoleRule, Summary, TestResult
from wicked_testing.builtin.runners.console.common import (
    Match,
    N,
    before,
    beginning,
    counts_in,
    written_snapshots,
)

_COUNT = rf"{N} (?:subtests? )?(?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|reruns?|retried)"
_SECONDS = r" in [\d.]+ ?s(?:econds)?(?: \([\w:, ]+\))?(?: =+)? *$"


def _totals(console: Console, match: Match) -> None:
    counts = counts_in(match[0])
    passed, failed = counts["passed"] + counts["xpassed"], counts["failed"]
    summary = Summary("pytest", match[0], passed, failed, counts["skipped"] + counts["xfailed"], counts["error"])
    retried = 0 if summary.is_bad else min(passed, counts["rerun"] + counts["retried"])
    console.summarise(summary._replace(retried=retried, listed=bool(re.search(r"\d tests? collected", match[0]))))


def _only_skips(console: Console, match: Match) -> None:
    # With -qq the progress line is all there is.
    if not before(match, 2).endswith("%]") and not re.match(
        r"[^%]{0,2000}? in [\d.]+s", match.string[match.end() :][:2100]
    ):
        console.summarise(Summary("pytest", match[0], skipped=len(match[1])))


def _failed_test(console: Console, match: Match) -> None:
    console.fail("test", "pytest", match[0])
    name, _, message = match[1].partition(" - ")
    console.name_test("pytest", TestResult(name, "failed", name.partition("::")[0], None, message, "::" not in name))


def _interrupted(console: Console, match: Match) -> None:
    console.begun["pytest"] = match[0].strip("\n! ")
    console.leave_unfinished("pytest")


RULES = (
    beginning("pytest", " test session starts ", r"=+ test session starts =+$"),
    ConsoleRule(
        (" in ",),
        rf"(?:=+ )?(?:{_COUNT}|no tests ran|(?:no|{N}(?:/{N})?) tests? collected(?: \({N} deselected\))?)"
        rf"(?:, {N} [a-z ]{{1,24}}?)*{_SECONDS}",
        _totals,
    ),
    ConsoleRule(("[100%]",), r"([sx]+) +\[100%\]$", _only_skips),
    ConsoleRule(("\nFAILED ", "\nERROR "), r"(?:FAILED|ERROR) (\S+\.py(?:::\S.*| - .*)?)$", _failed_test),
    ConsoleRule(
        ("! _pytest.outcomes.Exit", "! KeyboardInterrupt"),
        r"!+ (?:_pytest.outcomes.Exit|KeyboardInterrupt).*",
        _interrupted,
    ),
    written_snapshots("pytest", " snapshot", rf"(?:{N} snapshots? \w+\. )*{N} snapshots? (?:generated|updated)\..*"),
)
