"""Leaves a memory for wicked-brain when a passing scenario fails, and when one is found flaky."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from wicked_testing.api import hookimpl

if TYPE_CHECKING:
    from collections.abc import Callable

    from wicked_testing.api import Event, RunHistory

_TIERS = {"failure-pattern": "semantic", "flake-signal": "episodic"}
_TYPE = "gotcha"  # wicked-brain has five types of its own, so our kind is a tag


@hookimpl
def wicked_sink_present(root: Path) -> bool:
    return _find_brain(root) is not None


@hookimpl
def wicked_deliver(event: Event, root: Path, history: Callable[[], RunHistory | None]) -> None:
    if not ((brain := _find_brain(root)) and (past := history())):
        return
    name, run = past.scenario_name, event.payload["run_id"]
    if past.passed_before:
        body = f"Run {run} failed, after run {past.passed_before} had passed."
        _remember(brain, "failure-pattern", run, f"The scenario {name} was passing and now fails.", body, event)
    if past.disagrees_with:
        body = f"Runs {past.disagrees_with} and {run} had the same source and scenario text, and only one passed."
        subject = f"{event.payload['scenario_id']}-{past.source_fingerprint}"
        _remember(brain, "flake-signal", subject, f"The scenario {name} is flaky.", body, event)


def _find_brain(root: Path) -> Path | None:
    # Unlike Path's methods, these raise nothing when there is no home or it cannot be read.
    if chosen := os.environ.get("WICKED_BRAIN_PATH"):
        return Path(place) if os.path.isdir(place := os.path.expanduser(chosen)) else None  # noqa: PTH111, PTH112
    name = re.sub(r"[^a-z0-9]+", "-", root.name.lower()).strip("-")
    places = map(
        os.path.expanduser, [f"~/.wicked-brain/projects/{each}" for each in (name, root.name)] + ["~/.wicked-brain"]
    )
    # Without that file, the last is only the parent of other projects' brains.
    return next((Path(place) for place in places if os.path.isfile(f"{place}/_meta/config.json")), None)  # noqa: PTH113


def _remember(brain: Path, kind: str, subject: str, description: str, body: str, event: Event) -> None:
    """Once for each kind and subject."""
    slug = re.sub(r"[^A-Za-z0-9_-]", "-", f"{kind}-{subject}")[:200]
    path = brain / "memory" / f"{slug}.md"
    if path.exists():
        return
    fields = {
        "name": slug,
        "description": " ".join("".join(c if c.isprintable() else " " for c in description).split()),
        "type": _TYPE,
        "tags": [kind],
        "tier": _TIERS[kind],
        "source": event.payload["domain"],
        "source_version": event.payload["wicked_testing_version"],
        **{key: event.payload[key] for key in ("project_id", "scenario_id", "run_id")},
    }
    # A JSON string is a YAML string, whatever a scenario is named.
    frontmatter = "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    advice = f"See it with `wicked-testing show {event.payload['run_id']}`."
    path.parent.mkdir(exist_ok=True)
    staged = path.with_name(f".{os.getpid()}.tmp")
    staged.write_text(f"---\n{frontmatter}---\n\n{fields['description']} {body}\n\n{advice}\n", encoding="utf-8")
    staged.replace(path)
