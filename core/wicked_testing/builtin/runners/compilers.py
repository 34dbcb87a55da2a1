"""Errors of compilers, type checkers and linters, which a script may run beside the tests and then ignore."""

from wicked_testing.api import ConsoleRule, hookimpl
from wicked_testing.builtin.runners.console.common import N, failure

_SOURCE = r"\S+\.(?:java|kt|c|cc|cpp|cxx|h|hpp|swift|pyi?)"

RULES = (
    failure("build", "tsc", ("error TS",), r"(?:\S.{0,300}?(?:\(\d+,\d+\):|:\d+:\d+ -) )?error TS\d+: .*"),
    failure("build", "eslint", (" problem",), rf"✖ {N} problems? \([1-9]\d* errors?, .*"),
    # javac, gcc, clang, swiftc and mypy
    failure("build", "", (": error: ", ": fatal error: "), rf"{_SOURCE}:\d+(?::\d+)?: (?:fatal )?error: .*"),
    # ruff, mypy and Biome. What ruff has fixed is no longer an error.
    failure("build", "", ("\nFound ",), r"Found [1-9]\d* errors?(?:\.$| in \d+ files?.*| \(\d+ fixed, [1-9].*)"),
    failure("build", "pyright", (" informations",), rf"[1-9]\d* errors?, {N} warnings?, {N} informations?.*"),
    failure("build", "prettier", ("Code style issues",), r"\[warn\] Code style issues found.*"),
)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return RULES
