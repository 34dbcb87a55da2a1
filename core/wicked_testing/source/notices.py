"""Linux's notices of what is written in some folders (inotify). They say when, and where, it is worth looking."""

import ctypes
import os
import re
import struct
import sys
from collections.abc import Collection
from contextlib import suppress
from io import FileIO
from pathlib import Path

# Written, status changed, closed after writing, moved in or out, made, removed. A write through mmap shows at the close.
_CHANGES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200
_HEAD = struct.Struct("iIII")  # the watch, what happened, a cookie, and the size of the name that follows
# A network's or a container host's disk can be written where this kernel does not see it.
_LOCAL_DISKS = (b"ext2", b"ext3", b"ext4", b"xfs", b"btrfs", b"zfs", b"f2fs", b"tmpfs", b"overlay")


class Notices:
    """One serves a whole command, since the kernel takes about 10 ms to close it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._queue: FileIO | None = None
        self._reader = os.getpid()
        self._folders: dict[int, str] = {}

    def follow(self, folders: Collection[str]) -> bool:
        """False where notices cannot be had, or would leave writes out."""
        self._leave_the_parents_queue()
        top = min((os.path.normpath(f"{self._root}/{folder}") for folder in folders), key=len)
        with suppress(OSError):
            if sys.platform == "linux" and _is_on_one_local_disk(top):
                self._add(folders)
                return True
        self.close()  # At the user's limit of watches, their own tools need them more.
        return False

    def take(self) -> set[str] | None:
        """The paths that were touched since the last call. None when some may be missing: follow again."""
        self._leave_the_parents_queue()
        if not self._queue:
            return None
        paths, whole = set(), True
        # One read, so that a program that never stops writing cannot keep us here. The rest comes with the next.
        data, at = self._queue.read(1 << 16) or b"", 0
        while at < len(data):
            watch, _, _, size = _HEAD.unpack_from(data, at)
            at += _HEAD.size + size
            if watch in self._folders and size:
                paths.add(self._folders[watch] + os.fsdecode(data[at - size : at].rstrip(b"\0")))
            else:
                whole = False  # The queue overflowed, or it is about a folder itself, which may be gone.
        return paths if whole else None

    def close(self) -> None:
        if self._queue:
            self._queue.close()
        self._queue, self._folders = None, {}

    def _add(self, folders: Collection[str]) -> None:
        library = ctypes.CDLL(None)
        self._queue = self._queue or FileIO(_checked(library.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)))
        for folder in folders:
            watch = library.inotify_add_watch(self._queue.fileno(), os.fsencode(f"{self._root}/{folder}"), _CHANGES)
            self._folders[_checked(watch)] = folder and f"{folder}/"

    def _leave_the_parents_queue(self) -> None:
        """Workers of -j would take each other's notices from it."""
        if self._reader != os.getpid():
            self._reader = os.getpid()
            self.close()


def _checked(result: int) -> int:
    if result < 0:
        raise OSError("inotify refused")
    return result


def _is_on_one_local_disk(folder: str) -> bool:
    top, kinds = os.fsencode(folder).rstrip(b"/") + b"/", {}
    for line in Path("/proc/self/mounts").read_bytes().split(b"\n")[:-1]:
        _, escaped, kind, *_ = line.split(b" ")
        place = re.sub(rb"\\([0-7]{3})", lambda digits: bytes([int(digits[1], 8)]), escaped)
        kinds[place.rstrip(b"/") + b"/"] = kind
    own = max(filter(top.startswith, kinds), key=len, default=b"")
    return kinds.get(own) in _LOCAL_DISKS and not any(place.startswith(top) and place != own for place in kinds)
