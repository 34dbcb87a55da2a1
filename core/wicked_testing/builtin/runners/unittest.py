"""The unittest plugin. Every run loads it, so each hook imports what it needs."""

from pathlib import Path

from wicked_testing.api import ConsoleRule, RunnerReport, RunnerSetup, Suite, hookimpl


@hookimpl
def wicked_find_suites(folder: Path, last_resort: bool) -> list[Suite] | None:
    from wicked_testing.builtin.runners.python.projects import find_suite

    return find_suite("unittest", folder, last_resort)


@hookimpl
def wicked_prepare(setup: RunnerSetup) -> dict[str, str]:
    from wicked_testing.builtin.runners.python.install import install_recorder

    return install_recorder("unittest", setup)


@hookimpl
def wicked_collect(results: Path, root: Path) -> list[RunnerReport]:
    from wicked_testing.builtin.runners.python.reports import read_reports

    return read_reports("unittest", results, root)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    from wicked_testing.builtin.runners.console.unittest import RULES

    return RULES
