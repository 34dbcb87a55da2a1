"""cram, and prysk."""

from wicked_testing.api import Console, ConsoleRule, Summary, hookimpl
from wicked_testing.builtin.runners.console.common import Match, N, counts_in


def _totals(console: Console, match: Match) -> None:
    counts = counts_in(match[0])
    passed = max(0, counts["test"] - counts["skipped"] - counts["failed"])
    console.summarise(Summary("cram", match[0], passed, counts["failed"], counts["skipped"]))


RULES = (ConsoleRule(("# Ran ",), rf"# Ran {N} tests, {N} skipped, {N} failed\.$", _totals),)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return RULES
