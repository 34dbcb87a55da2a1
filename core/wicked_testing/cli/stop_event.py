"""Reads the JSON that an AI CLI gives to its stop hook."""

import json
import os
import select
import time
from contextlib import suppress
from typing import Any

_READ_SECONDS = 2
_LARGEST_EVENT = 16 << 20


def read_event() -> dict[str, Any]:
    """Some hosts never close the pipe, and some write nothing to it."""
    data, deadline = bytearray(), time.monotonic() + _READ_SECONDS
    with suppress(OSError):
        while not os.isatty(0) and len(data) < _LARGEST_EVENT:
            is_ready = select.select([0], [], [], max(0, deadline - time.monotonic()))[0]
            chunk = os.read(0, 1 << 20) if is_ready else b""
            if not chunk:
                break
            data += chunk
            with suppress(ValueError, RecursionError):
                if chunk.rstrip().endswith(b"}") and isinstance(event := json.loads(data), dict):
                    return event
    return {}
