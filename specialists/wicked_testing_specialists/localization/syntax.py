"""The placeholders and ICU plurals in a message's text."""

import re
from typing import NamedTuple

_PRINTF = re.compile(r"%%|(?<!\d)%(?:\((\w+)\)|(\d+)\$)?[-+#0]*\d*(?:\.\d+)?(?:ll?|z)?([sdifuxr@])")
_OTHERS = re.compile(r"⟦[^⟧]*⟧|\$[A-Za-z_]\w*\$")
_DOUBLE = re.compile(r"\{\{-?\s*([\w.$]+)\s*(?:,[^{}]*)?\}\}")
_SIMPLE = re.compile(r"\{\s*([\w.$]*)\s*(?:[,:!][^{}]*)?\}")
_CHOICE = re.compile(r"\{\s*([\w.]+)\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset:\s*\d+)?")
_BRANCH = re.compile(r"\s*(=?[\w-]+)\s*\{")
_END = re.compile(r"\s*\}")


class Choice(NamedTuple):
    argument: str
    kind: str
    selectors: set[str]


class Syntax:
    def __init__(self, text: str, printf: bool = True) -> None:
        self.placeholders: set[str] = set(_OTHERS.findall(text))
        self.choices: list[Choice] = []
        self.broken = False  # an ICU plural or select does not parse
        self._text, self._unnamed = re.sub(r"'[{}]'", "", text), 0
        # Unnamed ones are numbered, so that `%2$s %1$d` equals `%d %s`, and `%s %d` does not.
        found = [each for each in _PRINTF.finditer(text) if printf and each[3]]
        for at, each in enumerate(found, 1):
            kind = "d" if each[3] in "iu" else each[3]
            self.placeholders.add(f"%({each[1]}){kind}" if each[1] else f"%{each[2] or at}${kind}")
        self._message(0, nested=False)

    def _message(self, at: int, nested: bool) -> int:
        """Returns the position after it."""
        text = self._text
        while at < len(text):
            if nested and text[at] == "}":
                return at + 1
            if found := _CHOICE.match(text, at):
                at = self._choice(found)
            elif found := _DOUBLE.match(text, at):
                self.placeholders.add(f"{{{{{found[1]}}}}}")
                at = found.end()
            elif found := _SIMPLE.match(text, at):
                self.placeholders.add(f"{{{found[1] or self._unnamed}}}")
                self._unnamed += not found[1]
                at = found.end()
            else:
                at += 1
        return at

    def _choice(self, opening: re.Match[str]) -> int:
        choice, at = Choice(opening[1], opening[2], set()), opening.end()
        self.placeholders.add(f"{{{choice.argument}}}")
        self.choices.append(choice)
        while branch := _BRANCH.match(self._text, at):
            choice.selectors.add(branch[1])
            at = self._message(branch.end(), nested=True)
        end = _END.match(self._text, at)
        self.broken |= not end
        return end.end() if end else at
