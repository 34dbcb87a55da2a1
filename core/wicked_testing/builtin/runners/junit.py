"""The JUnit console launcher, and JUnit XML that a runner prints in place of its usual output."""

import re

from wicked_testing.api import Console, ConsoleRule, Summary, hookimpl
from wicked_testing.builtin.runners.console.common import (
    Match,
    N,
    labelled_in,
)


def _console(console: Console, match: Match) -> None:
    counts = {(noun, word): int(n) for n, noun, word in re.findall(rf"({N}) (tests|containers) (\w+)", match[0])}
    passed, failed, skipped, aborted = (
        counts.get(("tests", word), 0) for word in ("successful", "failed", "skipped", "aborted")
    )
    line = f"{passed} tests successful, {failed} tests failed"
    console.summarise(
        Summary("junit", line, passed, failed, skipped + aborted, counts.get(("containers", "failed"), 0))
    )


def _xml_suite(console: Console, match: Match) -> None:
    counts = labelled_in(match[0])
    for key in ("tests", "failures", "errors", "skipped"):
        console.pending[f"junit {key}"] += counts[key]
    console.opened["junit"] = match[0].strip()


def finish(console: Console) -> None:
    line = console.opened.pop("junit", "")
    # node nests its suites, and gives its own totals after them.
    if line and all(summary.runner != "node" for summary in console.summaries):
        total, skipped = console.pending["junit tests"], console.pending["junit skipped"]
        failed = console.pending["junit failures"] + console.pending["junit errors"]
        console.summarise(Summary("junit-xml", line, max(0, total - failed - skipped), failed, skipped))


RULES = (
    ConsoleRule(
        ("Test run finished after",), rf"Test run finished after .*(?:\n\[ +{N} \w+ \w+ +\]){{6,12}}", _console
    ),
    ConsoleRule(("<testsuite ",), r'[ \t]*<testsuite [^>\n]*\btests="\d[^>\n]*>$', _xml_suite),
)


@hookimpl
def wicked_console_rules() -> tuple[ConsoleRule, ...]:
    return RULES


@hookimpl
def wicked_console_end(console: Console) -> None:
    finish(console)
