"""Patterns for paths, by the rules of .gitignore."""

import re
from collections.abc import Sequence
from fnmatch import translate

_PIECE = re.compile(r"(?:^|(?<=/))\*\*(?:/|$)|\*+|\?|\[[!^]?\]?[^\]]*\]|\\.|.", re.DOTALL)


class Globs:
    """The last pattern that matches a path decides, and one that starts with ! leaves the path out."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._rules = [(not text.startswith("!"), compile_glob(text.removeprefix("!"))) for text in reversed(patterns)]
        # Patterns that only leave out start from everything.
        self._default = not any(includes for includes, _ in self._rules)

    def match(self, path: str) -> bool:
        for includes, rule in self._rules:
            if rule.match(path):
                return includes
        return self._default


def compile_glob(pattern: str) -> re.Pattern[str]:
    """A pattern also matches all that is below a folder. With no slash inside it, it matches at any depth."""
    if pattern.rstrip("/") in (".", ""):
        return re.compile(r"(?!\.\./)")
    start = "" if "/" in pattern.rstrip("/") else "(?:.*/)?"
    end = "/" if pattern.endswith("/") else r"(?:/|\Z)"
    body = "".join(map(_translate, _PIECE.findall(pattern.removeprefix("./").strip("/"))))
    return re.compile(start + body + end, re.DOTALL)


def _translate(piece: str) -> str:
    known = {"**/": "(?:.*/)?", "**": ".*", "?": "[^/]"}
    if piece in known:
        return known[piece]
    if piece.startswith("*"):
        return "[^/]*"
    if piece.startswith("[") and len(piece) > 1:
        return "(?!/)" + translate(re.sub(r"^\[\^", "[!", piece))[:-2]  # without its anchor
    return re.escape(piece[-1])
