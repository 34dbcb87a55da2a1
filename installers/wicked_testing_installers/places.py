"""What the hosts' descriptions of themselves share."""

import os
from pathlib import Path


def folder(variable: str, default: str = "") -> Path:
    """Where a variable points, or else a place in the user's home."""
    # Path.expanduser raises for a ~name that is no user's, which a shell leaves as it is.
    return Path(os.path.expanduser(os.environ.get(variable) or Path.home() / default)).absolute()  # noqa: PTH111
