"""Tells retries from tests: pytest-rerunfailures writes each failed attempt as an empty, passing-looking testcase."""

from array import array
from collections.abc import Iterator

SUPERSEDED, RETRIED = 1, 2
_BUCKETS = 256


class Attempts:
    """The cases of one suite, in 9 bytes each, since there can be millions."""

    def __init__(self) -> None:
        self._names, self._empty = array("q"), bytearray()

    def add(self, name: str, empty: bool) -> None:
        self._names.append(hash(name))
        self._empty.append(empty)

    def marks(self, declared: int) -> bytearray | None:
        """A mark for each case, if the header counts names and not cases. Tools repeat names for other reasons too."""
        if not 0 < declared < len(self._names):
            return None
        marks, distinct = bytearray(len(self._names)), 0
        for places in self._buckets():
            latest: dict[int, int] = {}
            for place in places:
                earlier = latest.get(self._names[place])
                if earlier is not None and self._empty[earlier]:
                    marks[earlier], marks[place] = SUPERSEDED, RETRIED
                latest[self._names[place]] = place
            distinct += len(latest)
        return marks if distinct == declared and SUPERSEDED in marks else None

    def _buckets(self) -> Iterator["array[int]"]:
        """Places grouped by name, so that only a small part of the names is in a dictionary at once."""
        buckets = [array("I") for _ in range(_BUCKETS)]
        for place, name in enumerate(self._names):
            buckets[name % _BUCKETS].append(place)
        return filter(None, buckets)
