"""RSpec and minitest."""

from wicked_testing.api import Console, ConsoleRule, Summary, hookimpl
from wicked_testing.builtin.runners.console.common import Match, N, beginning, counts_in, failure


def _rspec(console: Console, match: Match) -> None:
    counts = counts_in(match["totals"])
    passed = max(0, counts["example"] - counts["failure"] - counts["pending"])
    console.summarise(Summary("rspec", match["totals"], passed, counts["failure"], counts["pending"], counts["error"]))


def _minitest(console: Console, match: Match) -> None:
    counts = counts_in(match[0])
    failed = counts["failure"] + counts["error"]
    console.summarise(
        Summary("minitest", match[0], max(0, counts["run"] - failed - counts["skip"]), failed, counts["skip"])
    )


_RSPEC = rf"(?P<totals>{N} examples?, {N} failures?(?:, {N} [a-z ]+)*)"

RULES = (
    ConsoleRule((" failure",), _RSPEC + "$", _rspec),
    ConsoleRule(('"summary_line":',), rf'\{{"version":.*"summary_line":"{_RSPEC}"', _rspec),
    beginning("minitest", "# Running:", r"# Running:$"),
    ConsoleRule((" failure",), rf"{N} runs?, (?:{N} assertions?, )?{N} failures?(?:, {N} [a-z ]+)*$", _minitest),
    failure("stack", "ruby", ("Error)",), r"\S+\.rb>?:\d+:in [`'].*\((?:\w+::)*\w*Error\)$"),
)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return RULES
