"""Writes that survive a crash, and the form of our JSON."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from wicked_testing.errors import WickedError

_encode = json.JSONEncoder(ensure_ascii=False, default=lambda value: get_fields(value)).encode


def json_bytes(data: object) -> bytes:
    return _utf8(json.dumps(data, indent=2, ensure_ascii=False))


def json_rows(data: Mapping[str, object]) -> bytes:
    """A line for each key, and for each item of a list. For many items it is shorter, and far faster than `indent`."""
    return _utf8("{\n  " + ",\n  ".join([f'"{key}": {_rows(value)}' for key, value in data.items()]) + "\n}")


def get_fields(value: Any) -> dict[str, object]:
    return {field.name: getattr(value, field.name) for field in value.__attrs_attrs__}


def _rows(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, (list, tuple)):
        return "[\n    " + ",\n    ".join(map(_encode, value)) + "\n  ]" if value else "[]"
    return str(value) if type(value) is int else _encode(value)


def _utf8(text: str) -> bytes:
    # A lone surrogate, as from a file name that is not UTF-8, becomes a JSON escape.
    return f"{text}\n".encode(errors="backslashreplace")


class explain_write_errors(AbstractContextManager[object]):
    def __init__(self, path: Path | str) -> None:
        self._path = path

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if isinstance(error, OSError):
            hint = "Check that the folder is writable and the disk is not full."
            raise WickedError("ERR_JSON_WRITE_FAILED", f"Cannot write {self._path}: {error.strerror}.", hint) from error


def start_writing(path: Path, data: bytes) -> None:
    """Several files that are started first and synced after wait for the disk side by side."""
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        if sys.platform == "linux":
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)  # It sends them to the disk now.


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_atomically(path: Path, data: bytes, staging: Path | None = None, *, synced: bool = True) -> None:
    """Readers see the old file or the whole new one."""
    temporary = (staging or path.parent) / f".{path.name}.{os.getpid()}.tmp"
    with explain_write_errors(path):
        try:
            start_writing(temporary, data)
            if synced:
                sync(temporary)
            temporary.replace(path)
        except BaseException:
            temporary.unlink(missing_ok=True)
            raise
