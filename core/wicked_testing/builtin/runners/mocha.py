"""The mocha plugin."""

from wicked_testing.api import ConsoleRule, hookimpl
from wicked_testing.builtin.runners.console import mocha as printed


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES
