"""What the runners' console rules share."""

import re
from collections import Counter

from wicked_testing.api import Console, ConsoleRule, FailureKind, Summary

Match = re.Match[str]

N = r"\d{1,12}"


def before(match: Match, length: int) -> str:
    return match.string[max(0, match.start() - length) : match.start()]


def counts_in(text: str) -> Counter[str]:
    """Reads "1 failed, 2 errors" as {"failed": 1, "error": 2}."""
    counts: Counter[str] = Counter()
    for number, word in re.findall(rf"({N}) (?:subtests? )?([a-z]+)", text):
        counts[word.removesuffix("s")] += int(number)
    return counts


def labelled_in(text: str) -> Counter[str]:
    """Reads 'failures=1, Errors: 2, "skipped": 3' as {"failures": 1, "errors": 2, "skipped": 3}."""
    return Counter({word.lower(): int(n) for word, n in re.findall(rf'\b([A-Za-z_]+)(?:="?|"?: *| +)({N})', text)})


def no_tests(runner: str, word: str, pattern: str) -> ConsoleRule:
    return ConsoleRule((word,), pattern, lambda console, match: console.summarise(Summary(runner, match[0])))


def failure(kind: FailureKind, runner: str, words: tuple[str, ...], pattern: str) -> ConsoleRule:
    return ConsoleRule(words, pattern, lambda console, match: console.fail(kind, runner, match[0]))


def beginning(runner: str, word: str, pattern: str) -> ConsoleRule:
    return ConsoleRule((word,), pattern, lambda console, match: console.begin(runner, match[0]))


def written_snapshots(runner: str, word: str, pattern: str) -> ConsoleRule:
    def read(console: Console, match: Match) -> None:
        remedy = "Check the snapshots, and run it again without updating them"
        console.doubt(runner, match[0], "wrote snapshots, and so compared nothing with them", remedy)

    return ConsoleRule((word,), pattern, read)


def replayed(runner: str, word: str, pattern: str, remedy: str) -> ConsoleRule:
    def read(console: Console, match: Match) -> None:
        console.doubt(runner, match[0], "replayed an earlier result", remedy)

    return ConsoleRule((word,), pattern, read)


def nothing_to_do(runner: str, word: str, pattern: str, remedy: str) -> ConsoleRule:
    def read(console: Console, match: Match) -> None:
        console.doubt(runner, match[0], "had nothing to do", remedy, excused_by_tests=True)

    return ConsoleRule((word,), pattern, read)
