"""The jest plugin."""

from pathlib import Path

from wicked_testing.api import Console, ConsoleRule, RunnerReport, RunnerSetup, hookimpl
from wicked_testing.builtin.runners.console import jest as printed
from wicked_testing.builtin.runners.javascript.preload import install_preload
from wicked_testing.builtin.runners.javascript.records import read_reports


@hookimpl
def wicked_prepare(setup: RunnerSetup) -> dict[str, str]:
    return install_preload("jest", setup)


@hookimpl
def wicked_collect(results: Path, root: Path) -> list[RunnerReport]:
    return read_reports("jest", results, root)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES


@hookimpl
def wicked_console_end(console: Console) -> None:
    printed.finish(console)
