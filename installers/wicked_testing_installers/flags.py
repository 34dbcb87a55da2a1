"""Ties a launch to the flags that it uses."""

from collections.abc import Sequence


def long_flags(command: Sequence[str]) -> tuple[str, ...]:
    """Taken from the command itself, so that no flag is used without being looked for in the CLI's help."""
    return tuple(dict.fromkeys(word.partition("=")[0] for word in command if word.startswith("--")))
