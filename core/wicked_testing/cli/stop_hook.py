"""The gate as an AI CLI's stop hook. The host's plugin reads the event and shapes the reply."""

import json
import os
import select
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from wicked_testing.cli.gate_text import gate_text, waivers_text
from wicked_testing.errors import WickedError
from wicked_testing.gate.stops import Stops
from wicked_testing.ledger.config import find_root
from wicked_testing.model.gate import Gate
from wicked_testing.model.hosts import ROLE_VARIABLE, StopEvent
from wicked_testing.model.text import inline, one_line
from wicked_testing.plugins.registry import Registry

# For a project: the gate's answer, the command that would clear it, and a hash of the work that it is about.
Check = Callable[[Path], tuple[Gate, str | None, str]]

_READ_SECONDS, _LARGEST_EVENT = 2, 16 << 20
_MOST_NAMES = 5
_WAY_OUT = (
    "Run `wicked-testing prove`, and do not say that the work passes unless the gate opens. If you cannot or should "
    "not mend this now, you may finish: tell the user plainly what is failing or unproven. "
    "Do not weaken, skip or delete a test to get past."
)


def stop_hook(check: Check) -> dict[str, Any]:
    """What to tell the host."""
    registry = Registry()
    host, event = _recognise(registry, _read_event())
    # A role of `accept` stops before its run has a verdict, and a further turn would replace its reply.
    if os.environ.get(ROLE_VARIABLE) or event.phase == "unfinished":
        return {}
    roots = dict.fromkeys(filter(None, (find_root(folder.resolve()) for folder in event.folders or [Path.cwd()])))
    reasons, messages = [], []
    for root in roots:
        reason, message = _answer(root, event, check)
        place = f"In {root}:\n" if len(roots) > 1 else ""
        reasons += [place + reason] if reason else []
        messages += [place + message] if message else []
    reason = "\n\n".join([f"wicked-testing: {_WAY_OUT}", *reasons]) if reasons else ""
    if host and (reason or messages):
        reply = registry.call("installers", host, "wicked_stop_reply", dict, reason=reason, message="\n".join(messages))
        return reply or {}
    return {"decision": "block", "reason": reason} if reason else {}


def _answer(root: Path, event: StopEvent, check: Check) -> tuple[str, str]:
    """The reason to send the agent on, or else the message for the person."""
    try:
        gate, command, work = check(root)
    except WickedError as error:
        passed, work = False, error.message
        reason = f"The gate could not be checked. {error.message} {error.hint}"
        message = f"wicked-testing: {reason}"
    else:
        passed, message = gate.passed, _message(gate)
        reason = "\n\n".join(filter(None, [gate_text(gate, command), _tests_touched(gate)]))
    stops = Stops(root, event.session)
    if stops.should_block(work, passed, event.phase):
        return reason, ""
    return "", message if message and stops.should_tell(work, message) else ""


def _message(gate: Gate) -> str:
    lines = [] if gate.passed else ["wicked-testing: this work is not proven."]
    objections = [] if gate.passed else gate.blockers or gate.warnings
    for each in objections[:_MOST_NAMES]:
        said = _some(each.tests) if each.tests else one_line(each.detail, 200)
        lines.append(inline(f"- {each.reason}: " + ": ".join(filter(None, [each.scenario, said]))))
    lines += [f"- and {len(objections) - _MOST_NAMES} more"] if objections[_MOST_NAMES:] else []
    lines += ["wicked-testing: this work passes only with waivers."] if gate.passed and gate.waived else []
    return "\n".join(filter(None, [*lines, "" if gate.passed else _tests_touched(gate), waivers_text(gate)]))


def _tests_touched(gate: Gate) -> str:
    """Before `prove` has run, no blocker names them."""
    change, named = gate.change, any(each.tests for each in gate.blockers)
    tests = list(dict.fromkeys([*change.skipped, *change.removed, *change.rewritten])) if change and not named else []
    return inline(f"The change edits, skips or removes these tests: {_some(tests)}") if tests else ""


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMES]) + (f" and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else "")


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


def _read_event() -> dict[str, Any]:
    """Some hosts never close the pipe, and some write nothing to it."""
    data, deadline = bytearray(), time.monotonic() + _READ_SECONDS
    with suppress(OSError):
        while not os.isatty(0) and len(data) < _LARGEST_EVENT:
            if not select.select([0], [], [], max(0, deadline - time.monotonic()))[0] or not (
                chunk := os.read(0, 1 << 20)
            ):
                break
            data += chunk
            with suppress(ValueError, RecursionError):
                if chunk.rstrip().endswith(b"}") and isinstance(event := json.loads(data), dict):
                    return event
    return {}
