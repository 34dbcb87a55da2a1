"""Users' text, made safe for Markdown and short enough for a comment."""

import re
from collections.abc import Sequence

_CODE_OR_MARKUP = re.compile(r"(?<!`)(`+)(?!`).{1,400}?(?<!`)\1(?!`)|[\\`\[*~]|<(?![ =])|&(?=#?\w+;)|(?<!\w)_")


def as_text(text: str) -> str:
    """On one line and with no markup but code spans, which show their content as it is."""
    return _CODE_OR_MARKUP.sub(lambda found: found[0] if found[1] else f"\\{found[0]}", re.sub(r"\s*\n\s*", " ", text))


def as_code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " if "`" in text else ""
    return f"{fence}{space}{' '.join(text.split())}{space}{fence}"


def fit(parts: Sequence[str], what: str, room: int) -> list[str]:
    """Those that fit in `room` characters, and a count of the rest."""
    kept = []
    for part in parts:
        if len(part) < room:
            kept.append(part)
            room -= len(part) + 2
    left_out = len(parts) - len(kept)
    return [*kept, f"\n{left_out} more {what} are left out; the HTML report has room."] if left_out else kept
