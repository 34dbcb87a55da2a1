"""Patterns that are compiled at their first use. A command needs few of those that its modules define."""

import re
from typing import Any, AnyStr, cast


class _Waiting:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self._pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(self._pattern, self._flags), name)
        setattr(self, name, found)
        return found


def lazy_pattern(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Use its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _Waiting(pattern, flags))
