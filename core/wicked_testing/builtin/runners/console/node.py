"""What `node --test` prints."""

import re

from wicked_testing.api import Console, ConsoleRule, Summary
from wicked_testing.builtin.runners.console.common import (
    Match,
    N,
    before,
    labelled_in,
)

_MARK = r"(?:[#ℹ]|\t<!--)"


def _file_as_test(console: Console, match: Match) -> None:
    # A file that declares no test, or does not load, is reported as one test that is named after the file.
    if re.search(r"test|spec", match["file"]) and not re.search(r"\n +1\.\.[1-9]\d*\Z", before(match, 40)):
        console.pending["node broken" if match["failed"] else "node files"] += 1
        console.opened["node"] = match[0].strip()


def _totals(console: Console, match: Match) -> None:
    counts = labelled_in(match[0])
    files, broken = console.pending.pop("node files", 0), console.pending.pop("node broken", 0)
    bad = counts["fail"] + counts["cancelled"]
    passed, broken = max(0, counts["pass"] - files), min(broken, bad)
    line, file_line = ", ".join(match[0].strip().split("\n")), console.opened.pop("node", "")
    if files and not passed and not bad:
        line = f"{file_line} (a file that declares no test)"
    console.summarise(Summary("node", line, passed, bad - broken, counts["skipped"] + counts["todo"], broken))


def _dots(console: Console, match: Match) -> None:
    # This reporter shows a skipped test as a dot too, so only its failures can be believed.
    console.summarise(Summary("node", "Failed tests:", match[1].count("."), match[1].count("X")))


RULES = (
    ConsoleRule(
        ("ok ", "✔ "),
        rf"(?:(?P<failed>not )?ok {N} -|✔) (?P<file>(?:/.*|\S+)\.[cm]?[jt]s)(?: \([\d.]+ms\))?$",
        _file_as_test,
    ),
    ConsoleRule(
        (" cancelled ",),
        rf"{_MARK} tests {N}(?: -->)?(?:\n{_MARK} (?:suites|pass|fail|cancelled|skipped|todo) {N}(?: -->)?){{4,6}}",
        _totals,
    ),
    ConsoleRule(("\nFailed tests:",), r"(?<![.X]\n)((?:[.X]{1,200}+\n){1,500}+)\nFailed tests:$", _dots),
)
