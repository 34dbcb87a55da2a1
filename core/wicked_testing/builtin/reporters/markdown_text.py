"""Users' text, made safe for Markdown."""

import re

_CODE_OR_MARKUP = re.compile(r"(?<!`)(`+)(?!`).{1,400}?(?<!`)\1(?!`)|[\\`\[*~]|<(?![ =])|&(?=#?\w+;)|(?<!\w)_")


def as_text(text: str) -> str:
    """On one line and with no markup but code spans, which show their content as it is."""
    return _CODE_OR_MARKUP.sub(lambda found: found[0] if found[1] else f"\\{found[0]}", re.sub(r"\s*\n\s*", " ", text))


def as_code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " if "`" in text else ""
    return f"{fence}{space}{' '.join(text.split())}{space}{fence}"
