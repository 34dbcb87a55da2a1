"""The plugin for npm, pnpm and yarn."""

from pathlib import Path

from wicked_testing.api import ConsoleRule, Suite, TestPart, TreeSetup, hookimpl
from wicked_testing.builtin.runners.console import npm as printed
from wicked_testing.builtin.runners.javascript.packages import find_test_command


@hookimpl
def wicked_find_suites(folder: Path) -> list[Suite]:
    command = find_test_command(folder)
    return [Suite("js", command)] if command else []


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES


@hookimpl
def wicked_silent_failure(command: str, output: str) -> str | None:
    return printed.silent_failure(command, output)


@hookimpl
def wicked_mixed_files() -> dict[str, TestPart]:
    from wicked_testing.builtin.runners.mixed_files import package_json

    return {"package.json": package_json}


@hookimpl
def wicked_prepare_tree(tree: TreeSetup) -> dict[str, str]:
    from wicked_testing.builtin.runners.javascript.tree import prepare_node

    return prepare_node(tree)
