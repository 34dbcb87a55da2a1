"""How an AI CLI is started for a role. A plugin describes; the core writes the files and starts the process."""

from collections.abc import Mapping
from typing import Literal

from attrs import field, frozen

Role = Literal["writer", "executor", "reviewer"]
Isolation = Literal["enforced", "advisory", "none"]


@frozen
class Launch:
    command: tuple[str, ...]
    # Of a reviewer. "enforced" only when a write, a shell call and a read outside its folder were seen refused.
    isolation: Isolation = "advisory"
    env: Mapping[str, str] = field(factory=dict)
    files: Mapping[str, str] = field(factory=dict)  # written into the scratch folder first
    prompt_as_argument: bool = False  # otherwise it comes on stdin
    help_command: tuple[str, ...] = ()
    needed_flags: tuple[str, ...] = ()  # each must appear in the help, or the CLI is too old
