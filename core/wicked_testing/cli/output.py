"""What a command answers, and how that reaches stdout."""

import io
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TextIO

from wicked_testing.errors import WickedError
from wicked_testing.model.text import inline, join_lines, printable

EXIT_CODES = {"PASS": 0, "FAIL": 1, "PARTIAL": 2, "INCONCLUSIVE": 2}


class Reply(NamedTuple):
    data: Mapping[str, Any]
    text: str | Callable[[], str]  # a function, when making the text costs something that --json should not pay
    exit_code: int = 0
    error: WickedError | None = None  # when the command did part of its work

    def rendered(self) -> str:
        return self.text() if callable(self.text) else self.text


def emit(reply: Reply, as_json: bool) -> int:
    if as_json:
        _json({"ok": not reply.error, **(_describe_error(reply.error) if reply.error else {}), **reply.data})
    elif text := reply.rendered():
        _write(sys.stdout, printable(text).rstrip("\n"))
    if reply.error and not as_json:
        emit_error(reply.error, as_json)
    return reply.exit_code or (3 if reply.error else 0)


def emit_error(error: WickedError, as_json: bool) -> int:
    if as_json:
        _json({"ok": False, **_describe_error(error)})
    else:
        _write(sys.stderr, join_lines([*(f"{error.code}: {line}" for line in error.message.split("\n")), error.hint]))
    return 3


def note(message: str) -> None:
    _write(sys.stderr, inline(f"note: {message}"))


def _describe_error(error: WickedError) -> dict[str, str]:
    return {"code": error.code, "error": error.message, "hint": error.hint}


def _json(data: Mapping[str, Any]) -> None:
    import json

    _write(sys.stdout, json.dumps(data, indent=2 if sys.stdout.isatty() else None))


def _write(stream: TextIO, text: str) -> None:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="replace")
    try:
        print(text, file=stream, flush=True)
    except BrokenPipeError:
        # The reader has gone, as `| head` does. The exit code must still be the verdict's.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
