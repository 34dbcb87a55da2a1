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
            before, after = self._position(first), self._position(second)
        except (ValueError, KeyError):
            return None  # The first command of a block has none before it.
        if not before.line:
            return None
        last = self._previous
        just_ended = last and not last.after.line and last.status == status and last.before.subshell > before.subshell
        return Transition(before, after, status, tuple(pipe_statuses), last.before if last and just_ended else None)

    def _position(self, text: str) -> Position:
        source, line, subshell, callers, command = text.split("|", 4)
        offset = self._offsets[source]
        # No block's code is on line 1 of its file, but a trap's is.
        place = int(line) + offset if int(line) > 1 else 0
        return Position(source, place, int(subshell), tuple(int(n) + offset for n in callers.split()[1:]), command)
