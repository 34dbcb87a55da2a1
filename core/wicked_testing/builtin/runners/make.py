"""The make plugin."""

import re
from pathlib import Path

from wicked_testing.api import ConsoleRule, Suite, TestPart, hookimpl
from wicked_testing.builtin.runners.console import make as printed


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return printed.RULES


@hookimpl
def wicked_find_suites(folder: Path, last_resort: bool) -> list[Suite]:
    """A language's own runner is asked first, since a test target often installs or deploys things too."""
    files = [folder / name for name in ("GNUmakefile", "makefile", "Makefile") if (folder / name).is_file()]
    text = files[0].read_text("utf-8-sig", "replace") if files and last_resort else ""
    targets = {name for line in re.findall(r"(?m)^([\w. -]+?) *::?(?!=)", text) for name in line.split()}
    return [Suite("make", f"make {name}") for name in ("test", "tests", "check") if name in targets][:1]


@hookimpl
def wicked_mixed_files() -> dict[str, TestPart]:
    from wicked_testing.builtin.runners.mixed_files import makefile

    return dict.fromkeys(("GNUmakefile", "[Mm]akefile"), makefile)
