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
    if chosen := os.environ.get("WICKED_BRAIN_PATH"):
        places = [chosen]
    else:
        places = [f"~/.wicked-brain/projects/{root.name}", "~/.wicked-brain"]
    # Unlike Path's methods, these raise nothing when there is no home or it cannot be read.
    return next((Path(place) for place in map(os.path.expanduser, places) if os.path.isdir(place)), None)  # noqa: PTH112


def _remember(brain: Path, kind: str, subject: str, description: str, body: str, event: Event) -> None:
    """Once for each kind and subject."""
    slug = re.sub(r"[^A-Za-z0-9_-]", "-", f"{kind}-{subject}")[:200]
    path = brain / "memory" / f"{slug}.md"
    if path.exists():
        return
    fields = {
        "name": slug,
        "description": " ".join("".join(c if c.isprintable() else " " for c in description).split()),
        "type": kind,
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
