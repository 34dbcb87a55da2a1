"""The npm plugin."""

from wicked_testing.api import ConsoleRule, hookimpl
from wicked_testing.builtin.runners.console import npm as printed


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES


@hookimpl
def wicked_silent_failure(command: str) -> str | None:
    return printed.silent_failure(command)
