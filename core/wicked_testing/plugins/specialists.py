"""Specialists, by name."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from wicked_testing.errors import WickedError
from wicked_testing.model.assessment import Assessment
from wicked_testing.plugins.hookspecs import hookimpl
from wicked_testing.plugins.registry import PluginError

if TYPE_CHECKING:
    from pathlib import Path

    from wicked_testing.plugins.registry import Registry


class Specialist:
    """A ready-made plugin for wicked_testing.specialists. `skill` is the folder that holds its SKILL.md."""

    def __init__(self, skill: Path, assessment: Assessment | None = None) -> None:
        self._skill, self._assessment = skill, assessment

    @hookimpl
    def wicked_skill(self) -> Path:
        return self._skill

    @hookimpl
    def wicked_assessment(self) -> Assessment | None:
        return self._assessment


def full_name(registry: Registry, typed: str) -> str | None:
    """The name may have the prefix of an installed skill, or be the start of only one name: `a11y`."""
    names, name = registry.names("specialists"), typed.strip().lower()
    name = name if name in names else re.sub(r"^/?wicked-testing[-:]", "", name)
    matching = [name] if name in names else [each for each in names if each.startswith(f"{name}-")]
    return matching[0] if len(matching) == 1 else None


def get_assessment(registry: Registry, typed: str) -> tuple[str, Assessment]:
    if name := full_name(registry, typed):
        if assessment := registry.call("specialists", name, "wicked_assessment", Assessment):
            return name, assessment
        why = f"{name} computes nothing: its job is judgement."
    else:
        why = f"There is no specialist {typed!r}."
    raise WickedError("ERR_SPECIALIST_NOT_FOUND", why, f"Use one of: {', '.join(_list_assessing(registry))}.")


def _list_assessing(registry: Registry) -> list[str]:
    def assesses(name: str) -> bool:
        try:
            return bool(registry.call("specialists", name, "wicked_assessment", Assessment))
        except PluginError:
            return False

    return list(filter(assesses, registry.names("specialists")))
