"""One pass over output of any size, looking for many kinds of line at once."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from heapq import merge
from itertools import repeat

from wicked_testing.model.console import Console, ConsoleRule
from wicked_testing.model.words import find_words

CONTEXT = 1 << 15  # how far a rule may look to either side of its match
STRIDE = 1 << 19


def scan(chunks: Iterable[str], rules: tuple[ConsoleRule, ...], console: Console) -> None:
    """Call each rule's `read` for its matches, in the order of the text."""
    words = _words_of(rules)
    for text, start, stop in _windows(chunks):
        present = {word.decode() for word in find_words(text.encode(errors="replace"), words)}
        if not present:
            continue
        searches = [
            # A leading newline, unlike ^, lets the engine skip from line to line.
            zip(re.compile(f"\n(?:{rule.pattern})", re.MULTILINE).finditer(text, start), repeat(rule))
            for rule in rules
            if not present.isdisjoint(rule.words)
        ]
        for match, rule in merge(*searches, key=lambda hit: hit[0].start()):
            if match.start() >= stop:
                break
            rule.read(console, match)


@cache
def _words_of(rules: tuple[ConsoleRule, ...]) -> set[bytes]:
    return {word.encode() for rule in rules for word in rule.words}


def before(match: re.Match[str], length: int) -> str:
    return match.string[max(0, match.start() - length) : match.start()]


def _windows(chunks: Iterable[str]) -> Iterator[tuple[str, int, int]]:
    held, length, start = ["\n"], 1, 0
    size = STRIDE + 2 * CONTEXT
    for chunk in chunks:
        held.append(chunk.replace("\r", "\n"))  # A progress line is overwritten by what follows it.
        length += len(chunk)
        if length > size:
            text, offset = "".join(held), 0
            while len(text) - offset > size:
                yield text[offset : offset + size], start, size - CONTEXT
                start, offset = CONTEXT, offset + STRIDE
            held, length = [text[offset:]], len(text) - offset
    yield "".join(held) + "\n", start, length
