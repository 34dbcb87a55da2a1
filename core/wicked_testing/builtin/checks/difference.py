"""Where two streams of bytes part, and a diff of bounded size from there."""

import re
from collections.abc import Iterable

from wicked_testing.api import shorten

_BEFORE = 2_000
_AFTER = 30_000
_MOST_LINES = 300


def first_difference(left: Iterable[bytes], right: Iterable[bytes]) -> int | None:
    lefts, rights = filter(None, left), filter(None, right)
    one = other = b""
    offset = 0
    while True:
        one, other = one or next(lefts, b""), other or next(rights, b"")
        length = min(len(one), len(other))
        if not length:
            return offset if one or other else None
        if one[:length] != other[:length]:
            return offset + next(index for index in range(length) if one[index] != other[index])
        one, other, offset = one[length:], other[length:], offset + length


def diff_near(offset: int, old: Iterable[bytes], new: Iterable[bytes], old_name: str, new_name: str) -> tuple[int, str]:
    """The line that `offset` is in, and a unified diff of the text around it."""
    from difflib import unified_diff

    start = max(0, offset - _BEFORE)
    skipped, before = _stretch(old, start, offset + _AFTER)
    after = _stretch(new, start, offset + _AFTER)[1]
    common = before.count(b"\n", 0, offset - start)
    first = max(0, common - 3)
    sides = [_lines(data, first, start > 0, len(data) == offset + _AFTER - start) for data in (before, after)]

    def renumbered(line: str) -> str:
        if not line.startswith("@@"):
            return shorten(line, 2 * _BEFORE + 1000)
        return re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + skipped + first), line)

    diff = map(renumbered, unified_diff(sides[0], sides[1], old_name, new_name, lineterm=""))
    return skipped + common + 1, "\n".join(diff) + "\n"


def _stretch(pieces: Iterable[bytes], start: int, stop: int) -> tuple[int, bytes]:
    """The number of lines before `start`, and the bytes from there to `stop`."""
    skipped, position, kept = 0, 0, b""
    for piece in pieces:
        lead = max(0, start - position)
        skipped += piece.count(b"\n", 0, lead)
        kept += piece[lead : stop - position]
        position += len(piece)
        if position >= stop:
            break
    return skipped, kept


def _lines(data: bytes, first: int, cut_before: bool, cut_after: bool) -> list[str]:
    # Cuts carry the mark that `shorten` leaves, so that a secret that was cut in two is still masked.
    text = "…" * cut_before + data.decode(errors="backslashreplace") + "…" * cut_after
    lines = text.split("\n")[first:] if text else []
    return lines if len(lines) <= _MOST_LINES else [*lines[:_MOST_LINES], "…"]
