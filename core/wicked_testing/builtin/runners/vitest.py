"""The vitest plugin."""

from pathlib import Path

from wicked_testing.api import ConsoleRule, RunnerReport, RunnerSetup, TestPart, hookimpl
from wicked_testing.builtin.runners.console import vitest as printed
from wicked_testing.builtin.runners.javascript.preload import install_preload
from wicked_testing.builtin.runners.javascript.records import read_reports


@hookimpl
def wicked_prepare(setup: RunnerSetup) -> dict[str, str]:
    return install_preload("vitest", setup)


@hookimpl
def wicked_collect(results: Path, root: Path) -> list[RunnerReport]:
    return read_reports("vitest", results, root)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES


@hookimpl
def wicked_mixed_files() -> dict[str, TestPart]:
    from wicked_testing.builtin.runners.mixed_files import vite_config

    return {"vite.config.*": vite_config}
