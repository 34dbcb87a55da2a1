"""CMake's ctest."""

import re

from wicked_testing.api import Console, ConsoleRule, Summary, TestOutcome, TestResult, hookimpl
from wicked_testing.builtin.runners.console.common import (
    Match,
    N,
    no_tests,
)


def _test(console: Console, match: Match) -> None:
    result = match["result"]
    skipped = result.startswith(("Skipped", "Not Run (Disabled)"))
    outcome: TestOutcome = "skipped" if skipped else "passed" if result == "Passed" else "failed"
    console.name_test("ctest", TestResult(match["name"], outcome, duration_ms=1000 * float(match["seconds"])))


def _totals(console: Console, match: Match) -> None:
    # Its total has the skipped tests, and not the disabled ones. Both are listed after it.
    listed = re.search(
        r"The following tests did not run:((?:\n\t.*)+)",
        match.string[match.end() :][:30_000].partition("Test project")[0],
    )
    skipped, disabled = (listed[1].count(f"({word})") if listed else 0 for word in ("Skipped", "Disabled"))
    failed = int(match["failed"] or 0)
    console.summarise(
        Summary("ctest", match[0], max(0, int(match["total"]) - failed - skipped), failed, skipped + disabled)
    )


RULES = (
    ConsoleRule(
        (" Test ",),
        rf" *{N}/{N} Test +#{N}: (?P<name>.+?) \.*(?: {{3}}|\*{{3}})(?P<result>.+?) +(?P<seconds>\d+\.\d+) sec$",
        _test,
    ),
    ConsoleRule(
        ("% tests passed",), rf"{N}% tests passed(?:, (?P<failed>{N}) tests failed)? out of (?P<total>{N})$", _totals
    ),
    no_tests("ctest", "No tests were found", r"No tests were found!!!"),
)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return RULES
