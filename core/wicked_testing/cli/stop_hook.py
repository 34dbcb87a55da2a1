"""The gate as an AI CLI's stop hook. The host's plugin reads the event and shapes the reply."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from wicked_testing.cli.arguments import Options
from wicked_testing.errors import WickedError
from wicked_testing.ledger.config import find_root
from wicked_testing.model.hosts import ROLE_VARIABLE, StopEvent
from wicked_testing.plugins.registry import Registry

_WAY_OUT = (
    "Run `wicked-testing prove`, and do not say that the work passes unless the gate opens. If you cannot or should "
    "not fix this now, you may finish: tell the user plainly what is failing or unproven. "
    "Do not weaken, skip or delete a test to get past."
)


def answer_stop(fields: dict[str, Any], options: Options) -> dict[str, Any]:
    """What to tell the host, for the event with these fields."""
    registry = Registry()
    host, event = _recognise(registry, fields)
    # A role of `accept` stops before its run has a verdict, and a further turn would replace its reply.
    if os.environ.get(ROLE_VARIABLE) or event.phase == "unfinished":
        return {}
    roots = dict.fromkeys(filter(None, (find_root(folder.resolve()) for folder in event.folders or [Path.cwd()])))
    reasons, messages = [], []
    for root in roots:
        from wicked_testing.cli.stop_answer import answer_for_project

        reason, message = answer_for_project(root, event, fields if len(event.folders) < 2 else None, options)
        place = f"In {root}:\n" if len(roots) > 1 else ""
        reasons += [place + reason] if reason else []
        messages += [place + message] if message else []
    reason = "\n\n".join([f"wicked-testing: {_WAY_OUT}", *reasons]) if reasons else ""
    if host and (reason or messages):
        reply = registry.call("installers", host, "wicked_stop_reply", dict, reason=reason, message="\n".join(messages))
        return reply or {}
    return {"decision": "block", "reason": reason} if reason else {}


def _recognise(registry: Registry, event: dict[str, Any]) -> tuple[str | None, StopEvent]:
    """By the event, not by where the hook was installed: some hosts run the hooks of others."""
    for name in registry.names("installers") if event else ():
        with suppress(WickedError):  # A broken plugin must not stop another host's hook.
            if found := registry.call("installers", name, "wicked_read_stop", StopEvent, event=event):
                return name, found
    folder = event.get("cwd")
    return None, StopEvent(
        folders=(Path(folder),) if isinstance(folder, str) else (), session=str(event.get("session_id"))
    )
