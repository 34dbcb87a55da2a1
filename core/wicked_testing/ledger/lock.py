"""The lock that lets one process write to a store at a time."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wicked_testing.evidence.files import explain_write_errors


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """One writer at a time, across processes. The system frees the lock of a process that is killed."""
    with explain_write_errors(folder):
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
