"""Follows quotes and heredocs through shell code, to tell which lines begin a command."""

import re
from collections import deque

from wicked_testing.model.patterns import lazy_pattern

_HEREDOC = r"<<(?P<dash>-?)[ \t]*+(?P<word>(?:'[^']*+'|\"[^\"]*+\"|\\.|[^\s;&|<>()'\"\\])++)"
_IN_CODE = lazy_pattern(rf"\\.?|(?<![^\s;&|(])#.*|<<<|{_HEREDOC}|\$'|\(\(|['\"`()]")
_TOKENS = {
    "'": lazy_pattern(r"'"),
    "$'": lazy_pattern(r"\\.?|'"),
    '"': lazy_pattern(r'\\.?|\$\(\(|\$\(|"'),
    "`": lazy_pattern(r"\\.?|`"),
    "((": lazy_pattern(r"[()]"),  # where << is a shift
}
_NO_SYNTAX = lazy_pattern(r"""\\.|'[^']*+'?|"(?:[^"\\]++|\\.)*+"?|(?<![^\s;&|(])#.*""")
_KEYWORD = lazy_pattern(r"\s*+(if|for|while|until|case|select|fi|done|esac|then|do|else|elif|function \S+|[{}!])(?!\S)")
_DEPTH = {
    **dict.fromkeys(("if", "for", "while", "until", "case", "select", "{"), 1),
    **dict.fromkeys(("fi", "done", "esac", "}"), -1),
}
_CLOSERS = {"'": "'", "$'": "'", '"': '"', "`": "`", "(": ")", "((": ")"}


class ShellLines:
    def __init__(self) -> None:
        self._open: list[str] = []
        self._heredocs: deque[tuple[str, bool]] = deque()
        self._continued = False
        self._depth = 0  # of if, for and the like
        self._joined = False  # the last line ended in |, && or ||

    @property
    def inside(self) -> bool:
        """Whether the next line belongs to something that an earlier line began."""
        return bool(self._open or self._heredocs or self._continued)

    @property
    def unfinished(self) -> bool:
        """Whether bash, at a prompt, would ask for another line."""
        return self.inside or self._joined or self._depth > 0

    def feed(self, line: str) -> None:
        if self._heredocs and not self._continued:
            word, dash = self._heredocs[0]
            if (line.lstrip("\t") if dash else line) == word:
                self._heredocs.popleft()
            return
        self._continued = False
        self._follow_compounds(line)
        position = 0
        while match := _TOKENS.get(self._open[-1] if self._open else "", _IN_CODE).search(line, position):
            position = match.end()
            self._take(match)

    def _follow_compounds(self, line: str) -> None:
        quote = self._open[-1][-1] if self._open and self._open[-1][-1] in "'\"" else ""
        code = _NO_SYNTAX.sub(lambda match: "" if match[0][0] == "#" else "_", quote + line)
        self._joined = code.rstrip().endswith(("|", "&&"))
        for command in re.split(r"[;&|()]", code):
            position = 0
            while keyword := _KEYWORD.match(command, position):
                self._depth += _DEPTH.get(keyword[1], 0)
                position = keyword.end()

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
