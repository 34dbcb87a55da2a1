"""The turbo plugin."""

from wicked_testing.api import ConsoleRule, hookimpl
from wicked_testing.builtin.runners.console import turbo as printed


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES


@hookimpl
def wicked_prepare() -> dict[str, str]:
    """A cache's key misses a file that a package reads from outside itself."""
    return {"TURBO_FORCE": "true", "NX_SKIP_NX_CACHE": "true"}
