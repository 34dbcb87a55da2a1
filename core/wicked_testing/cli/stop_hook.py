"""The gate as an AI CLI's stop hook. It blocks once, and never in a way that could loop."""

import hashlib
import json
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from wicked_testing.errors import WickedError
from wicked_testing.ledger.config import FOLDER, find_root

# How each host says that the agent is already going on because of a hook.
_CONTINUING = ("stop_hook_active", "stopHookActive", "loop_count")
_WAY_OUT = (
    "Do not say that the work passes unless the gate opens. If you cannot or should not mend this now, you may finish: "
    "tell the user plainly what is failing or unproven. Do not weaken or delete a scenario to get past."
)


def stop_hook(objection: Callable[[Path], str | None]) -> dict[str, str]:
    """What to tell the host. `objection` gives the gate's text for a project, or None when the gate is open."""
    event = _event()
    root = find_root(_folder(event).resolve())
    if not root or any(event.get(key) for key in _CONTINUING) or event.get("status") in ("aborted", "error"):
        return {}
    try:
        text = objection(root)
    except WickedError as error:
        text = f"The gate could not be checked. {error.message} {error.hint}"
    if not text or (not event.keys() & _CONTINUING and _said_before(root, event)):
        return {}
    reason = f"wicked-testing: {_WAY_OUT}\n\n{text}"
    return {"followup_message": reason} if "loop_count" in event else {"decision": "block", "reason": reason}


def _event() -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        event = {} if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read())
        if isinstance(event, dict):
            return event
    return {}


def _folder(event: dict[str, Any]) -> Path:
    roots = event.get("workspace_roots")
    named = event.get("cwd") or (roots[0] if isinstance(roots, list) and roots else None)
    return Path(named) if isinstance(named, str) else Path.cwd()


def _said_before(root: Path, event: dict[str, Any]) -> bool:
    """For a host with no flag: after a block, the session's next stop is let through."""
    session = str(event.get("session_id") or event.get("sessionId"))
    marker = root / FOLDER / "local" / "hook" / hashlib.sha256(session.encode(errors="replace")).hexdigest()[:16]
    try:
        if marker.exists():
            marker.unlink()
            return True
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
    except OSError:
        return True  # With no memory, a block could repeat for ever.
    return False
