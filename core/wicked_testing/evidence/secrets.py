"""Learns a run's secrets, and masks them in text of any size."""

import base64
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from operator import itemgetter
from pathlib import Path
from urllib.parse import quote, unquote

from wicked_testing.evidence.secret_rules import (
    COMMAND_RULES,
    LONGEST_MATCH,
    RULES,
    Rule,
    Span,
    find_secrets,
    is_secret_name,
    looks_random,
)
from wicked_testing.model.text import ELLIPSIS, MASK
from wicked_testing.model.words import find_words

SHORTEST = 8
_SHORTEST_MIXED = 6  # under a secret's name, with both letters and digits
_SHORTEST_FRAGMENT = 4
# Of secrets that were only printed, this many are also masked where nothing gives them away. Each costs a search.
_MOST_PRINTED = 64
_LARGEST_ENV_FILE = 1 << 20
_LEAD = 200  # what a rule may look back at

# The defaults of test services. They are ordinary words too.
_DEFAULTS = {"password", "postgres", "changeme", "localhost", "development", "production", "disabled", "required"}
_ESCAPES = {
    bytes([code]): b"\\%c" % letter for code, letter in zip(b"\\'\a\b\t\n\v\f\r\x1b", b"\\'abtnvfrE", strict=True)
}
_LITERAL = re.compile(r"""(?<![\w-])([A-Za-z_]\w*)=(?:'([^'\n]*)'|"([^"$`\n]*)"|([^\s"'$`;&|()<>]+)(?![^\s;&|)]))""")


def _spellings(secret: str) -> set[str]:
    """As it is, and as JSON, a URL, Python, `set -x`, `export -p` and `printf %q` write it."""
    return {
        secret,
        json.dumps(secret)[1:-1],
        json.dumps(secret, ensure_ascii=False)[1:-1],
        quote(_encode(secret), safe=""),
        repr(secret)[1:-1],
        secret.replace("'", "'\\''"),
        re.sub(r'([\\"$`])', r"\\\1", secret),
        re.sub(r"""([] !"$&'()*,;<>?[\\^`{|}])""", r"\\\1", secret),
        _dollar_quoted(secret, rb"[\\'\x00-\x1f\x7f]"),
        _dollar_quoted(secret, rb"[\\'\x00-\x1f\x7f-\xff]"),  # bash 3, or a locale without UTF-8
    }


def _dollar_quoted(secret: str, escaped: bytes) -> str:
    """As bash writes it between `$'` and `'`."""
    return os.fsdecode(re.sub(escaped, lambda found: _ESCAPES.get(found[0], b"\\%03o" % found[0][0]), _encode(secret)))


def _base64_forms(secret: bytes) -> set[bytes]:
    """The characters that depend on the secret alone, for each place where it can start in a group of three bytes."""
    forms = set()
    for offset, start in ((0, 0), (1, 2), (2, 3)):
        end = (offset + len(secret)) * 4 // 3
        forms |= {encode(bytes(offset) + secret)[start:end] for encode in (base64.b64encode, base64.urlsafe_b64encode)}
    return forms


def _wrapped(form: bytes) -> re.Pattern[bytes]:
    """With a line break allowed anywhere, and with the padding at its end."""
    letters = (re.escape(form[at : at + 1]) for at in range(len(form)))
    return re.compile(rb"(?:\r?\n|\\n)?".join(letters) + rb"(?:[\w+/-]=+)?")


