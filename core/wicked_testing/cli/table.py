"""Rows as a Markdown table whose columns line up, so that it reads well in a terminal too."""

from collections.abc import Mapping, Sequence
from typing import Any

from wicked_testing.model.text import shorten


def table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = (), widest: int = 110) -> str:
    if not rows:
        return ""
    columns = columns or list(rows[0])
    lines = [
        [name.replace("_", " ") for name in columns],
        *([_cell(n, row.get(n), widest) for n in columns] for row in rows),
    ]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, cells, widths)) + " |" for cells in lines)


def _cell(column: str, value: object, widest: int) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    text = "" if value is None else str(value)
    if column == "id" or column.endswith("_id"):
        text = text[:8]
    elif column.endswith(("_at", "_since")):
        text = text[:19].replace("T", " ")
    return shorten(" ".join(text.split()), widest).replace("|", "\\|").replace("<", "\\<")
