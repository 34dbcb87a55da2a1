"""The Expect, Assert and Allow labels that start a line."""

import re
from typing import Literal

from attrs import frozen

from wicked_testing.model.patterns import lazy_pattern

_NAME = r"expect(?:ed|s|ations?)?|assert(?:s|ions?)?|allow"
_LABEL = lazy_pattern(
    rf"(?P<mark>[*_]{{0,3}}+)(?P<name>{_NAME})(?![^\W_])(?P<words>(?: [a-z0-9][a-z0-9./-]*+){{0,4}})"
    r" ?(?:\((?P<inner>[^()]*+)\))?(?P<shut>[*_]{0,3}+) ?(?:\((?P<outer>[^()]*+)\))? ?(?P<colon>:)?",
    re.I,
)
_IDS = lazy_pattern(r"[A-Za-z]++-?\d++(?:, ?[A-Za-z]++-?\d++)*+")
_BOLD_ASSERT = lazy_pattern(r"[*_]{2,3}assert(?![^\W_])", re.I)
_BOLD_EXPECT = lazy_pattern(r"([*_]{2,3})(expect(?:ed|s|ations?)?\b.*)", re.I)


@frozen
class Label:
    kind: Literal["expect", "assert", "allow"]
    text: str  # what follows it
    bold: bool = False
    qualifier: str = ""  # "output" in "Expected output:"
    criteria: tuple[str, ...] = ()


def read_label(line: str) -> Label | None:
    match = _LABEL.match(line)
    if not match:
        return None
    mark, text = match["mark"], line[match.end() :]
    if mark and not match["shut"]:
        text = text.removeprefix(mark) if text.startswith(mark) else text.removesuffix(mark)
    name, text, bold = match["name"].lower(), text.strip(), len(mark) > 1
    if not (match["colon"] or (bold and match["shut"]) or (not text and name.startswith("expect"))):
        return _irregular(line)
    words, note = match["words"].strip(), (match["inner"] or match["outer"] or "").strip()
    ids = tuple(note.replace(",", " ").split())
    if not match["colon"]:
        text = text.removeprefix("- ").removeprefix("— ").removeprefix("– ")
    if name == "allow":
        return None if words else Label("allow", text, bold)
    if name == "assert" and (not words or (bold and words.isdigit())):
        return Label("assert", text, bold, criteria=ids)
    if name == "assert" and bold:
        return _irregular(line)
    if _IDS.fullmatch(note):
        return Label("expect", text, bold, words, ids)
    return Label("expect", text, bold, f"{words} ({note})".strip() if note else words)


def _irregular(line: str) -> Label | None:
    """A bold label of any other shape was still meant as one, so it must not pass for prose."""
    if _BOLD_ASSERT.match(line):
        return Label("assert", line, bold=True)
    if match := _BOLD_EXPECT.match(line):
        return Label("expect", match[2].replace(match[1], "", 1), bold=True)
    return None
