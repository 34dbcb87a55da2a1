"""A skill, as its SKILL.md describes it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from attrs import frozen

PREFIX = "wicked-testing-"


@frozen(kw_only=True)
class Skill:
    """One skill, as its SKILL.md describes it."""

    name: str  # with no prefix
    package: str
    folder: Path
    frontmatter: Mapping[str, Any]
    header: str  # the frontmatter as written
    body: str
    tier: Literal["workflow", 1, 2]
    workflow: str | None  # the one that dispatches it
    tools: tuple[str, ...]  # programs, of which any one will do
    read_only: bool

    @property
    def description(self) -> str:
        return " ".join(self.frontmatter["description"].split())
