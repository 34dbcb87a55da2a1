"""Finds the files that this process's own output goes to."""

import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_FRESH_SECONDS = 30


def find_own_output(root: Path, paths: Iterable[str]) -> dict[str, int]:
    """Those of `paths` that stdout or stderr is sent to, directly or through `tee`, each with its inode."""
    streams = []
    for descriptor in (1, 2):
        with suppress(OSError):
            streams.append(os.fstat(descriptor))
    targets = [stream for stream in streams if stat.S_ISREG(stream.st_mode)]
    piped = any(stat.S_ISFIFO(stream.st_mode) for stream in streams)
    files = {}
    for path in paths if targets or piped else ():
        with suppress(OSError):
            files[path] = (root / path).lstat()
    # Looking at other processes is slow, so only when a file looks as `tee` has just left it.
    if piped and any(not each.st_size and time.time() - each.st_mtime < _FRESH_SECONDS for each in files.values()):
        targets += _files_of_tee()
    return {path: each.st_ino for path, each in files.items() if any(os.path.samestat(each, t) for t in targets)}


def _files_of_tee() -> list[os.stat_result]:
    import psutil

    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if os.getpgid(process.pid) == os.getpgrp() and process.name() == "tee":
                found += [Path(file.path).stat() for file in process.open_files()]
    return found
