"""Tells from the files' status alone whether the source may have changed. That is far cheaper than asking git."""

import hashlib
import os
import stat
import threading
import time
from _thread import start_new_thread
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wicked_testing.source.notices import Notices

Stamp = tuple[int, int, int, int] | None  # size, inode and two times; None for a file that is gone

_SECOND = 10**9
_SHORTEST_PAUSE = 0.005
_MOST_COMPARED = 1 << 24  # bytes of one file
_PAUSE_PER_LOOK = 20  # so that looking takes a twentieth of one core at most


class Stamps:
    """The status of files and of their folders, taken just after they were read at `read_at`, in nanoseconds.

    With `notices`, a file is looked at as soon as it is written, and a quick run that wrote nothing needs no look.
    """

    def __init__(self, root: Path, paths: Collection[str], read_at: int, notices: "Notices | None" = None) -> None:
        self._root = root
        started = time.monotonic()
        self._files = {path: self._stamp(path) for path in paths}
        self._pause = _pause_after(started)
        self._folders = {folder: self._stamp(folder) for folder in _folders_of(paths)}
        stamps = (*self._files.values(), *self._folders.values())
        self._unsettled = any(is_recent(stamp[3], read_at) for stamp in stamps if stamp)
        self._notices = notices
        self._following = False  # the folders
        self._covered: bool | None = None  # each file; None until that is tried
        self._quiet = False  # The last look found nothing, and no notice has come since.

    def written(self) -> set[str]:
        """The files that were written or removed since, even with the same content."""
        self._take_notices()
        if self._quiet:
            return set()
        found = {path for path, stamp in self._files.items() if self._stamp(path) != stamp}
        self._quiet = self._following and bool(self._covered) and not found
        return found

    def may_hide_more(self) -> bool:
        """True when a file may have been added, or changed within one tick of the clock."""
        return self._unsettled or any(self._stamp(folder) != stamp for folder, stamp in self._folders.items())

    @contextmanager
    def watch_for_undone_edits(self) -> Iterator[set[str]]:
        """At its end, the set holds the files that had other content for a while, as under `git stash`."""
        seen: set[tuple[str, int, bytes]] = set()
        undone: set[str] = set()
        self._follow()
        stop, looking = threading.Event(), threading.Lock()
        # Thread would wait for its start and its end, though most quick runs are over before its first look.
        start_new_thread(self._poll, (stop, looking, seen))
        try:
            yield undone
        finally:
            with looking:
                stop.set()
        # A file that was only being written again, with the same content, always held the start of that content.
        undone.update(path for path, size, digest in seen if self._hash_start(path, size) != (size, digest))

    def _poll(self, stop: threading.Event, looking: threading.Lock, seen: set[tuple[str, int, bytes]]) -> None:
        changed: dict[str, Stamp] = {}

        def look_at(paths: Iterable[str]) -> None:
            for path in paths:
                if (stamp := self._stamp(path)) != changed.get(path, self._files[path]):
                    changed[path] = stamp
                    size, digest = self._hash_start(path, _MOST_COMPARED)
                    seen.update([(path, size, digest)] if size else [])

        next_look = time.monotonic() + self._pause
        while not stop.wait(_SHORTEST_PAUSE if self._following else next_look - time.monotonic()):
            with looking:
                if stop.is_set():
                    return
                look_at(self._take_notices() & self._files.keys())
                if (started := time.monotonic()) >= next_look:
                    self._quiet = False  # A run that is this long can afford a look at its end too.
                    look_at(self._files)
                    next_look = time.monotonic() + _pause_after(started)

    def _follow(self) -> None:
        self._take_notices()
        if self._notices and not self._following:
            self._following, self._covered = self._notices.follow(self._folders), None
        elif self._notices and self._covered is None:
            # It costs as much as two looks, so it waits until a run has left the source alone.
            self._covered = self._notices.cover(self._files)

    def _take_notices(self) -> set[str]:
        paths = self._notices.take() if self._notices and self._following else None
        self._following = paths is not None
        self._quiet &= paths == set()
        return paths or set()

    def _hash_start(self, path: str, size: int) -> tuple[int, bytes]:
        data = b""
        with suppress(OSError):
            if stat.S_ISREG((self._root / path).lstat().st_mode):
                with (self._root / path).open("rb") as file:
                    data = file.read(size)
        return len(data), hashlib.sha256(data).digest()

    def _stamp(self, path: str) -> Stamp:
        try:
            status = os.lstat(f"{self._root}/{path}")
        except OSError:
            return None
        return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def _pause_after(look_started: float) -> float:
    return max(_SHORTEST_PAUSE, _PAUSE_PER_LOOK * (time.monotonic() - look_started))


def _folders_of(paths: Collection[str]) -> set[str]:
    folders = {""}
    for path in paths:
        folder = path.rpartition("/")[0]
        while folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return folders


def is_recent(changed_at: int, read_at: int) -> bool:
    """True when a file changed so shortly before it was read that another change could have the same time."""
    tick = _SECOND // 50 if changed_at % _SECOND else 2 * _SECOND  # Some file systems keep whole seconds.
    return changed_at > read_at - tick
