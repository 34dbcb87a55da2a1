"""The node plugin."""

from pathlib import Path

from wicked_testing.api import ConsoleRule, LineReport, RunnerReport, RunnerSetup, hookimpl
from wicked_testing.builtin.runners.console import node as printed
from wicked_testing.builtin.runners.javascript.preload import find_lines_folder, install_preload, pick_script_lines
from wicked_testing.builtin.runners.javascript.records import read_reports


@hookimpl
def wicked_prepare(setup: RunnerSetup) -> dict[str, str]:
    return install_preload("node", setup)


@hookimpl
def wicked_collect(results: Path, root: Path) -> list[RunnerReport]:
    return read_reports("node", results, root)


@hookimpl
def wicked_collect_lines(setup: RunnerSetup) -> LineReport:
    """For every node of the run, whatever its test runner."""
    from wicked_testing.builtin.runners.javascript.lines import read_lines

    return read_lines(find_lines_folder(setup), setup.root, pick_script_lines(setup))


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES
