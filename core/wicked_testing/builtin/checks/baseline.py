"""EQUIVALENT_TO_BASELINE: a comparison with a golden file."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from wicked_testing.api import CheckContext, Operand, Outcome, Subject, hookimpl
from wicked_testing.builtin.checks.difference import diff_near, first_difference
from wicked_testing.builtin.checks.operands import quote_operand
from wicked_testing.builtin.checks.outcomes import cut_short, failed
from wicked_testing.builtin.checks.streams import raw

Source = Callable[[], Iterable[bytes]]


class EquivalentToBaseline:
    @hookimpl
    def wicked_operand_problem(self, operands: tuple[Operand, ...]) -> str | None:
        if len(operands) != 1 or not operands[0].text.strip() or "\0" in operands[0].text:
            return "EQUIVALENT_TO_BASELINE needs the path of one golden file; quote a path that has spaces"
        return None

    @hookimpl
    def wicked_check(self, subject: Subject, operands: tuple[Operand, ...], context: CheckContext) -> Outcome:
        name = operands[0].text
        expected = f"{subject.name} to equal the baseline {quote_operand(name)}"
        if not subject.exists:
            return failed(subject, expected)
        if subject.cut:
            return cut_short(subject, expected)
        places = (folder / name for folder in (context.project_root, context.scenario_folder, context.directory))
        try:
            path = next(filter(Path.is_file, places), None)
            if path is None:
                return Outcome("INCONCLUSIVE", expected, "no such baseline; save a known good result there")
            if subject.path and subject.path.exists() and subject.path.samefile(path):
                return Outcome("INCONCLUSIVE", expected, "the file is its own baseline, so it cannot differ")
            golden, actual = _comparable(path, subject)
            offset = first_difference(golden(), actual())
            if offset is None:
                return Outcome("PASS", expected, "no difference")
            line, diff = diff_near(offset, golden(), actual(), name, subject.name)
        except OSError as error:
            return Outcome("INCONCLUSIVE", expected, f"a file that cannot be read: {error.strerror}")
        return Outcome("FAIL", expected, f"a difference from line {line} on", {"baseline.diff": diff})


def _comparable(path: Path, subject: Subject) -> tuple[Source, Source]:
    """Both as bytes, not text, because different invalid bytes decode alike."""
    if _has(_read(path), b"\0"):
        return partial(_read, path), partial(raw, subject)  # In a binary file, CR and LF are data.

    def golden() -> Iterable[bytes]:
        return _evened(_read(path))

    # Colour counts only when the baseline has some, or when removing it would also blur invalid bytes.
    if _has(raw(subject), b"\x1b") and not _has(_read(path), b"\x1b") and _is_utf8(raw(subject)):
        return golden, lambda: _evened(map(str.encode, subject.chunks()))
    return golden, lambda: _evened(raw(subject))


def _read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 1 << 18), b"")


def _has(pieces: Iterable[bytes], byte: bytes) -> bool:
    return any(byte in piece for piece in pieces)


def _is_utf8(pieces: Iterable[bytes]) -> bool:
    try:
        return all(codecs.iterdecode(pieces, "utf-8"))
    except UnicodeDecodeError:
        return False


def _evened(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Without a BOM, CRLF or a final newline."""
    held, started = b"", False
    for piece in pieces:
        held += piece
        if not started and len(held) >= len(codecs.BOM_UTF8):
            held, started = held.removeprefix(codecs.BOM_UTF8), True
        if started and len(held) > 2:
            end = len(held) - (3 if held[-3:-1] == b"\r\n" else 2)
            yield held[:end].replace(b"\r\n", b"\n")
            held = held[end:]
    yield held.replace(b"\r\n", b"\n").removesuffix(b"\n")
