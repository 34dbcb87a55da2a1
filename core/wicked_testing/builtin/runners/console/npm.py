"""What npm, pnpm and yarn print around the scripts that they run."""

import re

from wicked_testing.api import Console, ConsoleRule
from wicked_testing.builtin.runners.console.common import (
    Match,
    nothing_to_do,
)


def _package(console: Console, match: Match) -> None:
    console.packages.add(match[1])


def _prefix(console: Console, match: Match) -> None:
    console.prefixes.add(f"{match[1]}: ")


def silent_failure(command: str, output: str) -> str | None:
    """With --if-present, a script that no package has is no error. A notice of a new version is no script's."""
    is_silent = not re.sub(r"(?im)^(?:npm (?:notice|warn)|\W*WARN|Scope: ).*", "", output).strip()
    if is_silent and re.match(
        r"(?:npm|pnpm)\b(?=.* --if-present\b)(?=.* (?:run )?(?:t|test\S*)(?: |$))(?!.* (?:-s|--silent)\b)[^>]*$",
        command,
    ):
        return "printed nothing, so no package has that script"
    return None


RULES = (
    ConsoleRule(("\n> ",), r"> (\S+)@\d\S* \S+(?: .*)?$", _package),
    # pnpm -r announces each script, and then puts the same words before its lines.
    ConsoleRule(("$ ",), r"((?:\.{3})?[\w@./-]+ [\w:.-]+)\$ \S", _prefix),
    ConsoleRule((" test",), r"([\w@.-]*/[\w@./-]+ test[\w:.-]*?): ", _prefix),
    nothing_to_do("pnpm", "No projects matched", r"No projects matched the filters.*", "Correct the filter"),
    nothing_to_do(
        "pnpm",
        "None of the",
        r' ?(?:ERR_PNPM\S* +)?None of the (?:selected )?packages has a "test.*',
        "Correct the script's name",
    ),
)
