"""Small text rules that every layer shares."""

import re
from collections.abc import Iterable

# Every cut is marked with this, so that a secret that was cut in two is still found and masked.
ELLIPSIS = "…"
MASK = "[masked]"

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def shorten(text: str, limit: int) -> str:
    """At most about `limit` characters: the start and the end."""
    if len(text) <= limit:
        return text
    return text[: limit // 2] + ELLIPSIS + text[-(limit // 2) :]


def one_line(text: str, limit: int = 120) -> str:
    first, _, rest = text.strip().partition("\n")
    if len(first) > limit:
        space = first.rfind(" ", limit * 3 // 4, limit + 1)  # At the end of a word, if one is near.
        return first[: space if space > 0 else limit] + ELLIPSIS
    return first + ELLIPSIS if rest else first


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return _CONTROL.sub("\ufffd", text)


def inline(text: str) -> str:
    """Printable text that stays on its line, so that a name cannot forge the next one."""
    return printable(re.sub("[\n\u2028\u2029]", r"\\n", text))


def join_lines(parts: Iterable[str]) -> str:
    """Our own output, with one line for each part."""
    return "\n".join(map(inline, parts))


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
