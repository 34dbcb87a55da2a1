"""Fills a temporary work tree, without writing to the user's repository. Paths start from the project's root."""

import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from wicked_testing.source import git

# A cache is of no use at another path, and may name the old one.
_CACHE = re.compile(
    r"__pycache__|\.\w*[_-]?cache|\.tox|\.nox|\.hypothesis|\.turbo|\.nx|\.git|\.wicked-testing|\.DS_Store"
)
_CACHE_MARKS = ("CACHEDIR.TAG", "CMakeCache.txt", ".git")
_MOST_BYTES, _MOST_FILES = 500 << 20, 20_000  # of one ignored file or folder


def clone(repository: Path, tree: Path) -> None:
    """A clone that borrows the objects, with no files. `git worktree` would leave a trace if we were killed."""
    tree.mkdir(parents=True, exist_ok=True)
    git.git(tree, "clone", "-q", "--shared", "--no-checkout", "--template=", "--", str(repository), ".")
    git.answer(tree, "read-tree", "HEAD")


def copy_files(paths: Iterable[str], source: Path, target: Path) -> None:
    """A path that `source` does not have is removed from `target`."""
    made: set[Path] = set()
    for path in paths:
        place = _clear(target, path, made)
        if (source / path).is_symlink() or (source / path).is_file():
            with suppress(FileNotFoundError):
                shutil.copy2(source / path, place, follow_symlinks=False)


def write_file(target: Path, path: str, text: str) -> None:
    mode = (target / path).stat().st_mode if (target / path).is_file() else 0o644
    place = _clear(target, path, set())
    place.write_bytes(text.encode(errors="surrogateescape"))
    place.chmod(stat.S_IMODE(mode))


def export_files(root: Path, commit: str, paths: Iterable[str], target: Path) -> None:
    """The files as a commit has them. In a partial clone git fetches them, or fails."""
    with tempfile.TemporaryDirectory(prefix="export-", dir=target.parent) as scratch:
        top = Path(git.git(root, "rev-parse", "--show-toplevel").rstrip("\n"))
        own = Path(scratch, "files", root.relative_to(top))
        _export(
            top, commit, [os.path.relpath(root / path, top) for path in paths], Path(scratch, "files"), Path(scratch)
        )
        own.mkdir(parents=True, exist_ok=True)
        copy_files(paths, own, target)


def _export(top: Path, commit: str, paths: list[str], target: Path, scratch: Path) -> None:
    index = Path(tempfile.mkdtemp(dir=scratch), "index")
    git.git(top, "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "read-tree", commit, index=index)
    entries = re.findall(r"(\d+) (\w+) \d\t([^\0]*)\0", git.git(top, "ls-files", "-z", "--stage", index=index))
    wanted = set(paths)
    names = "".join(f"{path}\0" for mode, _, path in entries if path in wanted and mode != "160000")
    git.git(top, "checkout-index", "-f", "-z", "--stdin", f"--prefix={target}/", stdin=os.fsencode(names), index=index)
    for mode, pinned, folder in entries:
        if mode == "160000" and (inner := [p.removeprefix(f"{folder}/") for p in paths if p.startswith(f"{folder}/")]):
            _export(top / folder, pinned, inner, target / folder, scratch)


def list_ignored(top: Path) -> list[str]:
    """What git ignores, with a whole folder as one entry, and without caches."""
    listed = git.git(top, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory").split("\0")
    folders = {name for name in listed if name.endswith("/")}
    # git also lists a folder that merely holds nothing but ignored things, and then those things.
    holders = {name[: at + 1] for name in listed for at, letter in enumerate(name[:-1]) if letter == "/"} & folders
    names = (name.rstrip("/") for name in listed if name and name not in holders)
    return [name for name in names if not any(map(_CACHE.fullmatch, name.split("/")))]


def copy_ignored(source: Path, target: Path) -> bool:
    """Generated files and build products are needed too. False when it is too large to copy."""
    files, size = [], 0
    for path in _walk(source):
        files.append(path)
        size += path.lstat().st_size
        if size > _MOST_BYTES or len(files) > _MOST_FILES:
            return False
    copy_files((os.path.relpath(path, source.parent) for path in files), source.parent, target.parent)
    return True


def _walk(path: Path) -> Iterator[Path]:
    if path.is_symlink() or path.is_file():
        yield path
    elif path.is_dir() and not any((path / mark).exists() for mark in _CACHE_MARKS):
        with suppress(PermissionError):
            for inner in path.iterdir():
                yield from () if _CACHE.fullmatch(inner.name) else _walk(inner)


def _clear(target: Path, path: str, made: set[Path]) -> Path:
    """A free place for a file. A link or a file where a folder is needed must not lead the copy out of the tree."""
    place = Path(os.path.normpath(target / path))
    if place.parent not in made:
        inside = Path(os.path.commonpath([place, target]))
        for folder in reversed(place.parents):
            if folder.is_relative_to(inside) and folder != inside and (folder.is_symlink() or folder.is_file()):
                folder.unlink()
        place.parent.mkdir(parents=True, exist_ok=True)
        made.add(place.parent)
    if place.is_dir() and not place.is_symlink():
        shutil.rmtree(place)
        made.clear()
    place.unlink(missing_ok=True)
    return place
