"""Finds the workspace packages whose links in node_modules lead to another checkout."""

from collections.abc import Iterator
from pathlib import Path

from wicked_testing.builtin.runners.javascript.packages import find_members, read_package


def find_copies(root: Path) -> Iterator[tuple[Path, Path]]:
    """Node looks upwards, so a worktree inside the main checkout uses that one's links."""
    members = {member: read_package(member) or {} for member in find_members(root, read_package(root) or {})}
    own = {package.get("name"): member for member, package in members.items() if isinstance(package.get("name"), str)}
    for user, package in {**members, root: {"dependencies": own}}.items():  # npm links them all at the root
        lists = (package.get(key) for key in ("dependencies", "devDependencies", "peerDependencies"))
        for name in (name for each in lists if isinstance(each, dict) for name in each if name in own):
            links = (folder / "node_modules" / name for folder in (user, *user.parents))
            loaded = next((link.resolve() for link in links if link.exists()), None)
            # One inside node_modules is a published version, which is used on purpose.
            if loaded and loaded != own[name].resolve() and "node_modules" not in loaded.parts:
                yield own[name], loaded
