"""HAS_LINES x ONLY: the output that a transcript shows. Every line that was printed must be accounted for."""

import re
from collections.abc import Iterator, Sequence

from wicked_testing.api import Outcome, Subject, shorten
from wicked_testing.builtin.checks.operands import quote_operand
from wicked_testing.builtin.checks.outcomes import cut_short, failed, found_in
from wicked_testing.builtin.checks.streams import list_streams

LARGEST = 5_000_000
_MOST_TRIES = 2_000_000
_ANY = re.compile(r"…|\.\.\.")
_GAP = "…"

# How far a stream has been read, and whether a line of … lets its next lines be passed over.
_Place = tuple[int, bool]


class _TooManyWays(Exception):
    pass


def check_only_lines(subject: Subject, text: str) -> Outcome:
    shown = [line.rstrip() for line in text.split("\n")]
    wanted = list(filter(None, shown))
    expected = f"{subject.name} to be {quote_operand(text)}" if wanted else f"no {subject.name}"
    if not subject.exists:
        return failed(subject, expected)
    if wanted and all(map(_is_gap, wanted)):
        return Outcome("PASS", expected, found_in(subject))
    if subject.cut:
        return cut_short(subject, expected)
    if subject.size > LARGEST:
        return Outcome("INCONCLUSIVE", expected, "more than 5 MB, which is too much to compare; filter it")
    printed = [_as_on_screen(stream) for stream in list_streams(subject)]
    filled = [list(filter(None, lines)) for lines in printed]
    try:
        if _matches(wanted, *filled):
            return Outcome("PASS", expected, found_in(subject))
    except _TooManyWays:
        return Outcome("INCONCLUSIVE", expected, "those lines repeat too often to follow their order")
    orders = ([line for lines in order for line in lines] for order in (printed, printed[::-1]))
    corrected = min((_correct(wanted, lines) for lines in orders), key=lambda lines: len(set(lines) - set(shown)))
    return Outcome("FAIL", expected, _difference(wanted, corrected), {"corrected.txt": "\n".join(corrected)})


def _as_on_screen(stream: Subject) -> list[str]:
    """A progress bar draws over its own line, and only the last drawing stays."""
    text = stream.text().rstrip()
    return [line.rstrip().rpartition("\r")[2] for line in text.split("\n")] if text else []


def _is_gap(pattern: str) -> bool:
    return bool(_ANY.fullmatch(pattern.strip()))


def _fits(pieces: Sequence[str], line: str) -> bool:
    """Whether the line is these pieces of text, with anything between them."""
    if len(pieces) == 1:
        return line == pieces[0]
    if not line.startswith(pieces[0]):
        return False
    position = len(pieces[0])
    for piece in pieces[1:-1]:
        position = line.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return line.endswith(pieces[-1], position)


def _matches(wanted: Sequence[str], first: Sequence[str] = (), second: Sequence[str] = ()) -> bool:
    """A terminal mixes stdout and stderr in an order that is lost here, so any mix of the two will do."""
    tries = 0

    def advance(pieces: Sequence[str], lines: Sequence[str], place: _Place) -> Iterator[_Place]:
        nonlocal tries
        start, may_skip = place
        stop = len(lines) if may_skip else min(start + 1, len(lines))
        tries += stop - start
        if tries > _MOST_TRIES:
            raise _TooManyWays
        return ((index + 1, False) for index in range(start, stop) if _fits(pieces, lines[index]))

    ways: set[tuple[_Place, _Place]] = {((0, False), (0, False))}
    for pattern in wanted:
        if _is_gap(pattern):
            ways = {((left, True), (right, True)) for left, right in _earliest(ways)}
            continue
        pieces = _ANY.split(pattern)
        onward = {(place, right) for left, right in ways for place in advance(pieces, first, left)}
        ways = onward | {(left, place) for left, right in ways for place in advance(pieces, second, right)}
    return any((left[1] or left[0] == len(first)) and (right[1] or right[0] == len(second)) for left, right in ways)


def _earliest(ways: set[tuple[_Place, _Place]]) -> list[tuple[int, int]]:
    """Before a gap, a way that has used up more of both streams than another cannot do better."""
    kept: list[tuple[int, int]] = []
    for way in sorted((left[0], right[0]) for left, right in ways):
        if not kept or way[1] < kept[-1][1]:
            kept.append(way)
    return kept


def _correct(wanted: Sequence[str], lines: Sequence[str]) -> list[str]:
    """What the transcript should show. Its lines that still hold are kept, with their … in them."""
    corrected: list[str] = []
    unmet: list[str] = []
    position = 0
    for pattern in wanted:
        pieces = _ANY.split(pattern)
        ahead = range(position, position if _is_gap(pattern) else len(lines))
        index = next((index for index in ahead if lines[index] and _fits(pieces, lines[index])), None)
        if index is None:
            unmet.append(pattern)
        else:
            corrected += [*_replace(unmet, lines[position:index]), pattern]
            unmet, position = [], index + 1
    return "\n".join([*corrected, *_replace(unmet, lines[position:])]).strip("\n").split("\n")


def _replace(unmet: Sequence[str], lines: Sequence[str]) -> list[str]:
    """What to write for `lines`, where the transcript has `unmet`. What it left out stays out."""
    from difflib import get_close_matches

    gap = next(filter(_is_gap, unmet), None)
    changed = [get_close_matches(pattern, lines[:1000], n=1) for pattern in unmet if not _is_gap(pattern)]
    # Printed dots must not come to stand for any number of lines.
    written = [_GAP + line if _is_gap(line) else line for line in lines]
    if gap is None or not all(changed):
        return written
    kept: list[str] = []
    for line, text in zip(lines, written, strict=True):
        if [line] in changed:
            kept.append(text)
        elif line and kept[-1:] != [gap]:
            kept.append(gap)
    return kept or [gap]


def _difference(wanted: Sequence[str], corrected: Sequence[str]) -> str:
    from difflib import unified_diff

    diff = list(unified_diff(wanted[:1000], list(filter(None, corrected))[:1000], lineterm="", n=1))[2:]
    lines = [line for line in diff if not line.startswith("@@")]
    return shorten("\n".join(["other lines (- shown, + printed):", *lines]), 1500)
