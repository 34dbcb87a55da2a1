"""Compares what is wanted, what the receipt says and what is there. Nothing is written here."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from wicked_testing.install.receipt import Hashes, digest
from wicked_testing.install.rendering import FileContent


class FileChange(NamedTuple):
    action: Literal["write", "remove", "keep", "back-up"]  # keep: the file is the user's, or they edited it
    path: Path
    content: FileContent = FileContent(b"")


class FolderDifference(NamedTuple):
    changes: list[FileChange]
    hashes: Hashes  # for the receipt, afterwards


def compare(
    folder: Path, wanted: Mapping[str, FileContent], recorded: Hashes, force: bool, swept: Sequence[Path]
) -> FolderDifference:
    result, foreign = FolderDifference([], {}), set()
    # A skill's SKILL.md comes first: when that is the user's own, the whole skill is.
    for name in sorted({*wanted, *recorded}, key=lambda name: (not name.endswith("/SKILL.md"), name)):
        path, content, skill = folder / name, wanted.get(name), name.partition("/")[0]
        if skill in foreign:
            continue
        now = None if any(map(path.is_relative_to, swept)) else _hash_of(path)
        goal = digest(content.data) if content else None
        # The same text behind a link that we did not write through is an original, such as a checkout's.
        if now and now == goal and name not in recorded and path.resolve() != folder.resolve() / name:
            continue
        is_ours = now in (None, goal, *recorded.get(name, ()))
        if not is_ours and not force:
            result.changes.append(FileChange("keep", path))
            if name in recorded and content:
                result.hashes[name] = recorded[name]
            elif name not in recorded and name == f"{skill}/SKILL.md":
                foreign.add(skill)
            continue
        result.changes.extend(_changes(path, content, is_ours) if now != goal else ())
        if goal:
            result.hashes[name] = [goal]
    return result


def _changes(path: Path, content: FileContent | None, is_ours: bool) -> Iterator[FileChange]:
    if not is_ours:
        yield FileChange("back-up", path)
    if content:
        yield FileChange("write", path, content)
    elif is_ours:
        yield FileChange("remove", path)


def _hash_of(path: Path) -> str | None:
    if path.is_file():
        return digest(path.read_bytes())
    return "not a file" if path.exists() else None