def _encode(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text.encode(errors="replace")


class Secrets:
    """Checks see the text as it is. Only what is stored or shown is masked."""

    def __init__(self, env: Mapping[str, str] | None = None) -> None:
        self._values: set[str] = set()
        self._exact: set[bytes] = set()
        self._encoded: set[bytes] = set()
        self._rules: tuple[Rule, ...] = RULES
        self._printed = 0
        for name, value in (env or {}).items():
            self.note(name, value)

    def copy(self) -> "Secrets":
        other = Secrets()
        other._values, other._exact, other._encoded = set(self._values), set(self._exact), set(self._encoded)
        return other

    def note(self, name: str, value: str) -> None:
        """A variable. Whatever its name, it may hold a URL or a connection string with a password."""
        if len(value) < _SHORTEST_MIXED:
            return
        if is_secret_name(name):
            for secret in (value, *map(str.strip, value.splitlines())):
                self._add(secret)
        if "@" in value or "=" in value:
            self._note_found(_encode(value), RULES)

    def note_code(self, code: str) -> None:
        """Values written in the code itself, which is stored too, whether or not that line ever runs."""
        for name, *values in _LITERAL.findall(code):
            if name.isupper():
                self.note(name, "".join(values))
        data = _encode(code)
        self._note_found(data, (*RULES, *COMMAND_RULES))
        self._rules = tuple(dict.fromkeys([*self._rules, *(rule for rule, _ in find_secrets(data, COMMAND_RULES))]))

    def note_env_file(self, path: Path) -> None:
        """Programs load these for themselves. Here a long random value is a secret under any name."""
        with suppress(OSError):
            if path.is_file() and path.stat().st_size <= _LARGEST_ENV_FILE:
                from dotenv.parser import parse_stream

                with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
                    pairs = [(each.key, each.value) for each in parse_stream(file) if each.key and each.value]
                for name, value in pairs:
                    self.note(name, value)
                    if re.fullmatch(r"[\w+/=-]*[A-Za-z0-9]{16}[\w+/=-]*", value[:200]) and looks_random(
                        _encode(value), 20
                    ):
                        self._add(value)

    def note_output(self, chunks: Iterable[bytes]) -> Sequence[Rule]:
        """Learn from what was printed. Returns the rules that masking it needs, which are usually none."""
        needed: dict[Rule, None] = {}
        for data, start, stop in _windows(chunks):
            learning = self._printed < _MOST_PRINTED
            for rule, spans in find_secrets(data, [rule for rule in self._rules if learning or rule not in needed]):
                for secret in dict.fromkeys(data[first:end] for first, end, at in spans if start <= at < stop):
                    needed[rule] = None
                    if self._printed < _MOST_PRINTED:
                        self._printed += self._add_found(secret, encoded=False)
        return list(needed)

    def mask(self, text: str) -> str:
        if len(text) < _SHORTEST_MIXED:
            return text
        data = _encode(text)
        if spans := self._find(data, self._rules):
            text = _replace(data, spans, 0, len(data)).decode(errors="surrogateescape")
        return ELLIPSIS.join(self._mask_cuts(text.split(ELLIPSIS))) if ELLIPSIS in text else text

    def mask_stream(self, chunks: Iterable[bytes], rules: Sequence[Rule] | None = None) -> Iterator[bytes]:
        rules = self._rules if rules is None else rules
        if not rules and not self._exact:
            yield from chunks
            return
        ahead = 0  # how far the last secret reached into this window
        for data, start, stop in _windows(chunks, 2 * max(map(len, self._exact), default=0)):
            spans = [span for span in self._find(data, rules) if start <= span[2] < stop]
            end = max([stop, start + ahead, *map(itemgetter(1), spans)])
            yield _replace(data, spans, start + ahead, end)
            ahead = end - stop

    def _find(self, data: bytes, rules: Sequence[Rule]) -> list[Span]:
        spans = [span for _, found in find_secrets(data, rules) for span in found]
        for secret in find_words(data, self._exact):
            at = data.find(secret)
            while at >= 0:
                spans.append((at, at + len(secret), at))
                at = data.find(secret, at + 1)
        for form in self._encoded:
            # `base64` breaks its lines, but not in both of two short pieces.
            half = min(len(form) // 2, 30)
            if find_words(data, (form[:half], form[half : 2 * half])):
                spans += ((*found.span(), found.start()) for found in _wrapped(form).finditer(data))
        return spans

    def _note_found(self, data: bytes, rules: Sequence[Rule]) -> None:
        for rule, spans in find_secrets(data, rules):
            for secret in (data[first:end] for first, end, _ in spans):
                if rule.word == b"@":
                    self._add(os.fsdecode(secret))
                    self._add(unquote(os.fsdecode(secret)))
                elif rule in COMMAND_RULES and b" " in secret:
                    self._add(os.fsdecode(secret))  # Printed, it loses the quotes that hold it together.
                self._add_found(secret)

    def _add_found(self, secret: bytes, encoded: bool = True) -> int:
        """One that could be an ordinary word is masked only where it was found. A key is learnt line by line."""
        lines = re.split(rb"\s*(?:\n|\\n)\s*", secret.strip())
        return sum(self._add(os.fsdecode(line), encoded) for line in lines if looks_random(line, SHORTEST))

    def _add(self, secret: str, encoded: bool = True) -> bool:
        is_mixed = re.search(r"\d", secret) and re.search(r"[^\W\d]", secret)
        if (
            len(secret) < (_SHORTEST_MIXED if is_mixed else SHORTEST)
            or secret in self._values
            or secret.lower() in _DEFAULTS
        ):
            return False
        spellings = _spellings(secret)
        self._values |= spellings
        self._exact |= set(map(_encode, spellings))
        if encoded:
            self._exact |= {_encode(secret).hex().encode(), _encode(secret).hex().upper().encode()}
            self._encoded |= _base64_forms(_encode(secret))
        return True

    def _mask_cuts(self, pieces: list[str]) -> list[str]:
        """An excerpt may have cut a secret in two."""
        for secret in self._values:
            for index in range(len(pieces) - 1):
                left, right = pieces[index], pieces[index + 1]
                sizes = range(min(len(secret), max(len(left), len(right))), _SHORTEST_FRAGMENT - 1, -1)
                if size := next((n for n in sizes if left.endswith(secret[:n])), 0):
                    pieces[index] = left[:-size] + MASK
                if size := next((n for n in sizes if right.startswith(secret[-n:])), 0):
                    pieces[index + 1] = MASK + right[size:]
        return pieces


def _replace(data: bytes, spans: Iterable[Span], start: int, end: int) -> bytes:
    """data[start:end], with one mask for each stretch that the spans cover."""
    pieces, position = [], start
    for first, last, _ in sorted(spans, key=itemgetter(0)):
        if first >= position:
            pieces.append(data[position:first])
        if last > position:
            position = last
    return MASK.encode().join([*pieces, data[position:end]])


def _windows(chunks: Iterable[bytes], longest: int = 0) -> Iterator[tuple[bytes, int, int]]:
    """Overlapping pieces, each with the part that is its own. A secret that starts in that part ends in the piece."""
    held, start, margin = b"", 0, max(longest, LONGEST_MATCH)
    for chunk in chunks:
        held += chunk
        stop = len(held) - margin
        if stop > start + margin:
            yield held, start, stop
            held, start = held[stop - _LEAD :], _LEAD
    yield held, start, len(held)
