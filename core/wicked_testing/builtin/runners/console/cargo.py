"""What `cargo test` prints."""

from wicked_testing.api import Console, ConsoleRule, Summary
from wicked_testing.builtin.runners.console.common import Match, N, beginning, counts_in, failure


def _totals(console: Console, match: Match) -> None:
    counts = counts_in(match[0])
    broken = int("FAILED" in match[0] and not counts["failed"])
    passed = counts["passed"] + counts["measured"]
    console.summarise(Summary("cargo", match[0], passed, counts["failed"], counts["ignored"], broken, start=0))


def _section(console: Console, match: Match) -> None:
    if "Finished" in match[0]:
        console.pending["cargo starts"] += 1
    else:
        console.pending[f"cargo sections {console.pending['cargo starts']}"] += 1


def finish(console: Console) -> None:
    """cargo announces its sections on stderr, so only now can the summaries be dealt out to its starts."""
    sections = [console.pending[f"cargo sections {start}"] for start in range(console.pending["cargo starts"] + 1)]
    starts = [start for start, count in enumerate(sections) for _ in range(count)]
    own = [index for index, summary in enumerate(console.summaries) if summary.runner == "cargo"]
    if len(own) == len(starts):
        for index, start in zip(own, starts, strict=True):
            console.summaries[index] = console.summaries[index]._replace(start=start)


RULES = (
    beginning("cargo", "\nrunning ", rf"running {N} tests?$"),
    ConsoleRule(("test result: ",), rf"test result: (?:ok|FAILED)\. {N} passed; .*", _totals),
    ConsoleRule(
        (" Finished ", " Running ", " Doc-tests "),
        r" +(?:Finished .* target\(s\)|Running (?:unittests )?\S+ \(.*\)$|Doc-tests \S+$)",
        _section,
    ),
    failure("build", "cargo", ("error: could not compile",), r"error: could not compile .*"),
)
