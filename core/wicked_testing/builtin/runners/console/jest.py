"""What jest prints."""

from wicked_testing.api import Console, ConsoleRule, Summary
from wicked_testing.builtin.runners.console.common import Match, N, counts_in, labelled_in, no_tests, written_snapshots


def _totals(console: Console, match: Match) -> None:
    counts = counts_in(match[0])
    skipped = counts["skipped"] + counts["todo"]
    files = console.pending.pop("jest files", 0)
    broken = 0 if counts["failed"] else files
    console.summarise(Summary("jest", match[0], counts["passed"], counts["failed"], skipped, broken))


def _failed_files(console: Console, match: Match) -> None:
    console.pending["jest files"] = int(match[1])
    console.fail("test", "jest", match[0])


def _json(console: Console, match: Match) -> None:
    """vitest writes this too. jest prints its totals beside it, on stderr, so it waits for the end."""
    console.opened["jest json"] = match[0]


def finish(console: Console) -> None:
    line = console.opened.pop("jest json", "")
    if line and all(summary.runner not in ("jest", "vitest") for summary in console.summaries):
        counts = labelled_in(line)
        passed, failed = counts["numpassedtests"], counts["numfailedtests"]
        skipped, broken = (
            counts["numpendingtests"] + counts["numtodotests"],
            0 if failed else counts["numfailedtestsuites"],
        )
        console.summarise(
            Summary("jest", f'"numPassedTests":{passed},"numFailedTests":{failed}', passed, failed, skipped, broken)
        )


RULES = (
    ConsoleRule(("Tests: ",), rf"Tests: +(?:{N} [a-z]+, )*{N} total$", _totals),
    ConsoleRule(("Test Suites: ",), r"Test Suites: ([1-9]\d{0,9}) failed, .*", _failed_files),
    ConsoleRule(('{"num',), rf'\{{(?:"num\w+":{N},){{6,20}}', _json),
    no_tests("jest", "No tests found", r"No tests found(?:, exiting| related to).*"),
    written_snapshots("jest", "Snapshots: ", rf"Snapshots: .*\b{N} (?:written|updated)\b.*"),
)
