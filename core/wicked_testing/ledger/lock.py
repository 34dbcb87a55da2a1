import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wicked_testing.evidence.files import writing


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer at a time, across processes. The system frees the lock of a process that is killed."""
    with writing(folder):
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
