"""Linux's notices of writes to the source (inotify). They say when, and where, it is worth looking."""

import ctypes
import os
import posixpath
import re
import struct
import sys
from _thread import start_new_thread
from collections.abc import Collection
from contextlib import suppress
from io import FileIO
from pathlib import Path

# Written, status or links changed, closed after writing (which shows a write through mmap), moved in, made, moved away.
_CHANGES = 0x2 | 0x4 | 0x8 | 0x80 | 0x100 | 0x800
_NO_SYMLINKS = 0x2000000
_HEAD = struct.Struct("iIII")  # the watch, what happened, a cookie, and the size of the name that follows
# A network's or a container host's disk can be written where this kernel does not see it.
_LOCAL_DISKS = (b"ext2", b"ext3", b"ext4", b"xfs", b"btrfs", b"zfs", b"f2fs", b"tmpfs", b"overlay")
_SHARE_OF_WATCHES = 1 / 8  # The user's editor and tests need the rest.


class Notices:
    """One serves a whole command, since the kernel takes about 10 ms to close it. A thread waits for that."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.workers = 1  # Each has watches of its own, so they divide the share.
        self._queue: FileIO | None = None
        self._reader = os.getpid()
        self._watched: dict[int, str] = {}

    def follow(self, paths: Collection[str]) -> bool:
        """False where that cannot be done. A folder's notices leave out a write through a link from elsewhere."""
        self._leave_the_parents_queue()
        try:
            wanted = len({*self._watched.values(), *paths}) * self.workers
            if sys.platform != "linux" or wanted > _SHARE_OF_WATCHES * _read_most_watches():
                return False
            library = ctypes.CDLL(None)
            self._queue = self._queue or FileIO(_checked(library.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)))
            for path in paths:
                name = os.fsencode(f"{self._root}/{path}")
                watch = library.inotify_add_watch(self._queue.fileno(), name, _CHANGES | _NO_SYMLINKS)
                self._watched[_checked(watch)] = path
        except OSError:
            self.close()
            return False
        return True

    def cover(self, files: Collection[str]) -> bool:
        """True when from now on every change to these files gives a notice."""
        levels = max((path.count("../") for path in files), default=0)
        with suppress(OSError):
            return _is_on_local_disks(os.path.normpath(f"{self._root}{'/..' * levels}")) and self.follow(files)
        return False

    def take(self) -> set[str] | None:
        """The paths of the notices since the last call, and "" for lost ones. None when nothing is followed."""
        self._leave_the_parents_queue()
        if not self._queue:
            return None
        # One read, so that a program that never stops writing cannot keep us here. The rest comes with the next.
        data, at, paths = self._queue.read(1 << 16) or b"", 0, set()
        while at < len(data):
            watch, _, _, size = _HEAD.unpack_from(data, at)
            at += _HEAD.size + size
            path, name = self._watched.get(watch, ""), os.fsdecode(data[at - size : at].rstrip(b"\0"))
            paths.add(posixpath.join(path, name) if name else path)
        return paths

    def close(self) -> None:
        if self._queue:
            start_new_thread(self._queue.close, ())
        self._queue, self._watched = None, {}

    def _leave_the_parents_queue(self) -> None:
        """Workers of -j would take each other's notices from it."""
        if self._reader != os.getpid():
            self._reader = os.getpid()
            self.close()


def _checked(result: int) -> int:
    if result < 0:
        raise OSError("inotify refused")
    return result


def _read_most_watches() -> int:
    return int(Path("/proc/sys/fs/inotify/max_user_watches").read_bytes())


def _is_on_local_disks(folder: str) -> bool:
    """Also what is mounted below it."""
    top, kinds = os.fsencode(folder).rstrip(b"/") + b"/", {}
    for line in Path("/proc/self/mounts").read_bytes().split(b"\n")[:-1]:
        _, escaped, kind, *_ = line.split(b" ")
        place = re.sub(rb"\\([0-7]{3})", lambda digits: bytes([int(digits[1], 8)]), escaped)
        kinds[place.rstrip(b"/") + b"/"] = kind
    own = max(filter(top.startswith, kinds), key=len, default=b"")
    return all(kinds.get(place) in _LOCAL_DISKS for place in (own, *(each for each in kinds if each.startswith(top))))
