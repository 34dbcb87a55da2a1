"""Asks git, without ever letting it write to the user's index."""

import os
import subprocess
from pathlib import Path

from wicked_testing.errors import WickedError

# A git hook sets these, and they would point every call at the hook's repository.
REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


class GitError(WickedError):
    pass


def start(folder: Path, *arguments: str) -> subprocess.Popen[bytes]:
    env = {name: value for name, value in os.environ.items() if name not in REPOSITORY_VARIABLES}
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            ["git", *arguments], cwd=folder, env=env | {"GIT_OPTIONAL_LOCKS": "0"}, stdin=pipe, stdout=pipe, stderr=pipe
        )
    except OSError as error:
        raise GitError("ERR_GIT", f"git cannot be started: {error.strerror}.", "Install git.") from error


def finish(process: subprocess.Popen[bytes], stdin: bytes = b"") -> str:
    out, errors = process.communicate(stdin)
    if process.returncode:
        message = f"git failed: {os.fsdecode(errors).strip() or process.returncode}"
        raise GitError("ERR_GIT", message, "Check that `git status` works here.")
    return os.fsdecode(out)


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> str:
    return finish(start(folder, *arguments), stdin)


def answer(folder: Path, *arguments: str) -> str | None:
    """For a question that git answers by failing."""
    try:
        return git(folder, *arguments).strip()
    except GitError:
        return None
