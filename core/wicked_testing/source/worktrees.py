"""Linked worktrees, which `git worktree add` makes."""

from pathlib import Path


def is_linked_worktree(folder: Path) -> bool:
    """True for the top of a checkout that `git worktree add` made. A submodule's `.git` is a file too."""
    try:
        target = (folder / ".git").read_text(errors="surrogateescape").strip().removeprefix("gitdir: ")
    except OSError:
        return False
    return Path(target).parent.name == "worktrees"
