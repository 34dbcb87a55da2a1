"""A file as a check's subject, and how much of it the evidence may keep."""

import hashlib
import os
import stat
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from wicked_testing.model.checks import Outcome
from wicked_testing.model.subject import Subject
from wicked_testing.runner.capture import CHUNK, Recording, Spool
from wicked_testing.source.kinds import holds_credentials

FILE_LIMIT = 500 << 20
LARGEST_IMAGE = 2 << 20
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")


def snapshot(name: str, path: Path, spool: Spool) -> Subject:
    """The file as it is now, so that the evidence holds what was checked."""
    if not path.is_file():
        return Subject(name, exists=path.exists(), cut=path.exists(), path=path)
    recording = Recording(name, spool, FILE_LIMIT)
    with path.open("rb") as file:
        while not recording.cut and (chunk := file.read(CHUNK)):
            recording.add(chunk)
    return evolve(recording.subject(with_end=False), path=path, mode=_readers_of(path))


def is_private(subject: Subject) -> bool:
    """True for a key or a .env file, under any name that leads to one."""
    if not subject.path:
        return False
    start = next(subject.parts[0](), b"")[:4096] if subject.parts else b""
    is_key = start.lstrip().startswith(b"-----BEGIN") and b"PRIVATE KEY" in start
    return is_key or holds_credentials(subject.path.name) or holds_credentials(subject.path.resolve().name)


def is_small_image(subject: Subject) -> bool:
    return bool(subject.path and subject.path.suffix.lower() in _IMAGES and subject.size <= LARGEST_IMAGE)


def without_content(outcome: Outcome, subject: Subject) -> Outcome:
    """What a check found in a private file may quote it. Even its hash would let a short secret be guessed."""
    if not subject.parts:
        return outcome
    found = f"a file of {subject.size:,} bytes, which is not shown or kept because it may hold secrets"
    return evolve(outcome, found=found, attachments={}, private=True)


def with_size_and_hash(outcome: Outcome, subject: Subject) -> Outcome:
    assert subject.path
    digest, size = hashlib.sha256(), 0
    with suppress(OSError), subject.path.open("rb") as file:
        while chunk := file.read(CHUNK):
            digest.update(chunk)
            size += len(chunk)
        return evolve(outcome, found=f"{size:,} bytes, sha256 {digest.hexdigest()}")
    return outcome


def _readers_of(path: Path) -> int:
    """The mode of a copy that nobody can read who could not read the file."""
    mode = path.stat().st_mode & 0o644 | stat.S_IRUSR | stat.S_IWUSR
    ours = {Path.cwd(), *Path.cwd().parents}  # These guard the copy too.
    for folder in set(path.resolve().parents) - ours:
        allows = folder.stat().st_mode
        mode &= ~(0 if allows & stat.S_IXGRP else stat.S_IRGRP) & ~(0 if allows & stat.S_IXOTH else stat.S_IROTH)
    if path.stat().st_gid != os.getegid() and not mode & stat.S_IROTH:
        mode &= ~stat.S_IRGRP
    return mode
