"""What git is about to commit or push, when this process runs in one of its hooks."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wicked_testing.source import git
from wicked_testing.source.listing import Listing, read_commit, read_index

_TAKES_A_VALUE = {
    "-C",
    "-c",
    "--git-dir",
    "--work-tree",
    "--namespace",
    "-o",
    "--push-option",
    "--receive-pack",
    "--exec",
}


class Outgoing(NamedTuple):
    """An index that is being committed, or a commit that is being pushed."""

    root: Path
    index_file: Path | None = None
    commit: str = ""

    @property
    def label(self) -> str:
        return "what is being committed" if self.index_file else f"what is being pushed ({self.commit[:10]})"

    def files(self) -> Listing:
        return read_index(self.root, self.index_file) if self.index_file else read_commit(self.root, self.commit)

    def read(self, path: str) -> str | None:
        with suppress(git.GitError):
            return git.git(self.root, "cat-file", "blob", f"{self.commit}:./{path}", index=self.index_file)
        return None


def find_outgoing(root: Path) -> list[Outgoing]:
    """Empty outside a hook of this project's own repository."""
    if "GIT_INDEX_FILE" not in os.environ and "GIT_EXEC_PATH" not in os.environ:
        return []
    places = git.answer(root, "rev-parse", "--show-toplevel", "--absolute-git-dir")
    if not places:
        return []
    top, git_folder = (Path(line).resolve() for line in places.splitlines()[:2])
    if "GIT_INDEX_FILE" in os.environ:
        index = (top / os.environ["GIT_INDEX_FILE"]).resolve()
        return [Outgoing(root, index)] if index.parent == git_folder and index.is_file() else []
    return [Outgoing(root, commit=commit) for commit in _pushed_commits(top)]


def _pushed_commits(top: Path) -> list[str]:
    """From the command line of `git push`. The hook's stdin names them too, but its next command may need that."""
    import psutil

    for parent in psutil.Process().parents():
        with suppress(psutil.Error):
            words = parent.cmdline()[1:]
            if parent.name() == "git" and _operands(words)[:1] == ["push"] and Path(parent.cwd()).resolve() == top:
                commits = (
                    git.answer(top, "rev-parse", "-q", "--verify", f"{ref}^{{commit}}") for ref in _refs(top, words)
                )
                return list(dict.fromkeys(filter(None, commits)))
    return []


def _refs(top: Path, words: Sequence[str]) -> list[str]:
    if {"-d", "--delete"} & set(words):
        return []
    sources = [spec.removeprefix("+").partition(":")[0] for spec in _operands(words)[2:]]
    patterns = [source for source in sources if "*" in source]
    if {"--all", "--branches", "--mirror"} & set(words):
        patterns.append("refs/heads")
    if patterns:
        sources += git.git(top, "for-each-ref", "--format=%(refname)", *patterns).split()
    return sources or ["HEAD"]


def _operands(words: Sequence[str]) -> list[str]:
    pairs = zip(["", *words], words, strict=False)
    return [word for before, word in pairs if not word.startswith("-") and before not in _TAKES_A_VALUE]
