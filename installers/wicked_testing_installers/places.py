"""What the hosts' descriptions of themselves share."""

import os
from pathlib import Path
from typing import Any


def folder(variable: str, default: str = "") -> Path:
    """Where a variable points, or else a place in the user's home."""
    # Path.expanduser raises for a ~name that is no user's, which a shell leaves as it is.
    return Path(os.path.expanduser(os.environ.get(variable) or Path.home() / default)).absolute()  # noqa: PTH111


def command_group(command: str) -> dict[str, Any]:
    """A hook's entry, in the form that Claude Code has and others took over."""
    return {"hooks": [{"type": "command", "command": command}]}
