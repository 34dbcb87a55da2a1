"""What vitest prints."""

from wicked_testing.api import Console, ConsoleRule, Summary
from wicked_testing.builtin.runners.console.common import (
    Match,
    N,
    beginning,
    counts_in,
    failure,
    no_tests,
    written_snapshots,
)


def _totals(console: Console, match: Match) -> None:
    counts = counts_in(match[0])
    skipped = counts["skipped"] + counts["todo"] + counts["expected"]
    files = console.pending.pop("vitest files", 0)
    broken = 0 if counts["failed"] else files
    console.summarise(Summary("vitest", match[0], counts["passed"], counts["failed"], skipped, broken))


def _failed_files(console: Console, match: Match) -> None:
    console.pending["vitest files"] = int(match[1])
    console.fail("test", "vitest", match[0])


RULES = (
    beginning("vitest", " RUN  v", r" RUN  v\d.*"),
    ConsoleRule(("Tests  ",), rf" +Tests  +(?:no tests|{N} [a-z ]+(?:\| {N} [a-z ]+)*\({N}\))$", _totals),
    ConsoleRule((" Test Files ",), r" +Test Files +([1-9]\d{0,9}) failed.*", _failed_files),
    failure("test", "vitest", (" Errors ",), r" +Errors  [1-9]\d* errors?$"),
    no_tests("vitest", "No test files found", r"No test files found.*"),
    written_snapshots("vitest", " Snapshots  ", rf" +Snapshots  .*\b{N} (?:written|updated)\b.*"),
)
