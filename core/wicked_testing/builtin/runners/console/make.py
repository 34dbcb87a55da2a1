"""What make prints."""

import re

from wicked_testing.api import Console, ConsoleRule
from wicked_testing.builtin.runners.console.common import (
    Match,
    before,
    nothing_to_do,
)

_MAKE = r"g?make(?:\[\d+\])?: "
_TESTS = r"[`'](?:[^'\n]*[-_:/])?(?:tests?|check|spec|unit|e2e|integration|verify)(?:[-_:][^'\n]*)?'"
_TIDYING = r"clean|tidy|stop|down|kill|reset|clobber"
_TIDIES = r"(?:rm|rmdir|mkdir|kill|unlink|mv|cp|ln|find|chmod): |.*No such (?:process|container)"


def _silent_tidying(console: Console, match: Match) -> None:
    console.pending["make excuses"] += 1


def _ignored(console: Console, match: Match) -> None:
    """A recipe line that starts with a dash. That is usual for tidying up, and hides the failure of anything else."""
    if re.search(_TIDYING, match["target"]) or re.match(_TIDIES, before(match, 500).rpartition("\n")[2]):
        return
    if console.pending["make excuses"]:
        console.pending["make excuses"] -= 1
    else:
        console.fail("build", "make", match[0])


RULES = (
    nothing_to_do(
        "make",
        "make",
        rf"{_MAKE}(?:{_TESTS} is up to date|Nothing to be done for {_TESTS})\.",
        "Declare the target as .PHONY, and give it a recipe",
    ),
    ConsoleRule(
        ("(ignored)",),
        r"(?:pkill|killall|fuser -k|dropdb|docker (?:\w+ )?(?:rm|rmi|stop|kill|down))\b",
        _silent_tidying,
    ),
    ConsoleRule(("(ignored)",), rf"{_MAKE}\[(?:.*: )?(?P<target>[^\]\n]*)\] Error \d+ \(ignored\)$", _ignored),
)
