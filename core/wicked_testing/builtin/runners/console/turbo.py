"""What turbo and Nx print around the tasks that they run."""

from wicked_testing.api import Console, ConsoleRule
from wicked_testing.builtin.runners.console.common import Match, nothing_to_do, replayed

_TEST_TASK = r"[\w@./-]+[:#](?:test|e2e|spec|integration|unit|coverage)[\w:.-]*?"


def _prefix(console: Console, match: Match) -> None:
    console.prefixes.add(f"{match[1]}: ")


RULES = (
    ConsoleRule((": cache ",), r"([\w@./-]+:[\w:.-]+): cache (?:miss|hit|bypass)", _prefix),
    ConsoleRule((":test",), r"([\w@./-]+:test[\w:.-]*?): ", _prefix),
    replayed("turbo", ": cache hit", _TEST_TASK + r": cache hit.*", "Add --force"),
    replayed(
        "nx",
        "\n> nx run ",
        r"> nx run " + _TEST_TASK + r" .*\[(?:\w+ cache|existing outputs match the cache).*",
        "Add --skip-nx-cache",
    ),
    nothing_to_do(
        "turbo",
        "No tasks were executed",
        r" *(?:WARNING +)?No tasks were executed.*",
        "Correct the task's name or the filter",
    ),
    nothing_to_do("nx", "No tasks were run", r" *NX +No tasks were run", "Correct the task's name or the filter"),
)
