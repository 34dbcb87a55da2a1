"""Reads what watcher.bash reports while a block runs."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from wicked_testing.model.observation import ExitStatus, Observation, Position, Transition

MOST_TRANSITIONS = 20_000


class Trace:
    def __init__(self, offsets: Mapping[str, int], on_exports: Callable[[bytes], None], folder: Path) -> None:
        self._folder = folder
        self._jobs: dict[ExitStatus, None] = {}
        self._headers: list[tuple[Position, str]] = []
        self.exit_code = 0  # of a script, where it is known
        self._offsets = offsets  # what to add to a line of each source to get the scenario's line
        self._on_exports = on_exports
        self._rest = b""
        self._previous: Transition | None = None
        self._entered: dict[Position, Position] = {}
        self._seen: dict[Transition, None] = {}  # a loop repeats the same few
        self._looped, self._ended_at = False, ""
        self.overflowed = False

    @property
    def transitions(self) -> tuple[Transition, ...]:
        return tuple(self._seen)

    def feed(self, data: bytes) -> None:
        *records, self._rest = (self._rest + data).split(b"\0")
        for record in records:
            if record.startswith(b"V"):
                self._on_exports(record[1:])
            elif not record.startswith(b"T"):
                with suppress(ValueError, KeyError):
                    self._note(*record.decode(errors="replace").split("\x1f", 2))
            elif transition := self._read(record[1:].decode(errors="replace")):
                self._seen.pop(transition, None)
                self._previous = transition
                if len(self._seen) < MOST_TRANSITIONS:
                    self._seen[transition] = None
                else:
                    self.overflowed = True

    def with_statuses(self, seen: Observation) -> Observation:
        """A request that is repeated until it succeeds has no error."""
        last: dict[Position, int] = {}
        for place, name in self._headers:
            with suppress(OSError, IndexError):
                status = int(re.findall(rb"(?m)^HTTP/\S+ (\d{3})", (self._folder / name).read_bytes())[-1])
                last[place] = max(status, last.get(place, 0)) if "$" in place.command else status
                (self._folder / name).unlink()
        errors = tuple((place, status) for place, status in last.items() if status >= 400)
        return evolve(
            seen, failed_jobs=tuple(self._jobs), http_errors=errors, looped=self._looped, ended_at=self._ended_at
        )

    def _note(self, head: str, before: str = "", now: str = "") -> None:
        if head.startswith("J"):
            self._jobs[self._position(before or now), int(head[1:])] = None
        elif head.startswith("C") and len(self._headers) < MOST_TRANSITIONS:
            self._headers.append((self._position(now), Path(head[1:]).name))
        elif head == "E":
            self._ended_at = self._position(before).command
        elif head == "L":
            self._looped = True
        elif head.startswith("X"):
            self.exit_code = int(head[1:])

    def _read(self, record: str) -> Transition | None:
        try:
            numbers, first, second = record.split("\x1f")
            status, *pipe_statuses = map(int, numbers.split())
            after = self._position(second)
            before = self._position(first) if first else Position(after.source, 0, 0, (), "")
            after = self._in_trap_or_not(before, after)
        except (ValueError, KeyError):
            return None  # Two subshells wrote at once.
        entered = self._entered.pop(before, None) if after.line else self._entered.get(before)
        if after.subshell > before.subshell:
            self._entered[before] = after
        if not (before.line or entered) or not (status or any(pipe_statuses) or after.command.startswith("break")):
            return None
        last = self._previous
        just_ended = last and not last.after.line and last.status == status and last.before.subshell > before.subshell
        ended = last.before if last and just_ended else None
        return Transition(before, after, status, tuple(pipe_statuses), ended, entered)

    def _position(self, text: str) -> Position:
        source, line, subshell, callers, command = text.split("|", 4)
        offset = self._offsets[source]
        # No block's code is on line 1 of its file, but a trap's is.
        place = int(line) + offset if int(line) > 1 else 0
        return Position(source, place, int(subshell), tuple(int(n) + offset for n in callers.split()[1:]), command)

    def _in_trap_or_not(self, before: Position, after: Position) -> Position:
        return after


class ScriptTrace(Trace):
    """A script has code on its first line, so a trap is known by naming the command before it again."""

    SOURCE = "script"

    def __init__(self, folder: Path) -> None:
        super().__init__({}, lambda _: None, folder)

    def _position(self, text: str) -> Position:
        _, line, subshell, callers, command = text.split("|", 4)
        return Position(self.SOURCE, max(int(line), 1), int(subshell), tuple(map(int, callers.split()[1:])), command)

    def _in_trap_or_not(self, before: Position, after: Position) -> Position:
        return evolve(after, line=0) if after.line == 1 and after.command == before.command else after
