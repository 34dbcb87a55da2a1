"""Splits the work among machines."""

from collections.abc import Iterable
from typing import TypeVar

Place = TypeVar("Place", str, tuple[str, str])


def take_shard(places: Iterable[Place], number: int, total: int) -> set[Place]:
    """By their order alone, so that every machine makes the same split."""
    return set(sorted(places)[number - 1 :: total])
