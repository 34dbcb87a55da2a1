"""Follows quotes and heredocs through shell code, to tell which lines begin a command."""

import re
from collections import deque

_HEREDOC = r"<<(?P<dash>-?)[ \t]*+(?P<word>(?:'[^']*+'|\"[^\"]*+\"|\\.|[^\s;&|<>()'\"\\])++)"
_IN_CODE = re.compile(rf"\\.?|(?<![^\s;&|(])#.*|<<<|{_HEREDOC}|\$'|\(\(|['\"`()]")
_TOKENS = {
    "'": re.compile(r"'"),
    "$'": re.compile(r"\\.?|'"),
    '"': re.compile(r'\\.?|\$\(\(|\$\(|"'),
    "`": re.compile(r"\\.?|`"),
    "((": re.compile(r"[()]"),  # where << is a shift
}
_CLOSERS = {"'": "'", "$'": "'", '"': '"', "`": "`", "(": ")", "((": ")"}


class ShellLines:
    def __init__(self) -> None:
        self._open: list[str] = []
        self._heredocs: deque[tuple[str, bool]] = deque()
        self._continued = False

    @property
    def inside(self) -> bool:
        """Whether the next line belongs to something that an earlier line began."""
        return bool(self._open or self._heredocs or self._continued)

    def feed(self, line: str) -> None:
        if self._heredocs and not self._continued:
            word, dash = self._heredocs[0]
            if (line.lstrip("\t") if dash else line) == word:
                self._heredocs.popleft()
            return
        self._continued = False
        position = 0
        while match := _TOKENS.get(self._open[-1] if self._open else "", _IN_CODE).search(line, position):
            position = match.end()
            self._take(match)

    def _take(self, match: re.Match[str]) -> None:
        token, within = match[0], self._open[-1] if self._open else ""
        if token == "\\":
            self._continued = True
        elif token == _CLOSERS.get(within):
            self._open.pop()
        elif token in ("((", "$(("):
            self._open += ["((", "(("]
        elif token in ("(", "$("):
            self._open.append("((" if within == "((" else "(")
        elif token in _CLOSERS:
            self._open.append(token)
        elif match.lastgroup == "word":
            self._heredocs.append((re.sub(r"['\"\\]", "", match["word"]), bool(match["dash"])))
