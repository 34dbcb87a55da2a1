"""The node plugin."""

from pathlib import Path

from wicked_testing.api import ConsoleRule, RunnerReport, RunnerSetup, hookimpl
from wicked_testing.builtin.runners.console import node as printed
from wicked_testing.builtin.runners.javascript.preload import install_preload
from wicked_testing.builtin.runners.javascript.records import read_reports


@hookimpl
def wicked_prepare(setup: RunnerSetup) -> dict[str, str]:
    return install_preload("node", setup)


@hookimpl
def wicked_collect(results: Path, root: Path) -> list[RunnerReport]:
    return read_reports("node", results, root)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES
