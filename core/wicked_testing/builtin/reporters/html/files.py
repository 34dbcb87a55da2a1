"""A run's files, and its images in a form that a page can hold."""

import base64
import os
from contextlib import suppress
from pathlib import Path

from wicked_testing.api import RunResult

_IMAGES = {
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".gif": "gif",
    ".webp": "webp",
    ".avif": "avif",
    ".svg": "svg+xml",
}


def list_files(folder: Path, run: RunResult) -> dict[str, int]:
    """Each one's size, without the records that the page shows as steps.

    Paths come from the folder, never from a record, and no link is followed: a report must not carry off other files.
    """
    shown = {
        "manifest.json",
        "tests.jsonl",
        *(["evidence.json"] if run.sections else []),
        *(f"{s.label}.json" for s in run.sections),
    }
    sizes = {}
    for parent, _, names in () if folder.is_symlink() else os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with suppress(OSError):
                # A page is passed around, so it leaves out a copy that fewer people may read than the manifest.
                if (
                    path.is_file()
                    and not path.is_symlink()
                    and not _readers(folder / "manifest.json") & ~_readers(path)
                ):
                    sizes[path.relative_to(folder).as_posix()] = path.stat().st_size
    return {name: sizes[name] for name in sorted(sizes.keys() - shown)}


def _readers(path: Path) -> int:
    return path.stat().st_mode & 0o044 if path.exists() else 0


def is_image(name: str) -> bool:
    return Path(name).suffix.lower() in _IMAGES


def image_url(path: Path) -> str:
    return f"data:image/{_IMAGES[path.suffix.lower()]};base64,{base64.b64encode(path.read_bytes()).decode()}"
