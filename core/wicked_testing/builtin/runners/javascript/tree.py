"""Gives a temporary work tree the user's node_modules, with a workspace's links leading to the tree's own packages."""

import shutil
from pathlib import Path

from wicked_testing.api import TreeSetup

# The others hold caches, or tell a package manager that it may write here.
_NEEDED = (".bin", ".prisma", ".pnpm", ".bun", ".store")


def prepare_node(tree: TreeSetup) -> dict[str, str]:
    for name in tree.ignored:
        if Path(name).name == "node_modules" and (tree.original / name).is_dir():
            _mirror(tree.original / name, tree.copy / name, tree)
    return {"npm_config_verify_deps_before_run": "false", "pnpm_config_verify_deps_before_run": "false"}


def _mirror(real: Path, own: Path, tree: TreeSetup) -> None:
    own.mkdir(parents=True, exist_ok=True)
    for entry in real.iterdir():
        if entry.name.startswith(".") and entry.name not in _NEEDED:
            continue
        if entry.name.startswith("@") or entry.name == ".bin":
            _mirror(entry, own / entry.name, tree)
            continue
        if entry.is_file() and not entry.is_symlink():
            shutil.copy2(entry, own / entry.name)  # pnpm's scripts find their program from their own place.
            continue
        target = entry.resolve()
        if target.is_relative_to(tree.original) and "node_modules" not in target.relative_to(tree.original).parts:
            target = tree.copy / target.relative_to(tree.original)
        (own / entry.name).symlink_to(target)
