"""The files that should be in a host's folders."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from wicked_testing.install.receipt import stays_inside
from wicked_testing.install.targets import Target
from wicked_testing.model.skill import PREFIX, Skill
from wicked_testing.plugins.registry import Registry


class FileContent(NamedTuple):
    data: bytes
    executable: bool = False


def skill_files(registry: Registry, skills: Sequence[Skill], hosts: Iterable[str]) -> dict[str, FileContent]:
    """One copy serves all the hosts that share a folder, since each ignores the fields of the others."""
    plugins, files = [name for name in hosts if name in registry.names("installers")], {}
    for skill in skills:
        for path in sorted(skill.folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.relative_to(skill.folder).parts:
                content = FileContent(path.read_bytes(), os.access(path, os.X_OK))
                files[f"{PREFIX}{skill.name}/{path.relative_to(skill.folder)}"] = content
        added: dict[str, str] = {}
        for name in plugins:
            added |= registry.call("installers", name, "wicked_frontmatter", dict, skill=skill) or {}
        lines = "".join(f"{key}: {_yaml(value)}\n" for key, value in added.items() if key not in skill.frontmatter)
        files[f"{PREFIX}{skill.name}/SKILL.md"] = FileContent(f"---\n{skill.header}{lines}---\n{skill.body}".encode())
    return files


def host_files(registry: Registry, skills: Sequence[Skill], target: Target) -> dict[str, FileContent]:
    if target.name not in registry.names("installers"):
        return {}
    # A project's files are committed, and must work in every clone.
    in_project = target.scope == "project" and target.root.match(target.host.project)
    folder = Path(target.host.project, "skills") if in_project else target.skills
    files = registry.call("installers", target.name, "wicked_files", dict, skills=skills, folder=folder) or {}
    with registry.blame("installers", target.name):
        if outside := [name for name in files if not stays_inside(name)]:
            raise ValueError(f"{outside[0]} is outside the host's folder")
        return {name: FileContent(text.encode()) for name, text in files.items()}


def _yaml(value: str) -> str:
    return value if value.replace("-", "").replace(" ", "").isalpha() else json.dumps(value)
