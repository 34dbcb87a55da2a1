"""Masks the values of secret-looking variables."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from wicked_testing.model.text import ELLIPSIS

SHORTEST = 8
MASK = "[masked]"
_SHORTEST_FRAGMENT = 4

_SECRET_NAME = re.compile(
    r"TOKEN(?!IZ)|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|APIKEY|AUTHORIZATION"
    r"|(?:^|_)(?:PASS|AUTH|PAT|DSN|COOKIE|JWT|BEARER)$|_(?:KEYS?|PWD)(?:_|$)|WEBHOOK",
    re.IGNORECASE,
)
_NAMES_A_PLACE = re.compile(r"_(?:FILE|PATH|DIR|SOCK|NAME|TYPE|ENDPOINT)$|TOKEN_URL$", re.IGNORECASE)
_URL_PASSWORD = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_LITERAL = re.compile(r"""(?<![\w-])([A-Za-z_]\w*)=(?:'([^'\n]*)'|"([^"$`\n]*)"|([^\s"'$`;&|()<>]+)(?![^\s;&|)]))""")


def _spellings(secret: str) -> set[str]:
    """As it is, and as JSON, a URL, Python, `set -x`, `export -p` and `printf %q` write it."""
    return {
        secret,
        json.dumps(secret)[1:-1],
        json.dumps(secret, ensure_ascii=False)[1:-1],
        quote(os.fsencode(secret), safe=""),
        repr(secret)[1:-1],
        secret.replace("'", "'\\''"),
        re.sub(r'([\\"$`])', r"\\\1", secret),
        re.sub(r"""([] !"$&'()*,;<>?[\\^`{|}])""", r"\\\1", secret),
    }


class Secrets:
    def __init__(self, env: Mapping[str, str] | None = None) -> None:
        self._values: set[str] = set()
        self._patterns: tuple[re.Pattern[str], re.Pattern[bytes]] | None = None
        for name, value in (env or {}).items():
            self.note(name, value)

    def __bool__(self) -> bool:
        return bool(self._values)

    def note(self, name: str, value: str) -> None:
        found = _URL_PASSWORD.findall(value) if "@" in value else []
        if _SECRET_NAME.search(name) and not _NAMES_A_PLACE.search(name):
            found += [value, *map(str.strip, value.splitlines())]
        for secret in found:
            if len(secret) >= SHORTEST and secret not in self._values:
                self._values |= _spellings(secret)
                self._patterns = None

    def note_assignments(self, code: str) -> None:
        """Values written in the code itself, which is stored too, whether or not that line ever runs."""
        for name, *values in _LITERAL.findall(code):
            if name.isupper():
                self.note(name, "".join(values))

    def mask(self, text: str) -> str:
        if not self._values:
            return text
        text = self._compiled()[0].sub(MASK, text)
        return ELLIPSIS.join(self._mask_cuts(text.split(ELLIPSIS))) if ELLIPSIS in text else text

    def mask_stream(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        if not self._values:
            yield from chunks
            return
        pattern, held = self._compiled()[1], b""
        longest = max(len(os.fsencode(value)) for value in self._values)
        for chunk in chunks:
            data, position, pieces = held + chunk, 0, []
            undecided = max(len(data) - longest, 0)  # A secret that starts here may go on in the next chunk.
            for found in pattern.finditer(data):
                if found.start() >= undecided:
                    break
                pieces += [data[position : found.start()], MASK.encode()]
                position = found.end()
            held = data[max(position, undecided) :]
            yield b"".join([*pieces, data[position:undecided]])
        yield pattern.sub(MASK.encode(), held)

    def _mask_cuts(self, pieces: list[str]) -> list[str]:
        for secret in self._values:
            for index in range(len(pieces) - 1):
                left, right = pieces[index], pieces[index + 1]
                sizes = range(min(len(secret), max(len(left), len(right))), _SHORTEST_FRAGMENT - 1, -1)
                if size := next((n for n in sizes if left.endswith(secret[:n])), 0):
                    pieces[index] = left[:-size] + MASK
                if size := next((n for n in sizes if right.startswith(secret[-n:])), 0):
                    pieces[index + 1] = MASK + right[size:]
        return pieces

    def _compiled(self) -> tuple[re.Pattern[str], re.Pattern[bytes]]:
        if not self._patterns:
            either = "|".join(map(re.escape, sorted(self._values, key=len, reverse=True)))
            self._patterns = re.compile(either), re.compile(os.fsencode(either))
        return self._patterns
