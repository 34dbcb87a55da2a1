"""Reading and comparing JSON, without Python's extras: NaN is no number and true is not 1."""

import json
from typing import Any, NoReturn

LARGEST = 5 << 20


def parse(text: str) -> Any:
    """Raises ValueError."""
    return json.loads(text, parse_constant=_refuse)


def same(left: object, right: object) -> bool:
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and left == right


def written_as(value: object, text: str) -> bool:
    try:
        return same(value, parse(text))
    except ValueError:
        return False


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")
