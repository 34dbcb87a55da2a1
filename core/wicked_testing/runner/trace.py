"""Reads what watcher.bash reports while a block runs."""

from collections.abc import Callable, Mapping

from wicked_testing.model.observation import Position, Transition

MOST_TRANSITIONS = 20_000


class Trace:
    def __init__(self, offsets: Mapping[str, int], on_exports: Callable[[bytes], None]) -> None:
        self._offsets = offsets  # what to add to a line of each source to get the scenario's line
        self._on_exports = on_exports
        self._rest = b""
        self._previous: Transition | None = None
        self._entered: dict[Position, Position] = {}
        self._seen: dict[Transition, None] = {}  # a loop repeats the same few
        self.overflowed = False

    @property
    def transitions(self) -> tuple[Transition, ...]:
        return tuple(self._seen)

    def feed(self, data: bytes) -> None:
        *records, self._rest = (self._rest + data).split(b"\0")
        for record in records:
            if record.startswith(b"V"):
                self._on_exports(record[1:])
            elif transition := self._read(record[1:].decode(errors="replace")):
                self._seen.pop(transition, None)
                self._previous = transition
                if len(self._seen) < MOST_TRANSITIONS:
                    self._seen[transition] = None
                else:
                    self.overflowed = True

    def _read(self, record: str) -> Transition | None:
        try:
            numbers, first, second = record.split("\x1f")
            status, *pipe_statuses = map(int, numbers.split())
            after = self._position(second)
            before = self._position(first) if first else Position(after.source, 0, 0, (), "")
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
