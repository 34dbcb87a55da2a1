"""What the stop hook has said to one session, so that it neither repeats itself nor loops."""

import hashlib
import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wicked_testing.change.waivers import WAIVERS
from wicked_testing.gate.status import Statuses
from wicked_testing.ledger.config import FOLDER

if TYPE_CHECKING:
    from wicked_testing.model.hosts import StopPhase

_FOLDER = f"{FOLDER}/local/hook"
# A host with no flag gives the same event for a turn that a block added and for a new task.
_MOST_IN_A_ROW = 3


def hash_work(statuses: Statuses) -> str:
    """All that an agent can edit. A run that it makes is no new work."""
    content, root = statuses.content, statuses.ledger.root
    scenarios = {path: content.source.files.get(path) for path in content.scenario_files}
    waivers = sorted(path.name for path in (root / WAIVERS).glob("*"))
    return _hash([content.fingerprint(), scenarios, statuses.ledger.config, waivers])


def forget_stops(root: Path) -> None:
    """The gate is open. Some hosts do not call the hook after the turn that it added, so it would not see that."""
    shutil.rmtree(root / _FOLDER, ignore_errors=True)


class Stops:
    """What the stop hook has said to one session."""

    def __init__(self, root: Path, session: str) -> None:
        self._path = root / _FOLDER / f"{_hash(session)}.json"
        self._known: dict[str, Any] = {}
        with suppress(OSError, ValueError, TypeError):
            self._known = dict(json.loads(self._path.read_bytes()))

    def should_block(self, work: str, passed: bool, phase: "StopPhase") -> bool:
        in_a_row = int(self._known.get("blocks", 0))
        if passed:
            self._remember(work=None, blocks=0)
        elif phase == "continued":
            self._remember(work=work, blocks=0)
        elif phase == "finished" and work != self._known.get("work"):
            # A stop that goes through ends the loop, so the count can start again. A hook that is installed twice
            # is called twice, and its second call finds the same work.
            if in_a_row < _MOST_IN_A_ROW:
                return self._remember(work=work, blocks=in_a_row + 1, told=None)  # With no memory it could loop.
            self._remember(work=work, blocks=0)
        return False

    def is_settled(self, work: str, passed: bool) -> bool:
        """True when no further stop on this work would be blocked, whatever its phase."""
        return passed or (work == self._known.get("work") and not self._known.get("blocks"))

    def should_tell(self, work: str, message: str) -> bool:
        told = _hash([work, message])
        is_new = told != self._known.get("told")
        self._remember(told=told)
        return is_new

    def _remember(self, **facts: object) -> bool:
        if all(value == self._known.get(key) or not (value or self._known.get(key)) for key, value in facts.items()):
            return True
        self._known |= facts
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._path.write_text(json.dumps(self._known))
        except OSError:
            return False
        return True


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:32]
