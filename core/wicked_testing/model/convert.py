"""The one converter from untrusted JSON to our values."""

from functools import cache
from typing import Any, TypeVar

import cattrs

T = TypeVar("T")


def structure(data: object, kind: type[T], closed: bool = False) -> T:
    """Raises ValueError, naming each wrong place."""
    try:
        return _converter(closed).structure(data, kind)
    except (cattrs.BaseValidationError, cattrs.ForbiddenExtraKeysError, TypeError, ValueError, AttributeError) as error:
        raise ValueError("; ".join(cattrs.transform_error(error))) from error


@cache
def _converter(closed: bool) -> cattrs.Converter:
    # By default cattrs reads "false" as True and "abc" as a list of letters.
    converter = cattrs.Converter(forbid_extra_keys=closed)
    for primitive in (str, int, float, bool):
        converter.register_structure_hook(primitive, _exactly)

    def sequence(value: object, kind: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple):
            raise TypeError(value)
        return tuple(converter.structure(item, kind.__args__[0]) for item in value)

    converter.register_structure_hook_func(lambda kind: getattr(kind, "__origin__", None) is tuple, sequence)
    return converter


def _exactly(value: object, kind: type) -> object:
    if type(value) is kind or (kind is float and type(value) is int):
        return value
    raise TypeError(value)
