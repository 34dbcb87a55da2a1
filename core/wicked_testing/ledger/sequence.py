"""This checkout's name, and a count that orders its runs whatever happens to the clock."""

import json
import os
import time
import uuid
from typing import NamedTuple

from wicked_testing.evidence.files import explain_write_errors
from wicked_testing.ledger.ledger import Ledger


class Tick(NamedTuple):
    checkout: str
    number: int


def next_tick(ledger: Ledger) -> Tick:
    path = ledger.local("checkout") / "sequence.json"
    with (
        ledger.exclusive(),
        explain_write_errors(path),
        os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o666), "r+b") as file,
    ):
        place = [str(ledger.root), os.fstat(file.fileno()).st_ino]
        try:
            checkout, count, *was = json.load(file)
        except (ValueError, TypeError):
            checkout, count, was = "", 0, []
        # A folder that was moved keeps its inode, and one that was restored keeps its path. A copy keeps neither.
        if not any(part in was for part in place) or not isinstance(count, int):
            checkout, count = uuid.uuid4().hex, 0
        # Microseconds where the clock allows, so that a write that a crash loses cannot set the count back.
        tick = Tick(str(checkout), max(count + 1, time.time_ns() // 1000))
        file.seek(0)
        file.write(json.dumps([*tick, *place]).encode())
        file.truncate()
    return tick
