"""The text that a check looks at, read as a stream so that its size does not matter."""

import codecs
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path

from attrs import frozen

from wicked_testing.model.text import shorten

ByteSource = Callable[[], Iterator[bytes]]

LONGEST_LINE = 1 << 20
_SHORT = 1 << 10  # Checks and doubts read an output a dozen times, so one this short is decoded once.

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\([0-9A-B])")
_UNFINISHED = re.compile(r"(?:\x1b(?:\[[0-?]{0,64}[ -/]{0,4}|\][^\x07\x1b\n]{0,2000}\x1b?|\()?|\r)\Z")


@frozen
class Subject:
    """The text that a check looks at: a step's output, or a file."""

    name: str
    parts: tuple[ByteSource, ...] = ()  # `output` has two: stdout, then stderr
    size: int = 0
    exists: bool = True
    cut: bool = False  # the end was not kept, so nothing can be proven absent
    path: Path | None = None  # of a file: subject
    mode: int = 0o666  # the widest that a copy of it may have

    @classmethod
    def of(cls, text: str, name: str = "output") -> "Subject":
        data = text.encode(errors="replace")
        return cls(name, (lambda: iter([data]),), len(data))

    def chunks(self) -> Iterator[str]:
        """The text in pieces, without colour codes and with plain line ends."""
        return iter(self._kept_chunks) if self.size <= _SHORT else self._read_chunks()

    @cached_property
    def _kept_chunks(self) -> list[str]:
        return list(self._read_chunks())

    def _read_chunks(self) -> Iterator[str]:
        last = "\n"
        for part in self.parts:
            separator = "" if last.endswith("\n") else "\n"
            for piece in _plain(part()):
                if piece:
                    last, separator = separator + piece, ""
                    yield last

    def lines(self) -> Iterator[str]:
        """Each line without its end. Only the start of an overlong line is given."""
        rest = ""
        for chunk in self.chunks():
            *whole, rest = (rest + chunk).split("\n")
            yield from (line[:LONGEST_LINE] for line in whole)
            rest = rest[:LONGEST_LINE]
        if rest:
            yield rest

    def text(self) -> str:
        """All of it at once: look at `size` first."""
        return "".join(self.chunks())

    def excerpt(self, limit: int = 600) -> str:
        """The start and the end, to show what was found."""
        kept = ""
        for chunk in self.chunks():
            kept += chunk
            if len(kept) > 4 * limit:
                kept = kept[: 2 * limit] + kept[-2 * limit :]
        return shorten(kept.strip("\n"), limit)


def _plain(data: Iterator[bytes]) -> Iterator[str]:
    first, second = next(data, b""), next(data, None)
    if second is None:  # as most output is
        yield _tidy(first.removeprefix(codecs.BOM_UTF8).decode(errors="replace"))
        return
    held = ""
    for decoded in codecs.iterdecode(chain([first, second], data), "utf-8-sig", "replace"):
        text = held + decoded
        unfinished = _UNFINISHED.search(text, max(0, len(text) - 2100))
        end = unfinished.start() if unfinished else len(text)
        held = text[end:]
        yield _tidy(text[:end])
    yield held


def _tidy(text: str) -> str:
    """Most text has neither colours nor a CR, and one character is much quicker to look for than a pattern."""
    if "\x1b" in text:
        text = _ESCAPE.sub("", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    return text
