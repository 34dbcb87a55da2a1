"""One event's delivery to one sink, in a process of its own: the sink may hang or crash, even at import."""

import os
import signal
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from wicked_testing.errors import WickedError
from wicked_testing.ledger.events.history import read_history
from wicked_testing.ledger.events.outbox import Outbox, read_event
from wicked_testing.model.text import shorten
from wicked_testing.plugins.registry import Registry

_FAILURE_NOTED = 75


class Call:
    def __init__(self, root: Path, outbox: Outbox, sink: str, path: Path, claim: int) -> None:
        self.path, self.timed_out = path, False
        self._outbox, self._sink = outbox, sink
        self._started = time.monotonic()
        self._process = os.fork()
        if not self._process:
            self._deliver(root, claim)

    def has_ended(self, limit: float) -> bool:
        """Past `limit` seconds, the call is ended, with what it started and nothing else."""
        ended, status = os.waitpid(self._process, os.WNOHANG)
        if ended:
            if (code := os.waitstatus_to_exitcode(status)) not in (0, _FAILURE_NOTED):
                self._outbox.note_failure(self._sink, f"The sink crashed with status {code}.")
        elif time.monotonic() - self._started > limit:
            # The child may not have made its group yet. It is not reaped, so its id is still ours.
            for kill in (os.kill, os.killpg):
                with suppress(OSError):
                    kill(self._process, signal.SIGKILL)
            os.waitpid(self._process, 0)
            self._outbox.note_failure(self._sink, f"It gave no answer in {limit:g} s.")
            self.timed_out = True
        return bool(ended) or self.timed_out

    def _deliver(self, root: Path, claim: int) -> NoReturn:
        code = _FAILURE_NOTED
        try:
            os.setpgid(0, 0)
            os.close(claim)
            registry, event = Registry(), read_event(self.path)
            if registry.call("sinks", self._sink, "wicked_sink_present", bool, root=root) is not False:
                history = partial(read_history, root, event)
                registry.call("sinks", self._sink, "wicked_deliver", object, event=event, root=root, history=history)
            code = 0
        except BaseException as error:
            why = error.message if isinstance(error, WickedError) else f"{type(error).__name__}: {error}"
            self._outbox.note_failure(self._sink, shorten(why, 400))
        finally:
            os._exit(code)
