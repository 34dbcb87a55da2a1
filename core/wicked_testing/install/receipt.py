"""What we put in a skills folder: a version marker, and a receipt of our files with their hashes."""

import hashlib
import tomllib
from pathlib import Path, PurePosixPath

import tomli_w
from attrs import asdict, define, field

from wicked_testing.errors import WickedError

MARKER = ".wicked-testing-version"
RECEIPT = ".wicked-testing-receipt.toml"
_FORMAT = 1

# While an install is under way, a file has two hashes: it is ours with either.
Hashes = dict[str, list[str]]


@define
class HostEntry:
    files: Hashes = field(factory=dict)  # from the host's folder
    hook: str = ""  # the command
    made_hook_file: bool = False


@define
class Receipt:
    version: str = ""
    made_folders: int = 0  # how many of the skills folder and its parents were not there
    files: Hashes = field(factory=dict)  # from the skills folder
    hosts: dict[str, HostEntry] = field(factory=dict)

    def text(self) -> bytes:
        return tomli_w.dumps({"format": _FORMAT, **asdict(self)}).encode()


def digest(content: bytes) -> str:
    # git may check a project's skills out with other line ends, which is no edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def stays_inside(relative: str) -> bool:
    path = PurePosixPath(relative)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


def read_marker(skills: Path) -> str | None:
    path = skills / MARKER
    return path.read_text(encoding="utf-8-sig", errors="replace").strip() if path.is_file() else None


def read_receipt(skills: Path) -> Receipt | None:
    from wicked_testing.model.convert import structure

    path = skills / RECEIPT
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if data.get("format") != _FORMAT:
            raise ValueError("a later release wrote it" if "format" in data else "it has no format")
        receipt = structure(data, Receipt)
        # A project's receipt comes with the repository, so it must not be able to name just any file.
        for relative in (*receipt.files, *(name for entry in receipt.hosts.values() for name in entry.files)):
            if not stays_inside(relative):
                raise ValueError(f"{relative} is outside the folder")
    # Not `is_file`, which from Python 3.14 says no for a folder that may not be read.
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return None
    except ValueError as error:
        hint = "Upgrade wicked-testing, or delete the file and install again: the old skills then go to a backup."
        raise WickedError("ERR_RECEIPT_INVALID", f"{path} cannot be read: {error}.", hint) from None
    return receipt
