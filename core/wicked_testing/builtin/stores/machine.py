"""Tells one checkout from every other that shares an index.

Taking one machine for two costs only a second sending. Taking two for one would let each erase the other's rows.
So the name also depends on all that differs in a copy of the folder: a CI cache, an image, a snapshot of a disk.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path


def identify_machine(folder: Path) -> str:
    token = folder / "local" / "machine"
    try:
        if not token.exists():
            token.parent.mkdir(exist_ok=True)
            token.write_text(os.urandom(16).hex())
        status = token.stat()
        marks = [token.read_bytes(), status.st_ino, status.st_ctime_ns, folder.resolve(), os.uname().nodename]
    except OSError:  # A checkout that cannot be written to is a new machine each time.
        marks = [os.urandom(16)]
    with suppress(OSError):
        marks.append(Path("/proc/sys/kernel/random/boot_id").read_bytes())
    return hashlib.sha256(repr(marks).encode()).hexdigest()[:32]
