"""Text in backticks or quotes. An unclosed one runs to the end, which keeps every search linear."""

import re

from wicked_testing.model.scenario import Operand

CODE = r"(?P<ticks>`++)(?P<code>.*?)(?:(?<!`)(?P<closed>(?P=ticks))(?!`)|\Z)"
QUOTED = r'"(?P<quoted>(?:[^"\\]++|\\.?)*+)(?P<ended>")?'
LITERAL = re.compile(rf"{CODE}|{QUOTED}|“(?P<curly>[^“”]*+)”", re.S)

_PLACEHOLDER = re.compile(
    r"\$\{[^{}\n]*+\}|\$\([^()\n]*+\)|\$[A-Z_][A-Z0-9_]++"
    r"|\{\{[^{}\n]*+\}\}|\{[A-Za-z_][\w .|/-]*+\}|<[A-Za-z_][\w .|/:-]*+>|\.{3,}+|…"
)


def code_text(match: re.Match[str]) -> str:
    """As in CommonMark, a space just inside both ends is padding."""
    text = match["code"]
    return text[1:-1] if text.startswith(" ") and text.endswith(" ") and text.strip() else text


def literal_operand(match: re.Match[str]) -> Operand | None:
    """What a literal in prose says; None if it is blank, unclosed or could be read in two ways."""
    if match["ticks"]:
        operand = Operand(code_text(match), "raw") if match["closed"] else None
    elif match["curly"] is not None:
        operand = Operand(match["curly"], "string")
    else:
        text = match["quoted"].replace('\\"', '"')
        operand = Operand(text, "string") if match["ended"] and "\\" not in text else None
    return operand if operand and operand.text.strip() else None


def has_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.search(text))


def placeholder_pattern(text: str) -> str:
    """A regex for the text, with anything in the place of each placeholder."""
    return ".+".join(re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", part) for part in _PLACEHOLDER.split(text))
