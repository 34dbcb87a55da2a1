"""Compiling the router's patterns would be a third of a question's time, and most cannot match a given question."""

import re

_OPAQUE = re.compile(r"\\.|\[[^\]]*\]|\([^()\\[]*\)")
_LETTERS = re.compile(r"(?:[a-z _](?![?*{]))+")


def could_match(pattern: str, text: str) -> bool:
    """False when each of the pattern's alternatives needs some letters that the text lacks."""
    hidden = 1
    while hidden:
        pattern, hidden = _OPAQUE.subn("#", pattern)
    return any(all(letters in text for letters in _LETTERS.findall(each)) for each in pattern.split("|"))
