"""Reads text, JSON and CSV with line numbers. A fault is a ValueError that quotes none of the content."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

UNREADABLE = (ValueError, OSError, RecursionError)
_LARGEST = 50 << 20
_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\]\n]|[^\s,:{}\[\]]+')


class Node(NamedTuple):
    value: "str | list[Node] | dict[str, Node] | None"  # a number or a boolean is kept as it was spelled
    line: int
    shadowed: "tuple[tuple[str, Node], ...]" = ()  # members that a later one of the same name replaced


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > _LARGEST:
        raise ValueError(f"it is larger than {_LARGEST >> 20} MB")
    return path.read_bytes()


def read_text(path: Path, encoding: str | None = None) -> str:
    data = read_bytes(path)
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding or json.detect_encoding(data)).read()
    except (UnicodeError, LookupError):
        raise ValueError(f"it is not {encoding or 'UTF-8'} text; save it as UTF-8") from None
    return text


def mapping(pairs: list[tuple[str, Node]], line: int) -> Node:
    members = dict(pairs)
    return Node(members, line, tuple((key, node) for key, node in pairs if members[key] is not node))


def parse_json(text: str, first_line: int = 1) -> Node:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno + first_line - 1} is not valid JSON: {error.msg}") from None
    # The json module has vouched for the syntax, but it gives no positions.
    tokens = _tokens(text, first_line)
    return _node(*next(tokens), tokens)


def _tokens(text: str, line: int) -> Iterator[tuple[str, int]]:
    for found in _TOKEN.finditer(text):
        if found[0] == "\n":
            line += 1
        else:
            yield found[0], line


def _node(token: str, line: int, tokens: Iterator[tuple[str, int]]) -> Node:
    if token not in ("[", "{"):
        return Node(json.loads(token) if token[0] == '"' else None if token == "null" else token, line)
    items = []
    while (following := next(tokens))[0] not in ("]", "}"):
        items.append(_node(*following, tokens))
    if token == "[":
        return Node(items, line)
    return mapping([(str(key.value), value) for key, value in zip(items[::2], items[1::2], strict=True)], line)


def parse_csv(text: str) -> tuple[list[Row], list[Row]]:
    """The titles above the header, then the header and the rows. Blank rows are left out."""
    rows = list(_rows(text, max(",;\t|", key=lambda delimiter: _fit(text, delimiter)), strict=True))
    header = next((at for at, row in enumerate(rows[:10]) if sum(map(bool, row.cells)) > 1), 0)
    return rows[:header], rows[header:]


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows it splits to one width, and that width."""
    widths = Counter(len(row.cells) for row in islice(_rows(text[:50_000], delimiter, strict=False), 50))
    return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))


def _rows(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    reader, line = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict), 1
    try:
        for cells in reader:
            stripped = [cell.strip() for cell in cells]
            if any(stripped) and not (line == 1 and stripped[0].lower().startswith("sep=")):
                yield Row(line, stripped)
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line} is not valid CSV: {error}") from None


def snake(name: str) -> str:
    """userId, User ID and user-id are all user_id."""
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name)).strip("_").lower()


def why(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return str(error.strerror if isinstance(error, OSError) else error)
