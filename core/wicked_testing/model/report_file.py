"""A report's bytes, with the ways of reading them that formats share. Each raises ValueError on a broken file."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any
from xml.parsers import expat

from wicked_testing.model.subject import Subject

_HEAD = 1 << 16
_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[>]|\[.*?\])*+>)*+<(?:[\w.-]+:)?([\w.-]+)", re.S)
_COLOUR = re.compile(rb"(?:\x1b|&#27;|&#x1[bB];)\[[0-9;:?]{0,50}[A-Za-z]")
_LONGEST_COLOUR = 64
_BAD_CHARACTER = (expat.errors.XML_ERROR_INVALID_TOKEN, expat.errors.XML_ERROR_BAD_CHAR_REF)


class ReportFile:
    """A file that a reader is offered, with ways to read it as lines, XML or JSON."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.path: Path | None = subject.path  # only to find files beside it; None for a step's output

    @cached_property
    def head(self) -> str:
        """The start of the text, by which to tell the format."""
        text = ""
        for chunk in self._subject.chunks():
            if len(text := text + chunk) >= _HEAD:
                break
        return text[:_HEAD].lstrip()

    def lines(self) -> Iterator[str]:
        return self._subject.lines()

    @cached_property
    def xml_root(self) -> str | None:
        """The name of the outermost element, if it is XML."""
        return found[1] if (found := _ROOT.match(self.head)) else None

    def walk_xml(
        self,
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
        comment: Callable[[str], None] | None = None,
    ) -> None:
        """Streams the elements. A DOCTYPE is accepted and never fetched; entity declarations are refused."""

        def refuse(*_: object) -> None:
            raise ValueError("it declares XML entities, which are refused")

        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text
        parser.EntityDeclHandler, parser.buffer_text = refuse, True
        parser.CommentHandler = comment
        try:
            for number, chunk in enumerate(self._bytes()):
                parser.Parse(chunk if number else chunk.removeprefix(codecs.BOM_UTF8).lstrip())
            parser.Parse(b"", True)
        except expat.ExpatError as error:
            problem = f"it is cut short or is not well-formed XML: {error}"
            if expat.errors.messages[error.code] in _BAD_CHARACTER:
                problem += ". Look there for a control character, a bare & or <, or text that is not UTF-8"
            raise ValueError(problem) from None

    @cached_property
    def documents(self) -> list[Any]:
        """Its JSON values: one, or one for each line of JSON Lines. Empty when it does not start like JSON."""
        if not re.match(r'\{\s*(?:["}]|$)|\[\s*(?:[\[\]{]|$)', self.head):
            return []
        text, decoder, blank = self._subject.text(), json.JSONDecoder(), re.compile(r"\s*")
        found, place = [], 0
        try:
            while (place := blank.match(text, place).end()) < len(text):  # type: ignore[union-attr]
                value, place = decoder.raw_decode(text, place)
                found.append(value)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"it is cut short or is not valid JSON: {error}") from None
        return found

    @property
    def json(self) -> dict[str, Any]:
        """Its one JSON object; empty when it is anything else."""
        return self.documents[0] if len(self.documents) == 1 and isinstance(self.documents[0], dict) else {}

    def _bytes(self) -> Iterator[bytes]:
        """Without colour codes, which tools copy from a test's output and XML does not allow."""
        held = b""
        for part in self._subject.parts:
            for chunk in part():
                held = _COLOUR.sub(b"", held + chunk)
                # The end waits for the next chunk, which may have the rest of a code.
                if len(held) > 2 * _LONGEST_COLOUR:
                    yield held[:-_LONGEST_COLOUR]
                    held = held[-_LONGEST_COLOUR:]
        yield held
