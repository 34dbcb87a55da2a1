"""Asks git, without ever letting it write to the user's index."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from wicked_testing import verbose
from wicked_testing.errors import WickedError

# A git hook sets these, and they would point every call of git at the hook's repository.
_REPOSITORY_VARIABLES = """
    GIT_DIR GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_INDEX_FILE GIT_PREFIX GIT_COMMON_DIR GIT_OBJECT_DIRECTORY
    GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH GIT_GRAFT_FILE GIT_SHALLOW_FILE GIT_INTERNAL_SUPER_PREFIX
""".split()  # noqa: SIM905
_OF_ONE_COMMAND = ("GIT_CONFIG_PARAMETERS", "GIT_AUTHOR_DATE", "GIT_REFLOG_ACTION", "GIT_EXEC_PATH")


def without_hook_variables(env: Mapping[str, str]) -> dict[str, str]:
    """The environment for a user's program, as it would be outside any git command."""
    dropped = (*_REPOSITORY_VARIABLES, *(_OF_ONE_COMMAND if "GIT_PREFIX" in env else ()))
    return {name: value for name, value in env.items() if name not in dropped}


class GitError(WickedError):
    pass


class NoRepositoryError(GitError):
    """There is no repository here, or no git to read it with."""


def start(folder: Path, *arguments: str, index: Path | None = None) -> subprocess.Popen[bytes]:
    env = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    env |= {"GIT_OPTIONAL_LOCKS": "0", "LANGUAGE": "en"}
    if index:
        env["GIT_INDEX_FILE"] = str(index)
    verbose.log(f"git {' '.join(arguments)}")
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(["git", *arguments], cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=pipe)
    except OSError as error:
        raise NoRepositoryError("ERR_GIT", f"git cannot be started: {error.strerror}.", "Install git.") from error


def finish(process: subprocess.Popen[bytes], stdin: bytes = b"", normal_codes: tuple[int, ...] = (0,)) -> str:
    out, errors = process.communicate(stdin)
    if process.returncode in normal_codes:
        return os.fsdecode(out)
    said = os.fsdecode(errors).strip()
    if remedy := re.search(r"git config .*safe\.directory.*", said):
        hint = f"If you trust this repository, run: {remedy[0]}"
        raise GitError("ERR_GIT", f"git refuses this repository: {said.splitlines()[0]}", hint)
    kind = NoRepositoryError if "not a git repository" in said else GitError
    raise kind("ERR_GIT", f"git failed: {said or process.returncode}", "Check that `git status` works here.")


def git(folder: Path, *arguments: str, stdin: bytes = b"", index: Path | None = None) -> str:
    return finish(start(folder, *arguments, index=index), stdin)


def answer(folder: Path, *arguments: str) -> str | None:
    """For a question that git answers by failing."""
    try:
        return git(folder, *arguments).strip()
    except GitError:
        return None


def resolve_commit(root: Path, ref: str) -> str:
    if commit := answer(root, "rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}"):
        return commit
    hint = "Name a commit from before the fix: HEAD if the fix is not committed yet, else HEAD~1 or main."
    raise WickedError("ERR_REF_INVALID", f"{ref} is not a commit of a git repository here.", hint)
