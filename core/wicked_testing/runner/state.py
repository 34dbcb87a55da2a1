"""The state that a shell saves after each block, from which another shell can take over."""

import codecs
import os
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from wicked_testing.model.patterns import lazy_pattern

_DECLARATION = lazy_pattern(
    rb"""^(declare -\S+ (\w+)(?:=((?:"(?:[^"\\]++|\\.)*+"|\$'(?:[^'\\]++|\\.)*+'|'[^']*+'|\\.|[^\n"'\\])*+))?)$""",
    re.MULTILINE | re.DOTALL,
)
_OWN_NAMES = (
    rb"__wt_\w*|_|BASH|BASH_(?!ENV$)\w+|BASHOPTS|BASHPID|COMP_WORDBREAKS|DIRSTACK|EPOCH(?:SECONDS|REALTIME)|E?UID"
    rb"|FUNCNAME|GROUPS|HISTCMD|LINENO|PIPESTATUS|PPID|S?RANDOM|SECONDS|SHELLOPTS"
)
_BASH_OWN = lazy_pattern(_OWN_NAMES)
_OWN_PIECE = lazy_pattern(rb"-\S+ (?:%s)=" % _OWN_NAMES)
_TRAP = lazy_pattern(rb"^trap -- ((?:'[^']*'|\\')+) (\w+)$", re.MULTILINE)


class ShellState(NamedTuple):
    traps: bytes = b""
    flags: bytes = b""
    variables: bytes = b""
    functions: bytes = b""
    directory: bytes = b""

    @classmethod
    def parse(cls, saved: bytes) -> "ShellState | None":
        """The last state that was saved whole, if there is one."""
        fields, size = saved.split(b"\0")[:-1], len(cls._fields)
        # A signal may cut a save short anywhere, so count back from the mark that ends a whole one.
        end = max((index for index, field in enumerate(fields) if field == b"__wt_saved"), default=0)
        return cls(*fields[end - size : end]) if end >= size else None

    @property
    def watched(self) -> bool:
        return b"__wt_watch" in self.traps and b"T" in self.flags

    def own_traps(self) -> dict[str, bytes]:
        """The block's traps: each signal's quoted command."""
        return {name.decode(): command for command, name in _TRAP.findall(self.traps) if b"__wt_" not in command}

    def restoring_variables(self) -> bytes:
        kept = (whole for whole, name, _ in _DECLARATION.findall(self.variables) if not _BASH_OWN.fullmatch(name))
        enter = os.fsencode(f"builtin cd -- {shlex.quote(os.fsdecode(self.directory))}")
        return b"\n".join([enter, *map(_plain_newlines, kept), b""])


def _plain_newlines(declaration: bytes) -> bytes:
    """bash 3 puts a backslash before a quoted newline, which would drop it when read back."""
    return re.sub(rb"(\\\\)|\\(\n)", rb"\1\2", declaration)


class Declarations:
    """Remembers what a shell has declared, since most blocks change nothing."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()

    def new_in(self, declarations: bytes) -> Iterator[tuple[str, str]]:
        # A value may hold such a line too, so the pieces only say whether to look.
        pieces = {piece for piece in set(declarations.split(b"\ndeclare ")) - self._seen if not _OWN_PIECE.match(piece)}
        self._seen |= pieces
        return parse_variables(declarations if pieces else b"")


def parse_variables(declarations: bytes) -> Iterator[tuple[str, str]]:
    """Names and values from `declare -p` or `export -p`."""
    for _, name, value in _DECLARATION.findall(declarations):
        if _BASH_OWN.fullmatch(name):
            continue
        if value.startswith(b'"'):
            yield name.decode(), os.fsdecode(re.sub(rb'\\([\\"$`\n])', rb"\1", value[1:-1]))
        elif value.startswith(b"$'"):
            escaped = re.sub(rb"\\(.)", lambda m: rb"\033" if m[1] == b"E" else m[0], value[2:-1])
            yield name.decode(), os.fsdecode(codecs.decode(escaped, "unicode_escape").encode("latin-1"))
