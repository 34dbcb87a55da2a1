"""Ways to read a subject of any size in bounded memory."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wicked_testing.api import Subject


class Window(NamedTuple):
    """A stretch of text. It answers for matches that start from `start` and before `stop`; the rest is context."""

    text: str
    start: int
    stop: int
    last: bool


def windows(chunks: Iterable[str], margin: int, size: int) -> Iterator[Window]:
    """Text of up to `size` characters comes whole. Where the chunks were divided has no effect."""
    size = max(size, 4 * margin)
    held: list[str] = []
    length = start = 0
    for chunk in chunks:
        held.append(chunk)
        length += len(chunk)
        if length > size:
            text, offset = "".join(held), 0
            held.clear()
            while len(text) - offset > size:
                yield Window(text[offset : offset + size], start, size - margin, last=False)
                start, offset = margin, offset + size - 2 * margin
            held.append(text[offset:])
            length = len(text) - offset
    yield Window("".join(held), start, length + 1, last=True)


def holds_text(chunks: Iterable[str], needle: str) -> bool:
    return any(needle in window.text for window in windows(chunks, len(needle), 1 << 18))


def list_streams(subject: Subject) -> list[Subject]:
    """stdout and stderr apart, or the subject alone."""
    if len(subject.parts) < 2:
        return [subject]
    return [Subject(subject.name, (part,), subject.size, cut=subject.cut) for part in subject.parts]


def unbroken(subject: Subject) -> list[Subject]:
    """Subjects with no cut in their middle: either stream of a cut output may stop in mid-line."""
    return list_streams(subject) if subject.cut else [subject]


def raw(subject: Subject) -> Iterator[bytes]:
    """The bytes as they were written, with each stream starting on a line of its own."""
    last = b"\n"
    for part in subject.parts:
        separator = b"" if last.endswith(b"\n") else b"\n"
        for data in filter(None, part()):
            last, separator = separator + data, b""
            yield last
