"""What Maven's Surefire prints."""

from wicked_testing.api import Console, ConsoleRule, Summary
from wicked_testing.builtin.runners.console.common import Match, N, failure, labelled_in


def _totals(console: Console, match: Match) -> None:
    counts = labelled_in(match[0])
    failed = counts["failures"] + counts["errors"]
    passed = max(0, counts["run"] - counts["skipped"] - failed)
    console.summarise(Summary("maven", match[0], passed, failed, counts["skipped"], retried=counts["flakes"], start=0))


def _no_tests(console: Console, match: Match) -> None:
    console.summarise(Summary("maven", match[0], start=0))


RULES = (
    ConsoleRule(
        ("Tests run: ",),
        rf"(?:\[[A-Z]+\] )?Tests run: {N}, Failures: {N}, Errors: {N}, Skipped: {N}(?:, Flakes: {N})?$",
        _totals,
    ),
    ConsoleRule(("[INFO] ",), r"\[INFO\] (?:No tests to run|Tests are skipped)\.$", _no_tests),
    failure("test", "maven", ("BUILD FAILURE",), r"\[INFO\] BUILD FAILURE$"),
    failure("build", "maven", ("COMPILATION ERROR",), r"\[ERROR\] COMPILATION ERROR.*"),
)
