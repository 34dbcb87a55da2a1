"""The detached process that empties the outbox: each sink's events in order, and the sinks side by side."""

import os
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from wicked_testing.ledger.events.call import Call
from wicked_testing.ledger.events.outbox import Outbox
from wicked_testing.plugins import discovery

_DEFAULT_LIMIT = 10.0
_TIMEOUTS_BEFORE_GIVING_UP = 3


def deliver(root: Path, outbox: Outbox, claim: int | None) -> None:
    discovery.find_claims("sinks")  # Scanned once here, not again in each call.
    while claim is not None:
        _drain(root, outbox, claim)
        os.close(claim)
        # A writer that found the claim taken has queued its event by now, so look again after letting go.
        claim = outbox.claim() if outbox.sinks_with_events() else None


def _drain(root: Path, outbox: Outbox, claim: int) -> None:
    limit = _limit()
    calls: dict[str, Call] = {}
    timeouts: Counter[str] = Counter()
    while True:
        for sink in outbox.sinks_with_events():
            if sink not in calls and (waiting := outbox.waiting(sink)):
                calls[sink] = Call(root, outbox, sink, waiting[0], claim)
        if not calls:
            return
        for sink in _wait_briefly(calls, limit):
            call = calls.pop(sink)
            timeouts[sink] = timeouts[sink] + 1 if call.timed_out else 0
            # Otherwise a full queue and a dead tool would keep this process for hours.
            hopeless = timeouts[sink] >= _TIMEOUTS_BEFORE_GIVING_UP
            for path in outbox.waiting(sink) if hopeless else [call.path]:
                path.unlink(missing_ok=True)


def _wait_briefly(calls: dict[str, Call], limit: float) -> list[str]:
    """The sinks whose calls have ended. It returns soon even with none, as an idle sink may have new events."""
    for _ in range(25):
        time.sleep(0.01)
        if ended := [sink for sink, call in calls.items() if call.has_ended(limit)]:
            return ended
    return []


def _limit() -> float:
    with suppress(ValueError):
        if (seconds := float(os.environ.get("WICKED_TESTING_SINK_TIMEOUT", ""))) > 0:
            return seconds
    return _DEFAULT_LIMIT


if __name__ == "__main__":
    deliver(Path(sys.argv[1]), Outbox(Path(sys.argv[2])), int(sys.argv[3]))
