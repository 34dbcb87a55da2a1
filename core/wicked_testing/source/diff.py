"""The text of files as git has them."""

from collections.abc import Iterable
from pathlib import Path

from wicked_testing.source import git

LARGEST_TEXT = 4 << 20


def read_blobs(root: Path, contents: Iterable[str]) -> dict[str, bytes]:
    """By the content ids of a listing. One that git does not have, or that is very large, is left out."""
    ids = {content.partition(" ")[2]: content for content in contents}
    if not ids:
        return {}
    sizes = (line.split() for line in git.git(root, "cat-file", "--batch-check", stdin=_lines(ids)).splitlines())
    wanted = [(row[0], int(row[2])) for row in sizes if row[1:2] == ["blob"] and int(row[2]) <= LARGEST_TEXT]
    data = git.git(root, "cat-file", "--batch", stdin=_lines(name for name, _ in wanted)).encode(
        errors="surrogateescape"
    )
    found, position = {}, 0
    for name, size in wanted:
        start = data.index(b"\n", position) + 1
        found[ids[name]], position = data[start : start + size], start + size + 1
    return found


def as_text(data: bytes) -> str:
    """With plain line ends, and so that `text.encode(errors="surrogateescape")` loses nothing else."""
    return data.decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")


def _lines(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()
