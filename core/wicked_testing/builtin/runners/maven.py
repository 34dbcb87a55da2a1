"""The maven plugin."""

from pathlib import Path

from wicked_testing.api import ConsoleRule, Suite, hookimpl
from wicked_testing.builtin.runners.console import maven as printed


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES


@hookimpl
def wicked_find_suites(folder: Path) -> list[Suite]:
    if not (folder / "pom.xml").is_file():
        return []
    return [Suite("maven", f"{'./mvnw' if (folder / 'mvnw').is_file() else 'mvn'} -B test")]
