"""Takes in what blocks print. Unmasked bytes go only to memory and to files that have no name."""

import os
import select
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wicked_testing.model.subject import Subject

OUTPUT_LIMIT = 256 << 20
CHUNK = 1 << 18
_TAIL = 1 << 18
# How long a block's output may trail behind it, as that of `> >(tee log)` does.
_TRAILING_SECONDS = 0.05


class Spool:
    """Many recordings, one after another: in memory while they are small, then in a file."""

    def __init__(self) -> None:
        self.size = 0
        self._file = tempfile.SpooledTemporaryFile(CHUNK)  # noqa: SIM115

    def append(self, data: bytes) -> None:
        self._file.seek(self.size)
        self.size += self._file.write(data)
        self._file.flush()

    def read(self, start: int, size: int) -> Iterator[bytes]:
        for offset in range(0, size, CHUNK):
            self._file.seek(start + offset)
            yield self._file.read(min(CHUNK, size - offset))

    def close(self) -> None:
        self._file.close()


class Recording:
    def __init__(self, name: str, spool: Spool, limit: int = OUTPUT_LIMIT) -> None:
        self._name, self._spool, self._limit = name, spool, limit
        self._start = spool.size
        self._size = 0
        self._tail = b""
        self.cut = False

    def add(self, data: bytes) -> None:
        kept = data[: self._limit - self._size]
        self._spool.append(kept)
        self._size += len(kept)
        if len(kept) < len(data):
            self.cut, self._tail = True, (self._tail + data[len(kept) :])[-_TAIL:]

    def subject(self, with_end: bool = True) -> Subject:
        """Past the limit, the end is kept too: that is where a runner's totals are."""
        start = partial(self._spool.read, self._start, self._size)
        if self.cut and with_end:
            return Subject(self._name, (start, [self._tail].__iter__), self._size + len(self._tail), cut=True)
        return Subject(self._name, (start,), self._size, cut=self.cut)


class Capture:
    """Each block writes to pipes of its own, so that a server's later output is not taken for another step's.

    Pipes, not files: `> /dev/stderr` would truncate a file.
    """

    def __init__(self, folder: Path) -> None:
        self._pipes = {name: f"{folder}/{name}" for name in ("stdout", "stderr")}
        self._spools = {name: Spool() for name in ("stdout", "stderr", "background")}
        self.background = Recording("background", self._spools["background"])
        self.on_output: Callable[[bytes], None] = lambda data: None
        self._readers: dict[int, Callable[[bytes], None]] = {}
        self._open: dict[str, tuple[int, int, Recording]] = {}
        for path in self._pipes.values():
            os.mkfifo(path)

    def listen(self, descriptor: int, reader: Callable[[bytes], None]) -> None:
        os.set_blocking(descriptor, False)
        self._readers[descriptor] = reader

    def begin(self) -> None:
        for name, path in self._pipes.items():
            recording = Recording(name, self._spools[name])
            reading = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            # Held until the block ends, so that the pipe is not seen as closed before the shell has opened it.
            self._open[name] = (reading, os.open(path, os.O_WRONLY), recording)
            self._readers[reading] = partial(self._take, recording)

    def _take(self, recording: Recording, data: bytes) -> None:
        recording.add(data)
        self.on_output(data)

    def pump(self, seconds: float) -> bool:
        """Read what is there. False when nothing came in time."""
        ready = select.select(list(self._readers), [], [], seconds)[0]
        for descriptor in ready:
            if data := os.read(descriptor, CHUNK):
                self._readers[descriptor](data)
            else:
                del self._readers[descriptor]
                os.close(descriptor)
        return bool(ready)

    def end(self) -> tuple[Subject, Subject]:
        for _, writing, _ in self._open.values():
            os.close(writing)
        deadline = time.monotonic() + _TRAILING_SECONDS
        while any(reading in self._readers for reading, _, _ in self._open.values()) and time.monotonic() < deadline:
            self.pump(0.01)
        self.pump(0)
        for name, (reading, _, _) in self._open.items():
            if reading in self._readers:
                self._readers[reading] = self.background.add
                Path(self._pipes[name]).unlink()
                os.mkfifo(self._pipes[name])
        return self._open["stdout"][2].subject(), self._open["stderr"][2].subject()

    def close(self) -> None:
        for descriptor in self._readers:
            os.close(descriptor)
        for spool in self._spools.values():
            spool.close()
