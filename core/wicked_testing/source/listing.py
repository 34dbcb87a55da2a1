"""Every source file's content id, by path from the project's root. The ids are git's, so a commit changes none."""

import hashlib
import os
import posixpath
import re
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wicked_testing.source import git
from wicked_testing.source.kinds import is_tool_state
from wicked_testing.source.worktrees import is_linked_worktree

Listing = dict[str, str]

_FILE, _PROGRAM, _LINK, _SUBMODULE = "100644", "100755", "120000", "160000"
_WHOLE_REPOSITORY = ("--", ":/", ":(top,exclude,glob)**/.wicked-testing/**")
_RAW = ("-z", "--no-renames", "--no-abbrev", "--ignore-submodules=none")
# Settings that programs read count even where git ignores them. A virtual environment may have such a name too.
_ENV_FILES = ("--exclude=!.env*", "--exclude=.env/", "--exclude=.env[-_.0-9]*/")
# git does not look into submodules, or at files that are marked assume-unchanged or skip-worktree.
_UNWATCHED = re.compile(rf"\0(?:[^H]|H {_SUBMODULE})[^\t]*\t([^\0]*)")


class Source(NamedTuple):
    files: Listing
    commit: str | None
    untracked: frozenset[str]  # without git, every file
    committed: Listing | None = None  # the files of `commit`, with each submodule as one entry


class Memory:
    """Content ids by each file's status, for the files that git's index does not vouch for."""

    def __init__(self, known: dict[str, list[str]] | None = None) -> None:
        self.known = known or {}
        self.used: dict[str, list[str]] = {}

    def recall(self, root: Path, paths: Iterable[str], hashing: Callable[[list[str]], Listing]) -> Listing:
        found, signatures, settled = {}, {}, time.time_ns() - 2 * 10**9
        for path in paths:
            with suppress(OSError):
                status = os.lstat(full := f"{root}/{path}")
                signature = f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
                if self.known.get(full, [""])[0] == signature:
                    self.used[full], found[path] = self.known[full], self.known[full][1]
                else:
                    # A file that has only just changed can change again without a new time.
                    signatures[path] = signature if status.st_ctime_ns < settled else ""
        fresh = hashing(list(signatures))
        self.used |= {
            f"{root}/{path}": [signatures[path], content] for path, content in fresh.items() if signatures[path]
        }
        return found | fresh


def read_source(root: Path, memory: Memory | None = None, env_files: bool = False) -> Source:
    """The files as they are on disk. With `env_files`, also the `.env*` files that git ignores."""
    memory = memory or Memory()
    in_repository = any((folder / ".git").exists() for folder in (root, *root.parents))
    # A repository that ignores the whole project, as one for dotfiles does, knows nothing of it.
    if in_repository and ((root / ".git").exists() or git.answer(root, "check-ignore", "-q", ".") is None):
        with suppress(git.NoRepositoryError):
            return _from_git(root, memory, env_files)
    files = memory.recall(root, _walk(root, ""), lambda paths: hash_files(root, paths))
    return Source(files, None, frozenset(files))


def read_index(root: Path, index: Path) -> Listing:
    """The files as an index has them."""
    return _with_submodules(
        root, _parse_index(git.git(root, "ls-files", "-z", "--stage", "-v", *_WHOLE_REPOSITORY, index=index))
    )


def read_commit(root: Path, commit: str, near: Source | None = None) -> Listing:
    """The files as a commit has them. In a large project, it is far quicker to start from a source that was read."""
    if near and near.commit and near.committed is not None:
        diff = (
            ""
            if commit == near.commit
            else git.git(root, "diff-tree", "-r", *_RAW, commit, near.commit, *_WHOLE_REPOSITORY)
        )
        return _with_submodules(root, _undo_diff(root, near.committed, diff))
    up = "" if (root / ".git").exists() else git.git(root, "rev-parse", "--show-cdup").strip()
    listed = git.git(root, "ls-tree", "-r", "-z", commit, "--", up or ".")
    entries = (entry.partition("\t") for entry in listed.split("\0")[:-1])  # "MODE TYPE ID\tPATH"
    files = {
        path: head[:7] + head[head.rfind(" ") + 1 :]
        for head, _, path in entries
        if "/.wicked-testing/" not in f"/{path}"
    }
    return _with_submodules(root, files)


def _undo_diff(root: Path, files: Listing, diff: str) -> Listing:
    """A copy of the files as they were before a diff in git's raw form, whose paths start from the repository's top."""
    before, fields = dict(files), diff.split("\0")
    prefix = git.git(root, "rev-parse", "--show-prefix")[:-1] if diff and not (root / ".git").exists() else ""
    for change, name in zip(fields[::2], fields[1::2], strict=False):
        mode, _, content, *_ = change[1:].split(" ")  # ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS"
        path = posixpath.relpath(f"/{name}", f"/{prefix}") if prefix else name
        if int(mode):
            before[path] = f"{mode} {content}"
        else:
            before.pop(path, None)
    return before


def _with_submodules(root: Path, files: Listing) -> Listing:
    for path, content in [each for each in files.items() if each[1].startswith(_SUBMODULE)]:
        with suppress(git.GitError):  # It may not have that commit.
            if (root / path / ".git").exists():
                files |= {
                    f"{path}/{name}": each for name, each in read_commit(root / path, content.partition(" ")[2]).items()
                }
                del files[path]
    return files


