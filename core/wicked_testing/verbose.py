"""`--verbose`: a line on stderr for each thing that is run, and why. The caller masks what may hold a secret."""

import sys

from wicked_testing.model.text import inline

_is_on = False


def switch(on: bool) -> None:
    global _is_on
    _is_on = on


def is_on() -> bool:
    return _is_on


def log(message: str) -> None:
    if _is_on:
        print(inline(f"verbose: {message}"), file=sys.stderr, flush=True)
