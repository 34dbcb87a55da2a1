"""Lets the stop hook stay silent without judging again, while nothing that its silence rests on has changed.

Only the hook uses this. `gate` and `prove` always judge afresh.
"""

import hashlib
import json
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from wicked_testing.errors import WickedError
from wicked_testing.evidence.files import write_atomically
from wicked_testing.ledger.catch_up import make_signature
from wicked_testing.ledger.config import FOLDER, find_root
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.sources import Sources
from wicked_testing.plugins.discovery import stamp_installation
from wicked_testing.source import git
from wicked_testing.source.fingerprint import fingerprint
from wicked_testing.source.listing import Source
from wicked_testing.source.stamps import is_recent

_FILE = f"{FOLDER}/local/silence.json"


def is_still_silent(event: Mapping[str, Any], flags: object) -> bool:
    """True when the same session stops again, and the files, the history and git's branches are as they were."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, WickedError):
        root = find_root(Path.cwd())
        if root:
            kept = json.loads((root / _FILE).read_bytes())
            if kept["keys"] == sorted(event) and all(event[key] == value for key, value in kept["fields"].items()):
                silence = Silence(root, flags)
                with Ledger(root, share=False) as ledger:
                    return bool(kept["hash"] == silence.hash_state(Sources(ledger).read(), kept["paths"]))
    return False


class Silence:
    """Made before the gate is judged, so that a change during the judging is not taken for judged."""

    def __init__(self, root: Path, flags: object) -> None:
        self._root, self._flags, self._began = root, flags, time.time_ns()
        self._branches = git.answer(root, "for-each-ref", "--format=%(HEAD) %(refname) %(objectname) %(upstream)")

    def keep(self, event: Mapping[str, Any], names: Sequence[str], source: Source, paths: Iterable[str]) -> None:
        """`names` are the event's session and folders. `paths` are what the gate read, beside the source."""
        fields = {key: value for key, value in event.items() if any(name in _as_list(value) for name in names)}
        # Where the host's plugin has worked a name out, we cannot tell whether the next event has the same one.
        if not all(any(name in _as_list(value) for value in fields.values()) for name in names):
            return
        watched = sorted(paths)
        state = self.hash_state(source, watched)
        if not any(status and is_recent(status.st_ctime_ns, self._began) for status in map(self._stat, watched)):
            kept = {"keys": sorted(event), "fields": fields, "paths": watched, "hash": state}
            with suppress(WickedError):  # The checkout may be read-only.
                write_atomically(self._root / _FILE, json.dumps(kept).encode(), synced=False)

    def end(self) -> None:
        with suppress(OSError):
            (self._root / _FILE).unlink()

    def hash_state(self, source: Source, paths: Sequence[str]) -> str:
        stamps = [status and make_signature(status) for status in map(self._stat, paths)]
        code = [source.commit, fingerprint(source.files), sorted(source.untracked), self._branches]
        return hashlib.sha256(json.dumps([code, stamps, self._flags, stamp_installation()]).encode()).hexdigest()

    def _stat(self, path: str) -> os.stat_result | None:
        try:
            return os.stat(f"{self._root}/{path}")  # noqa: PTH116
        except OSError:
            return None


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]
