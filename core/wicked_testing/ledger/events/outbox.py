"""The events that wait on disk: a queue for each sink, with a numbered file for each event."""

import fcntl
import json
import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from wicked_testing.model.event import Event

CAPACITY = 1000


class Outbox:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def add(self, sink: str, event: Event) -> bool:
        """False if the queue is full. The caller holds the ledger's lock, which gives the events their order."""
        waiting = self.waiting(sink)
        if len(waiting) >= CAPACITY:
            return False
        queue = self._path("to", sink)
        queue.mkdir(exist_ok=True)
        number = int(waiting[-1].stem) + 1 if waiting else 0
        self._write(queue / f"{number:012}.json", json.dumps(event._asdict()))
        return True

    def waiting(self, sink: str) -> list[Path]:
        """Oldest first. An event stays until its call has ended, so a killed deliverer loses none."""
        return sorted(self._path("to", sink).glob("[0-9]" * 12 + ".json"))

    def sinks_with_events(self) -> list[str]:
        sinks = (unquote(queue.name.removeprefix("to-")) for queue in self.folder.glob("to-*"))
        return [sink for sink in sinks if self.waiting(sink)]

    def note_failure(self, sink: str, why: str) -> None:
        """Only a sink's latest failure is kept."""
        with suppress(OSError):
            self._write(self._path("failed", sink), why)

    def take_failures(self) -> dict[str, str]:
        failures = {}
        for path in sorted(self.folder.glob("failed-*")):
            taken = path.replace(self.folder / "taken")  # A newer failure may be written meanwhile.
            failures[unquote(path.name.removeprefix("failed-"))] = taken.read_text(errors="replace")
            taken.unlink()
        return failures

    def claim(self) -> int | None:
        """A descriptor that holds the right to deliver, or None if another process has it."""
        descriptor = os.open(self.folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        return descriptor

    def _path(self, kind: str, sink: str) -> Path:
        return self.folder / f"{kind}-{quote(sink, safe='')}"

    def _write(self, path: Path, text: str) -> None:
        # Not synced: an event is not worth a wait for the disk.
        staged = self.folder / f"staged-{os.getpid()}"
        staged.write_text(text, errors="replace")
        staged.replace(path)


def read_event(path: Path) -> Event:
    return Event(**json.loads(path.read_bytes()))
