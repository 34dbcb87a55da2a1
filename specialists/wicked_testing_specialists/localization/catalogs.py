"""Reads PO, JSON and XLIFF catalogs into one shape. A fault is a ValueError."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from babel.messages.pofile import PoFileError, read_po

from wicked_testing_specialists.documents import Node, parse_json, read_bytes, read_text

FORMATS = {".po": "po", ".pot": "po", ".json": "json", ".xlf": "xliff", ".xliff": "xliff"}
# Babel takes a string that was cut short for a whole one.
_PO_LINE = re.compile(r'#.*|(?:msg(?:id|id_plural|ctxt|str(?:\[\d+\])?)\s*)?"(?:[^"\\]|\\.)*"|')
_CODES = ("x", "g", "bx", "ex", "ph", "bpt", "ept", "it", "pc", "sc", "ec")


class Entry(NamedTuple):
    texts: tuple[str, ...]  # one for each plural form; none when there is no translation
    line: int | None
    sources: tuple[str, ...] = ()  # in formats that hold the source text too
    fuzzy: bool = False
    printf: bool = True


class Catalog(NamedTuple):
    entries: dict[str, Entry]
    locale: str = ""  # as the file declares it
    obsolete: int = 0


def read_catalog(path: Path) -> Catalog:
    kind = FORMATS[path.suffix.lower()]
    if kind != "json":
        return _po(path) if kind == "po" else _xliff(path)
    top = parse_json(read_text(path))
    if not isinstance(top.value, dict):
        raise ValueError("it is not a JSON object of messages")
    return Catalog(dict(_flattened(top, "", "message" if "_locales" in path.parts else "defaultMessage")))


def _flattened(node: Node, key: str, holder: str) -> Iterator[tuple[str, Entry]]:
    """Browser extensions and FormatJS keep the text under `holder`, beside notes for the translator."""
    if isinstance(node.value, dict) and key and holder in node.value:
        yield from _flattened(node.value[holder], key, holder)
    elif isinstance(node.value, dict | list):
        for name, member in node.value.items() if isinstance(node.value, dict) else enumerate(node.value):
            if name != "$schema":
                yield from _flattened(member, f"{key}.{name}" if key else str(name), holder)
    else:
        yield key, Entry((node.value or "",), node.line)


def _po(path: Path) -> Catalog:
    data = read_bytes(path)
    declared = re.match(rb"(?!\xef\xbb\xbf)(?s:.*?)Content-Type:[^\n]*charset=(?!CHARSET)([\w-]+)", data[:10_000])
    lines = read_text(path, declared[1].decode() if declared else None).split("\n")
    if bad := [at for at, line in enumerate(lines, 1) if not _PO_LINE.fullmatch(line.strip())]:
        raise ValueError(f"line {bad[0]} is not valid PO")
    try:
        catalog = read_po(lines, abort_invalid=True)
    except (PoFileError, LookupError) as error:
        raise ValueError(f"it is not valid PO: {error}") from None
    entries = {}
    for message in filter(lambda message: message.id, catalog):
        sources = (message.id,) if isinstance(message.id, str) else tuple(message.id)
        texts = (message.string,) if isinstance(message.string, str) else tuple(message.string or ())
        printf = not {"no-c-format", "no-python-format"} & message.flags
        key = f"{message.context}|{sources[0]}" if message.context else sources[0]
        entries[key] = Entry(texts, message.lineno, sources, message.fuzzy, printf)
    return Catalog(entries, catalog.locale_identifier or "", len(catalog.obsolete))


def _xliff(path: Path) -> Catalog:
    root, lines = _xml(read_bytes(path))
    if root.tag != "xliff" or not root.get("version", "").startswith(("1.", "2.")):
        raise ValueError("it is not XLIFF 1.2 or 2.0")
    files, entries = root.findall("file"), {}
    for file in files:
        prefix = f"{file.get('original') or file.get('id')}|" if files[1:] else ""
        for unit in _units(file, True):
            parts = unit.findall("segment") if unit.tag == "unit" else [unit]
            targets = [part.find("target") for part in parts]
            states = [e.get("state", "") for e in (*parts, *targets) if e is not None]
            texts = [_inline(target) for target in targets if target is not None]
            sources = [_inline(part.find("source")) for part in parts]
            # One untranslated segment leaves the unit untranslated.
            whole = all(text.strip() or not source.strip() for text, source in zip(texts, sources, strict=False))
            key = prefix + (unit.get("resname") or unit.get("id", ""))
            entries[f"{key} (line {lines[unit]})" if key in entries else key] = Entry(
                ("".join(texts) if whole else "",) if len(texts) == len(parts) else (),
                lines[unit],
                ("".join(sources),),
                any(state in ("new", "initial") or state.startswith("needs-") for state in states),
            )
    locales = {file.get("target-language") or root.get("trgLang", "") for file in files}
    if len(locales) > 1:
        raise ValueError("it holds several target languages; split it")
    return Catalog(entries, "".join(locales))


def _units(parent: Element, translate: bool) -> Iterator[Element]:
    translate = parent.get("translate", "yes" if translate else "no") != "no"
    if parent.tag in ("trans-unit", "unit"):
        yield from [parent] if translate else []
    else:
        for child in parent:
            yield from _units(child, translate)


def _inline(element: Element | None) -> str:
    """With each inline code as a placeholder."""
    if element is None:
        return ""
    text = element.text or ""
    for child in element:
        if child.tag in _CODES:
            text += f"⟦{child.get('equiv') or child.get('equivStart') or child.get('id') or child.tag}⟧"
        text += ("" if child.tag in ("ph", "bpt", "ept", "it") else _inline(child)) + (child.tail or "")
    return text


def _xml(data: bytes) -> tuple[Element, dict[Element, int]]:
    parser, builder, lines = expat.ParserCreate(namespace_separator=" "), TreeBuilder(), {}

    def start(name: str, attributes: dict[str, str]) -> None:
        lines[builder.start(name.rpartition(" ")[2], attributes)] = parser.CurrentLineNumber

    def refuse(*_: object) -> None:
        raise ValueError("it declares an entity")

    parser.StartElementHandler, parser.CharacterDataHandler, parser.EntityDeclHandler = start, builder.data, refuse
    parser.EndElementHandler = lambda name: builder.end(name.rpartition(" ")[2])
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(f"it is not valid XML: {error}") from None
    return builder.close(), lines
