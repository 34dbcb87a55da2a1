"""Keeps the page under 10 MB."""

import json

from wicked_testing.api import printable

# How many bytes the data may have reached when each part is in. What one part leaves unused goes to the next.
OBJECTIONS = 400_000
GATE = 600_000
LISTS = 2_500_000
REASONS = 3_300_000
TESTS = 4_500_000
STEPS = 5_300_000
TEXTS = 6_800_000
IMAGES = 9_500_000


def encode(value: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return printable(json.dumps(value, ensure_ascii=False, separators=(",", ":"))).replace("<", "\\u003c")


class Budget:
    def __init__(self) -> None:
        self._used = 0

    def has_room(self, size: int, ceiling: int) -> bool:
        return self._used + size <= ceiling

    def take(self, value: object, ceiling: int) -> bool:
        """Count `value` as part of the page, if it fits."""
        size = len(encode(value).encode()) + 1
        if fits := self.has_room(size, ceiling):
            self._used += size
        return fits


class Pool:
    """Texts that many runs share, each stored once."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._places: dict[str, int] = {}

    @property
    def texts(self) -> list[str]:
        return list(self._places)

    def place(self, text: str, ceiling: int) -> int | None:
        """Its index in `texts`, or None when it does not fit."""
        if text not in self._places and self._budget.take(text, ceiling):
            self._places[text] = len(self._places)
        return self._places.get(text)
