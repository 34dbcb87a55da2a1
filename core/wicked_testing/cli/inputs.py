"""Text that a user or an agent hands over in a file."""

import sys

from wicked_testing.errors import WickedError

_LARGEST = 5 << 20


def read_text(path: str) -> str:
    """`-` is stdin."""
    try:
        with open(sys.stdin.fileno() if path == "-" else path, encoding="utf-8-sig", closefd=path != "-") as file:
            text = file.read(_LARGEST + 1)
    except UnicodeDecodeError:
        raise WickedError("ERR_IO", f"{path} is not UTF-8 text.", "Save it as UTF-8.") from None
    if len(text) > _LARGEST:
        raise WickedError("ERR_LIMIT", f"{path} is larger than 5 MB.", "Give a smaller file.")
    return text
