"""Writes that survive a crash, and the form of our JSON."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wicked_testing.errors import WickedError


def json_bytes(data: object) -> bytes:
    # A lone surrogate, as from a file name that is not UTF-8, becomes a JSON escape.
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "Check that the folder is writable and the disk is not full."
        raise WickedError("ERR_JSON_WRITE_FAILED", f"Cannot write {path}: {error.strerror}.", hint) from error


def write_synced(path: Path, data: bytes) -> None:
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def write_atomically(path: Path, data: bytes, staging: Path | None = None) -> None:
    """Readers see the old file or the whole new one."""
    temporary = (staging or path.parent) / f".{path.name}.{os.getpid()}.tmp"
    with writing(path):
        try:
            write_synced(temporary, data)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
