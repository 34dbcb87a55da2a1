"""The gate as an AI CLI's stop hook. It blocks once, and never in a way that could loop."""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from wicked_testing.errors import WickedError
from wicked_testing.ledger.config import FOLDER, find_root
from wicked_testing.model.hosts import ROLE_VARIABLE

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
    # A role of `accept` stops before its run has a verdict, and a further turn would replace its reply.
    if not root or os.environ.get(ROLE_VARIABLE) or any(event.get(key) for key in _CONTINUING) or _cut_short(event):
        return {}
    try:
        text = objection(root)
    except WickedError as error:
        text = f"The gate could not be checked. {error.message} {error.hint}"
    told = root / FOLDER / "local" / "hook"
    if not text:
        shutil.rmtree(told, ignore_errors=True)
        return {}
    if not event.keys() & _CONTINUING and _said_before(told, event):
        return {}
    reason = f"wicked-testing: {_WAY_OUT}\n\n{text}"
    if "loop_count" in event:  # Cursor
        return {"followup_message": reason}
    return {"decision": "continue" if "terminationReason" in event else "block", "reason": reason}  # Antigravity's word


def _cut_short(event: dict[str, Any]) -> bool:
    """The agent did not finish: it was stopped, it failed, or it still waits for work in the background."""
    return event.get("status") in ("aborted", "error") or bool(event.get("error")) or event.get("fullyIdle") is False


def _event() -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        event = {} if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read())
        if isinstance(event, dict):
            return event
    return {}


def _folder(event: dict[str, Any]) -> Path:
    roots = event.get("workspace_roots") or event.get("workspacePaths")
    named = event.get("cwd") or (roots[0] if isinstance(roots, list) and roots else None)
    return Path(named) if isinstance(named, str) else Path.cwd()


def _said_before(told: Path, event: dict[str, Any]) -> bool:
    """For a host with no flag: a session is blocked once, and again only after the gate has been seen open.

    Forgetting at the next stop would loop when the hook is installed twice, for the user and in the project.
    """
    session = str(event.get("session_id") or event.get("sessionId") or event.get("conversationId"))
    try:
        told.mkdir(parents=True, exist_ok=True)
        (told / hashlib.sha256(session.encode(errors="replace")).hexdigest()[:16]).touch(exist_ok=False)
    except OSError:
        return True  # Or there is no memory, and then a block could repeat for ever.
    return False
