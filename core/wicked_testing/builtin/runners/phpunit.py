"""PHPUnit."""

from wicked_testing.api import Console, ConsoleRule, Summary, hookimpl
from wicked_testing.builtin.runners.console.common import Match, N, beginning, failure, labelled_in, no_tests


def _passed(console: Console, match: Match) -> None:
    console.summarise(Summary("phpunit", match[0], int(match[1])))


def _totals(console: Console, match: Match) -> None:
    counts = labelled_in(match[0])
    failed, skipped = counts["failures"] + counts["errors"], counts["skipped"] + counts["incomplete"]
    console.summarise(Summary("phpunit", match[0], max(0, counts["tests"] - failed - skipped), failed, skipped))


RULES = (
    beginning("phpunit", "\nPHPUnit ", r"PHPUnit \d\S* .*Bergmann.*(?=\n\n(?:.*\n){0,6}[.SIRFEWDN]+(?:$| ))"),
    ConsoleRule(("\nOK (",), rf"OK \(({N}) tests?, {N} assertions?\)", _passed),
    ConsoleRule((", Assertions: ",), rf"Tests: {N}, Assertions: {N}(?:, [A-Za-z ]+: {N})*\.", _totals),
    no_tests("phpunit", "No tests executed!", r"No tests executed!"),
    failure("crash", "php", ("error: ",), r"PHP (?:Fatal|Parse) error: .*"),
)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return RULES