def hash_files(root: Path, paths: Iterable[str]) -> Listing:
    """The content ids of files as they lie, with none of git's filters."""
    return dict(_hash_each(root, paths, "sha1"))


def _parse_index(entries: str) -> Listing:
    tab = entries.find("\t")  # Each entry has the form "H MODE ID STAGE\tPATH".
    return {entry[tab + 1 :]: entry[2 : tab - 2] for entry in entries.split("\0")[:-1]}


def _from_git(root: Path, memory: Memory, env_files: bool) -> Source:
    others = ("--others", "--exclude-standard", *(_ENV_FILES if env_files else ()))
    # Side by side: in a large project, each takes about as long as `git status`.
    questions = (("--stage", "-v"), ("--modified",), others)
    asking = [git.start(root, "ls-files", "-z", *question, *_WHOLE_REPOSITORY) for question in questions]
    try:
        commit = git.answer(root, "rev-parse", "--verify", "-q", "HEAD")
        staged = commit and git.git(root, "diff-index", "--cached", *_RAW, commit, *_WHOLE_REPOSITORY)
        index = git.finish(asking[0])
        files = _parse_index(index)
        committed = None if staged is None else _undo_diff(root, files, staged)
        unsure = {*_UNWATCHED.findall("\0" + index), *"".join(map(git.finish, asking[1:])).split("\0")[:-1]}
    finally:
        for process in asking:
            process.kill()
            process.wait()
    paths = sorted(name.rstrip("/") for name in unsure)
    untracked = {path for path in paths if path not in files}
    plain: dict[str, str] = {}
    for path in paths:
        indexed, mode = files.pop(path, ""), _mode(root / path)
        if mode == _SUBMODULE and is_linked_worktree(root / path):
            continue
        if mode == _SUBMODULE and (root / path / ".git").exists():
            inner = _from_git(root / path, memory, env_files)
            files |= {f"{path}/{name}": content for name, content in inner.files.items()}
            untracked |= {f"{path}/{name}" for name in (inner.untracked if indexed else inner.files)}
        elif mode == _SUBMODULE and indexed.startswith(_SUBMODULE):
            files[path] = indexed
        elif mode == _LINK:
            files |= _hash_each(root, [path], git.answer(root, "rev-parse", "--show-object-format") or "sha1")
        elif mode in (_FILE, _PROGRAM):
            plain[path] = mode if mode == (indexed[:6] or _FILE) or _trusts_modes(root) else indexed[:6] or _FILE
    files |= memory.recall(root, plain, lambda paths: _hashed_by_git(root, {path: plain[path] for path in paths}))
    return Source(files, commit, frozenset(path for path in untracked if path in files), committed)


@cache
def _trusts_modes(root: Path) -> bool:
    return git.answer(root, "config", "--bool", "core.fileMode") != "false"


def _hashed_by_git(root: Path, modes: dict[str, str]) -> Listing:
    """git applies the line-end rules and filters that a commit would."""
    if not modes:
        return {}
    lines = ('"' + re.sub(r'["\\\n\r]', lambda c: f"\\{ord(c[0]):03o}", str(root / path)) + '"\n' for path in modes)
    try:
        ids = git.git(root, "hash-object", "--stdin-paths", stdin=os.fsencode("".join(lines))).split()
    except git.GitError:
        return hash_files(root, modes)  # One has just gone, or cannot be read.
    return {path: f"{mode} {content}" for (path, mode), content in zip(modes.items(), ids, strict=True)}


def _mode(path: Path) -> str | None:
    try:
        mode = path.lstat().st_mode
    except OSError:
        return None
    if stat.S_ISREG(mode):
        return _PROGRAM if mode & stat.S_IXUSR else _FILE
    return _LINK if stat.S_ISLNK(mode) else _SUBMODULE if stat.S_ISDIR(mode) else None


def _walk(root: Path, prefix: str) -> Iterator[str]:
    with suppress(OSError), os.scandir(root / prefix) as entries:
        for entry in entries:
            if is_tool_state(entry.name):  # Without git there is no .gitignore to say what is not source.
                continue
            if not entry.is_dir(follow_symlinks=False):
                yield prefix + entry.name
            elif not Path(entry.path, "pyvenv.cfg").exists() and not is_linked_worktree(Path(entry.path)):
                yield from _walk(root, f"{prefix}{entry.name}/")


def _hash_each(root: Path, paths: Iterable[str], algorithm: str) -> Iterator[tuple[str, str]]:
    for name in paths:
        path = root / name
        mode = _mode(path)
        try:
            if mode == _LINK:
                target = os.fsencode(os.readlink(path))  # noqa: PTH115
                digest = hashlib.new(algorithm, b"blob %d\0%s" % (len(target), target))
                yield name, f"{mode} {digest.hexdigest()}"
            elif mode in (_FILE, _PROGRAM):
                with path.open("rb", buffering=0) as file:
                    digest = hashlib.new(algorithm, b"blob %d\0" % os.fstat(file.fileno()).st_size)
                    while chunk := file.read(1 << 16):
                        digest.update(chunk)
                yield name, f"{mode} {digest.hexdigest()}"
        except PermissionError:
            yield name, f"unreadable {path.lstat().st_mtime_ns}"
        except FileNotFoundError:
            continue
