"""The jest plugin."""

from wicked_testing.api import Console, ConsoleRule, hookimpl
from wicked_testing.builtin.runners.console import jest as printed


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES


@hookimpl
def wicked_console_end(console: Console) -> None:
    printed.finish(console)
