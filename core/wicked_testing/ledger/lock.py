"""The lock that lets one process write to a store at a time."""

import fcntl
import os
from pathlib import Path
from threading import RLock

from wicked_testing.evidence.files import explain_write_errors


class FolderLock:
    """One holder at a time, across processes and threads. A holder may take it again.

    The system frees the lock of a process that is killed.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._threads = folder, RLock()
        self._depth, self._descriptor = 0, -1

    def __enter__(self) -> None:
        self._threads.acquire()
        self._depth += 1
        try:
            if self._depth == 1:
                self._descriptor = self._open()
                fcntl.flock(self._descriptor, fcntl.LOCK_EX)
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        self._depth -= 1
        if not self._depth and self._descriptor >= 0:
            descriptor, self._descriptor = self._descriptor, -1
            os.close(descriptor)
        self._threads.release()

    def _open(self) -> int:
        with explain_write_errors(self._folder):
            if not self._folder.is_dir():
                self._folder.mkdir(parents=True, exist_ok=True)
            return os.open(self._folder, os.O_RDONLY)
