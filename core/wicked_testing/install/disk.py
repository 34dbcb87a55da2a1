"""Writes that go through a user's symbolic links, and that a kill cannot leave half done."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wicked_testing.errors import WickedError

_STAGED = ".wicked-testing-staged"


def require_writable(path: Path) -> None:
    """So that a dry run foresees it, and a real one does not stop half way."""
    folder = next(folder for folder in path.resolve().parents if os.path.lexists(folder))
    if not folder.is_dir() or not os.access(folder, os.W_OK | os.X_OK):
        why = "cannot be written to" if folder.is_dir() else "is not a folder"
        raise WickedError("ERR_TARGET_UNWRITABLE", f"{folder} {why}.", "Fix that, or choose a folder with --path.")


def write(path: Path, data: bytes, executable: bool = False) -> None:
    real = path.resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    # One name, so that the next install takes up what a killed one left.
    staged = real.with_name(_STAGED)
    staged.unlink(missing_ok=True)
    mode = real.stat().st_mode & 0o777 if real.exists() else 0o777 if executable else 0o666
    with os.fdopen(os.open(staged, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        if real.exists():
            os.fchmod(file.fileno(), mode)  # the umask is for new files
        file.write(data)
    staged.replace(real)


def remove(path: Path) -> None:
    path.resolve().unlink(missing_ok=True)
    path.unlink(missing_ok=True)


def left_by_a_kill(path: Path) -> list[Path]:
    """What is left of a write to `path` that never finished."""
    staged = Path(os.path.realpath(path)).with_name(_STAGED)
    return [staged] if staged.is_file() and not staged.is_symlink() else []


def clear_staged(folder: Path) -> None:
    with suppress(OSError):
        (folder / _STAGED).unlink()


def move(path: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(path, destination)


def tidy(files: Iterable[Path], top: Path) -> None:
    """Removes the folders below `top` that held these files and are now empty."""
    folders = {folder for file in files for folder in file.parents if top in folder.parents}
    for folder in sorted(folders, reverse=True):
        clear_staged(folder)
        with suppress(OSError):
            folder.rmdir()
