"""What mocha prints."""

from wicked_testing.api import Console, ConsoleRule, Summary
from wicked_testing.builtin.runners.console.common import Match, N, counts_in, failure, labelled_in, no_tests


def _totals(console: Console, match: Match) -> None:
    counts = counts_in(match[0])
    console.summarise(
        Summary("mocha", " ".join(match[0].split()), counts["passing"], counts["failing"], counts["pending"])
    )


def _json(console: Console, match: Match) -> None:
    counts = labelled_in(match[0])
    console.summarise(
        Summary("mocha", " ".join(match[0].split()), counts["passes"], counts["failures"], counts["pending"])
    )


RULES = (
    ConsoleRule((" passing (",), rf" *{N} passing \(\w+\)(?:\n *{N} (?:pending|failing)$){{0,2}}", _totals),
    ConsoleRule(('"passes": ',), rf'    "passes": {N},\n    "pending": {N},\n    "failures": {N},', _json),
    no_tests("mocha", "No test files found", r"Error: No test files found.*"),
    failure("build", "mocha", ("Exception during run",), r" ?Exception during run: .*"),
)
