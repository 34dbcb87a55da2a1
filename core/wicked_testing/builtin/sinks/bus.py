"""Hands each event to the wicked-bus command."""

from __future__ import annotations

import json
import shutil
from typing import TYPE_CHECKING

from wicked_testing.api import hookimpl

if TYPE_CHECKING:
    from wicked_testing.api import Event

_COMMAND = "wicked-bus"
_DUPLICATE = 2


@hookimpl
def wicked_sink_present() -> bool:
    # Running it would be slow and say nothing: its --version exits 1.
    return shutil.which(_COMMAND) is not None


@hookimpl
def wicked_deliver(event: Event) -> None:
    import subprocess
    import tempfile

    # It refuses --flag=value.
    command = [_COMMAND, "emit", "--type", event.type, "--domain", event.payload["domain"]]
    command += ["--subdomain", event.subdomain, "--payload", json.dumps(event.payload), "--idempotency-key", event.key]
    # Not a pipe, which a daemon that it starts would hold open.
    with tempfile.TemporaryFile() as output:
        code = subprocess.call(command, stdout=output, stderr=output)
        if code not in (0, _DUPLICATE):
            output.seek(0)
            said = " ".join(output.read(200).decode(errors="replace").split())
            raise RuntimeError(f"{_COMMAND} exited {code} on {event.type}: {said}")
