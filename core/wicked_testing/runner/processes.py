"""Knows which processes a scenario started, and ends those and no others."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    import psutil

MARKER = "WICKED_TESTING_SHELL"
_GRACE_SECONDS = 1.0
_MOST_UNLISTED = 32
_PR_SET_CHILD_SUBREAPER = 36

# Waits for this process to go. If that was in mid-run, as after kill -9, it ends the shells' process groups,
# and on Linux the other groups of their sessions, which `timeout` and `set -m` make.
_GUARD = """exec 3<&0
(while read -r line && IFS= read -r path; do groups=$line folder=$path; done
 for group in $groups; do kill -s KILL -- "-$group"; done
 [ -z "$groups" ] || for stat in /proc/[0-9]*/stat; do
  read -r line <"$stat" && set -- ${line##*) } && case " $groups " in *" $4 "*) kill -s KILL -- "-$3" ;; esac
 done
 [ -z "$folder" ] || rm -rf -- "$folder") <&3 &"""


@cache
def _guard(_process_id: int) -> int:
    quiet = subprocess.DEVNULL
    guard = subprocess.Popen(
        ["/bin/sh", "-c", _GUARD], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, bufsize=0, start_new_session=True
    )
    guard.wait()
    assert guard.stdin
    with guard.stdin:
        return os.dup(guard.stdin.fileno())


@cache
def _prctl() -> Callable[..., int]:
    if sys.platform != "linux":
        return lambda *_: 0
    import ctypes

    return ctypes.CDLL(None).prctl


def _has_children() -> bool:
    if sys.platform != "linux":
        return True
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def all_ids() -> set[str]:
    """It may hold some that have ended."""
    try:
        newest = int(os.pread(_newest_id(), 32, 0))
    except OSError:
        return _listed()
    # Ids are given out in order, so the few since the last listing need no new one.
    if not 0 <= newest - _listing()[0] <= _MOST_UNLISTED:
        _listing.cache_clear()
    last, listed = _listing()
    return listed.union(map(str, range(last + 1, newest + 1)))


@cache
def _newest_id() -> int:
    return os.open("/proc/sys/kernel/ns_last_pid", os.O_RDONLY)


@cache
def _listing() -> tuple[int, set[str]]:
    return int(os.pread(_newest_id(), 32, 0)), _listed()


def _listed() -> set[str]:
    if sys.platform == "linux":
        return set(os.listdir("/proc"))  # noqa: PTH208
    import psutil

    return set(map(str, psutil.pids()))


class Family:
    """The leaders that were started for one job, and all that descends from them."""

    def __init__(self, scratch: Path | None = None) -> None:
        self.mark = uuid.uuid4().hex
        self._scratch = scratch
        self._leaders: dict[int, subprocess.Popen[bytes]] = {}
        self._guard = _guard(os.getpid())
        self._strangers = all_ids()

    def adopt_orphans(self) -> None:
        """From now on, on Linux, a daemon that leaves its session and clears its environment becomes our child."""
        _prctl()(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def add(self, leader: subprocess.Popen[bytes]) -> None:
        """`leader` has a session of its own, and MARKER set to `mark`."""
        self._leaders[leader.pid] = leader
        self._tell_guard(" ".join(map(str, self._leaders)), str(self._scratch or ""))

    def end_since(self, earlier: set[str], leader: int, wait: Callable[[float], object]) -> None:
        """End `leader` and what began after `earlier` was taken. Earlier servers and their workers stay."""
        self._end(earlier - {str(leader)}, wait)

    def close(self, wait: Callable[[float], object] = time.sleep) -> None:
        if _has_children():
            self._end(set(), wait)
        _prctl()(_PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        self._tell_guard("", "")

    def _tell_guard(self, groups: str, folder: str) -> None:
        with suppress(OSError):
            os.write(self._guard, os.fsencode(f"{groups}\n{folder}\n"))

    def _end(self, spared: set[str], wait: Callable[[float], object]) -> None:
        import psutil

        asked: set[psutil.Process] = set()
        start = time.monotonic()
        while (members := self._members(spared, asked)) and time.monotonic() < start + 5 * _GRACE_SECONDS:
            patient = time.monotonic() < start + _GRACE_SECONDS
            for process in members:
                if not (patient and process in asked):
                    with suppress(psutil.Error):
                        process.send_signal(signal.SIGTERM if patient else signal.SIGKILL)
            asked.update(members)
            wait(0.005)

    def _members(self, spared: set[str], known: set[psutil.Process]) -> list[psutil.Process]:
        """Those alive, parents first: a shell must not go on to its next command when its child is ended."""
        import psutil

        children: dict[int, list[psutil.Process]] = {}
        for name in _listed() - self._strangers:
            with suppress(psutil.Error, ValueError):
                process = psutil.Process(int(name))
                children.setdefault(process.ppid(), []).append(process)
        new = {process.pid for family in children.values() for process in family}
        queue = [
            process
            for parent, family in children.items()
            for process in family
            if parent not in new and (process in known or self._is_ours(process, parent))
        ]
        alive = []
        for process in queue:
            if str(process.pid) not in spared and not self._reaped(process):
                alive.append(process)
                queue.extend(children.get(process.pid, []))
        return alive

    def _is_ours(self, process: psutil.Process, parent: int) -> bool:
        import psutil

        try:
            session = os.getsid(process.pid)
            # A child in our own session was started by this program for some other purpose.
            adopted = parent == os.getpid() and session != os.getsid(0)
            return adopted or session in self._leaders or process.environ().get(MARKER) == self.mark
        except (psutil.Error, OSError):
            return False

    def _reaped(self, process: psutil.Process) -> bool:
        import psutil

        if process.pid in self._leaders:
            return self._leaders[process.pid].poll() is not None
        # The status comes first: one that ended just after the wait would stay a zombie, which `kill -0` still finds.
        with suppress(psutil.Error):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
        with suppress(ChildProcessError):
            os.waitpid(process.pid, os.WNOHANG)
        return True
