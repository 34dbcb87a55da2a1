"""Version numbers, and the ranges of `check --require`."""

import re

Version = tuple[int, ...]

_RANGE = re.compile(r"\s*(>=|<=|==|[=^~<>])?\s*v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:\.[x*]){0,2}(?![^\s,])[\s,]*", re.I)


def _numbers(text: str) -> Version:
    found = re.match(r"v?(\d{1,9}(?:\.\d{1,9}){0,2})", text)
    return tuple(map(int, found[1].split("."))) if found else ()


def is_newer(version: str, other: str) -> bool:
    return (*_numbers(version), 0, 0, 0)[:3] > (*_numbers(other), 0, 0, 0)[:3]


def satisfies(version: str, spec: str) -> bool:
    """As npm reads it: each part must hold, and a number that is left out may be anything. Raises ValueError."""
    parts = list(_RANGE.finditer(spec))
    if not parts or "".join(part[0] for part in parts) != spec:
        raise ValueError(spec)
    return all(_holds(_numbers(version), part[1] or "=", _numbers(part[2])) for part in parts)


def _holds(version: Version, sign: str, bound: Version) -> bool:
    own = version[: len(bound)]
    if sign in "^~":
        fixed = 2 if sign == "~" else next((place for place, number in enumerate(bound, 1) if number), len(bound))
        return own >= bound and own[:fixed] == bound[:fixed]
    return {">=": own >= bound, "<=": own <= bound, ">": own > bound, "<": own < bound}.get(sign, own == bound)
