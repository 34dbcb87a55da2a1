"""A temporary work tree, made without writing to the user's repository."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from wicked_testing.source import git


def clone(repository: Path, tree: Path, commit: str | None) -> None:
    """A clone that borrows the objects. `git worktree` would leave a trace in the repository if we were killed."""
    tree.mkdir(parents=True, exist_ok=True)
    git.git(tree, "clone", "-q", "--shared", "--no-checkout", "--template=", "--", str(repository), ".")
    if not commit:
        git.answer(tree, "reset", "-q")
        return
    git.git(tree, "-c", "core.hooksPath=/dev/null", "checkout", "-q", "--detach", commit)
    for pinned, path in re.findall(r"(?:^|\0)160000 (\w+) \d\t([^\0]*)", git.git(tree, "ls-files", "-z", "--stage")):
        if (repository / path / ".git").exists():
            clone(repository / path, tree / path, pinned)


def copy_files(paths: Iterable[str], source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for path in paths:
        # On the old commit a folder may be a link, which must not lead the copy out of the tree.
        if (source / path).is_file() or (source / path).is_symlink():
            for folder in reversed((target / path).parents):
                if folder.is_relative_to(target) and (folder.is_symlink() or folder.is_file()):
                    folder.unlink()
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            (target / path).unlink(missing_ok=True)
            shutil.copy2(source / path, target / path, follow_symlinks=False)
