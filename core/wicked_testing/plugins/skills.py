"""Reads each specialist's SKILL.md, the one source of its metadata."""

import re
from pathlib import Path
from typing import Any, Literal

import yaml

from wicked_testing.errors import WickedError
from wicked_testing.model.skill import PREFIX, Skill
from wicked_testing.plugins.discovery import OUR_PACKAGE
from wicked_testing.plugins.registry import BrokenPlugin, Registry

NAME = re.compile(r"(?=.{1,49}\Z)[a-z0-9]+(?:-[a-z0-9]+)*")  # 64 with the prefix
_PARTS = re.compile(r"\s*---[ \t]*\n(.*?\n)---[ \t]*\n(.*)", re.S)
_TIERS: dict[str, Literal["workflow", 1, 2]] = {"workflow": "workflow", "1": 1, "2": 2}
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # every value stays text


def all_skills(registry: Registry) -> tuple[list[Skill], list[BrokenPlugin]]:
    skills, broken = [], registry.broken("specialists")
    for name in registry.names("specialists"):
        if registry.is_loaded("specialists", name):
            try:
                skills.append(read_skill(registry, name))
            except WickedError as error:
                broken.append(BrokenPlugin(name, registry.package("specialists", name), error.message))
    return sorted(skills, key=lambda skill: list(_TIERS.values()).index(skill.tier)), broken


def read_skill(registry: Registry, name: str) -> Skill:
    folder, package = registry.require("specialists", name, "wicked_skill", Path), registry.package("specialists", name)
    with registry.blame("specialists", name):
        if not NAME.fullmatch(name):
            raise ValueError("a name is at most 49 lower-case letters, digits and single hyphens")
        if not (parts := _PARTS.fullmatch((folder / "SKILL.md").read_text(encoding="utf-8-sig"))):
            raise ValueError("its SKILL.md does not start with frontmatter between two --- lines")
        frontmatter = _checked(yaml.load(parts[1], _LOADER), name)
        metadata = {key.lower(): value.strip() for key, value in frontmatter.get("metadata", {}).items()}
        return Skill(
            name=name,
            package=package,
            folder=folder,
            frontmatter=frontmatter,
            header=parts[1],
            body=parts[2],
            # The workflows and tier 1 are our own contract.
            tier=_TIERS[metadata["tier"]] if package == OUR_PACKAGE else 2,
            workflow=metadata.get("workflow", "").lower() or None,
            tools=tuple(metadata.get("tools", "").replace(",", " ").split()),
            read_only=metadata.get("access", "").lower() == "read",
        )


def _checked(frontmatter: Any, name: str) -> dict[str, Any]:
    if not isinstance(frontmatter, dict) or frontmatter.get("name") != PREFIX + name:
        raise ValueError(f"its SKILL.md must say `name: {PREFIX}{name}`")
    description, metadata = frontmatter.get("description"), frontmatter.get("metadata", {})
    if not isinstance(description, str) or not 0 < len(description.strip()) <= 1024:
        raise ValueError("its SKILL.md needs a description of 1 to 1024 characters")
    if not isinstance(metadata, dict) or not all(isinstance(value, str) for value in metadata.values()):
        raise ValueError("each value under `metadata` in its SKILL.md must be one piece of text")
    return frontmatter
