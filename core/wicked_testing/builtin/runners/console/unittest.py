"""What Python's unittest prints."""

import re

from wicked_testing.api import Console, ConsoleRule, Summary, TestResult
from wicked_testing.builtin.runners.console.common import (
    Match,
    N,
    before,
    failure,
    labelled_in,
)


def _totals(console: Console, match: Match) -> None:
    verdict, total = match["verdict"] or "", int(match["ran"])
    counts = labelled_in(verdict.replace("expected failures", "xfailed"))
    skipped, failed = counts["skipped"] + counts["xfailed"], 0
    if verdict.startswith("FAILED"):
        failed = max(1, counts["failures"] + counts["errors"] + counts["successes"])
    passed = max(0, total - skipped - failed)
    # A class that skips itself counts as skipped but not as run, so the progress marks have the last word.
    progress = before(match, 4000).rstrip("-\n").rpartition("\nRan ")[2]
    if not passed and total and re.search(r"(?m)^(?=[sx]*\.)[.sx]+\Z| \.\.\. ok$", progress):
        passed = 1
    console.summarise(Summary("unittest", " ".join(match[0].split()), passed, failed, skipped))


def _failed_test(console: Console, match: Match) -> None:
    name = match["place"] if match["place"].endswith(f".{match['name']}") else f"{match['place']}.{match['name']}"
    console.name_test("unittest", TestResult(name, "failed", broken="_FailedTest" in name))


RULES = (
    ConsoleRule(
        ("\nRan ",),
        rf"Ran (?P<ran>{N}) tests? in [\d.]+s$(?:\n\n(?P<verdict>(?:OK|FAILED|NO TESTS RAN)\b.*))?",
        _totals,
    ),
    ConsoleRule(
        ("=\nFAIL: ", "=\nERROR: "), r"(?<==\n)(?:FAIL|ERROR): (?P<name>\w+) \((?P<place>[\w.]+)\)", _failed_test
    ),
    # Alone when the output was trimmed to its last line.
    failure("test", "unittest", ("\nFAILED (",), r"(?<!\ds\n\n)FAILED \((?:failures|errors|unexpected successes)=.*"),
)
