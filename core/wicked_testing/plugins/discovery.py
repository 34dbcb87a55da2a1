"""Finds plugins by name and imports only those that are asked for."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint, EntryPoints

OUR_PACKAGE = "wicked-testing"


@cache
def _scan_entry_points() -> EntryPoints:
    from importlib.metadata import EntryPoints, entry_points

    # One scan a process. stevedore's own disk cache goes stale and forgets the providing package.
    found: Any = entry_points()
    return found if isinstance(found, EntryPoints) else EntryPoints(e for group in dict.values(found) for e in group)


def stamp_installation() -> str:
    """A text that changes when a package is installed, upgraded or removed, found without looking at any package."""
    stamps = []
    for folder in sys.path[1:]:  # The first is only where the program was started from.
        with suppress(OSError):
            stamps.append(f"{folder}:{os.stat(folder).st_mtime_ns}")  # noqa: PTH116
    return "\n".join(stamps)


def get_package_name(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else "unknown"


@cache
def find_claims(group: str) -> dict[str, list[EntryPoint]]:
    """Each name's entry points. The first holds the name, and ours always comes first."""
    named: dict[str, list[EntryPoint]] = {}
    for entry in _scan_entry_points():
        if entry.group == f"wicked_testing.{group}":
            named.setdefault(entry.name.lower(), []).append(entry)
    for rivals in named.values():
        if len(rivals) > 1:
            rivals.sort(key=lambda entry: (get_package_name(entry) != OUR_PACKAGE, get_package_name(entry)))
    return named


def load(entry: EntryPoint) -> object:
    """Import one plugin. Whatever its import raises is passed on."""
    from stevedore.named import NamedExtensionManager

    class OneEntry(NamedExtensionManager[Any]):
        def list_entry_points(self) -> list[EntryPoint]:
            return [entry]

    def pass_on(_manager: object, _entry: object, error: BaseException) -> None:
        raise error

    plugin = OneEntry(entry.group, [entry.name], on_load_failure_callback=pass_on)[entry.name].plugin
    return plugin() if isinstance(plugin, type) else plugin
