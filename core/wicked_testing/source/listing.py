"""Every source file's content id, by path from the project's root. The ids are git's, so a commit changes none."""

import hashlib
import os
import re
import stat
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wicked_testing.source import git

Listing = dict[str, str]

_FILE, _PROGRAM, _LINK, _SUBMODULE = "100644", "100755", "120000", "160000"
_WHOLE_REPOSITORY = ("--", ":/", ":(top,exclude,glob)**/.wicked-testing/**")
# Without git there is no .gitignore to say what is not source.
_NOT_SOURCE = re.compile(
    r"\.git|\.hg|\.wicked-testing|node_modules|__pycache__|\.\w+_cache|\.tox|\.hypothesis|\.DS_Store"
)
# git does not look into submodules, or at files that are marked assume-unchanged or skip-worktree.
_UNWATCHED = re.compile(rf"\0(?:[^H]|H {_SUBMODULE})[^\t]*\t([^\0]*)")


class Source(NamedTuple):
    files: Listing
    commit: str | None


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


def read_source(root: Path, memory: Memory | None = None) -> Source:
    memory = memory or Memory()
    in_repository = any((folder / ".git").exists() for folder in (root, *root.parents))
    # A repository that ignores the whole project, as one for dotfiles does, knows nothing of it.
    if in_repository and ((root / ".git").exists() or git.answer(root, "check-ignore", "-q", ".") is None):
        with suppress(git.GitError):
            return _from_git(root, memory)
    return Source(memory.recall(root, _walk(root, ""), lambda paths: dict(_hashed(root, paths, "sha1"))), None)


def _from_git(root: Path, memory: Memory) -> Source:
    asking = [
        git.start(root, "ls-files", "-z", "--stage", "-v", *_WHOLE_REPOSITORY),
        git.start(root, "ls-files", "-z", "--modified", "--others", "--exclude-standard", *_WHOLE_REPOSITORY),
    ]
    try:
        commit = git.answer(root, "rev-parse", "--verify", "-q", "HEAD")
        index = git.finish(asking[0])  # entries of the form "H MODE ID STAGE\tPATH"
        tab = index.find("\t")
        files = {entry[tab + 1 :]: entry[2 : tab - 2] for entry in index.split("\0")[:-1]}
        unsure = {*_UNWATCHED.findall("\0" + index), *git.finish(asking[1]).split("\0")[:-1]}
    finally:
        for process in asking:
            process.kill()
            process.wait()
    plain: dict[str, str] = {}
    for path in sorted(name.rstrip("/") for name in unsure):
        indexed, mode = files.pop(path, ""), _mode(root / path)
        if mode == _SUBMODULE and (root / path / ".git").exists():
            files |= {f"{path}/{inner}": content for inner, content in _from_git(root / path, memory).files.items()}
        elif mode == _SUBMODULE and indexed.startswith(_SUBMODULE):
            files[path] = indexed
        elif mode == _LINK:
            files |= _hashed(root, [path], git.answer(root, "rev-parse", "--show-object-format") or "sha1")
        elif mode in (_FILE, _PROGRAM):
            plain[path] = mode if mode == (indexed[:6] or _FILE) or _trusts_modes(root) else indexed[:6] or _FILE
    files |= memory.recall(root, plain, lambda paths: _hashed_by_git(root, {path: plain[path] for path in paths}))
    return Source(files, commit)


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
        return dict(_hashed(root, modes, "sha1"))  # One has just gone, or cannot be read.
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
            if _NOT_SOURCE.fullmatch(entry.name):
                continue
            if not entry.is_dir(follow_symlinks=False):
                yield prefix + entry.name
            elif not Path(entry.path, "pyvenv.cfg").exists():
                yield from _walk(root, f"{prefix}{entry.name}/")


def _hashed(root: Path, paths: Iterable[str], algorithm: str) -> Iterator[tuple[str, str]]:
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
