"""A run's result as files: evidence.json, and one file for each step."""

import json
from operator import is_
from pathlib import Path
from typing import Any, TypeVar

import attrs

from wicked_testing.evidence.files import get_fields
from wicked_testing.evidence.folder import EvidenceFolder
from wicked_testing.evidence.secrets import Secrets
from wicked_testing.evidence.summary import FORMAT, SUMMARY, UNREADABLE, read_summary
from wicked_testing.model.result import RunResult
from wicked_testing.model.tests import TestResult

T = TypeVar("T")

# Only these hold text from a scenario or its output. A secret that equals a word of ours must not alter a verdict,
# and names and ids are how runs are found.
_USER_TEXT = {
    "reason",
    "details",
    "detail",
    "finding",
    "remedy",
    "text",
    "expected",
    "found",
    "code",
    "notes",
    "reviewer",
    "commands",
    "check",
}


def mask_fields(value: T, secrets: Secrets, is_user_text: bool = False) -> T:
    """The value itself when there is nothing to mask."""
    result: Any = value
    if isinstance(value, str):
        result = secrets.mask(value) if is_user_text else value
    elif isinstance(value, tuple):
        items = tuple(mask_fields(item, secrets, is_user_text) for item in value)
        result = value if all(map(is_, items, value)) else items
    elif attrs.has(type(value)) and not isinstance(value, TestResult):
        masked = {
            name: new
            for name, old in get_fields(value).items()
            if old
            and (name in _USER_TEXT or not isinstance(old, (str, int)))
            and (new := mask_fields(old, secrets, name in _USER_TEXT)) is not old
        }
        result = attrs.evolve(result, **masked) if masked else value
    return result  # type: ignore[no-any-return]


def write_result(evidence: EvidenceFolder, run: RunResult) -> None:
    """`run` is already masked."""
    summary = {name: value for name, value in get_fields(run).items() if name not in ("steps", "setup", "cleanup")}
    files = [f"{step.label}.json" for step in run.sections]
    for name, step in zip(files, run.sections, strict=True):
        evidence.write_json(name, get_fields(step))
    evidence.write_json(SUMMARY, {"schema_version": FORMAT, **summary, "step_files": files})


def read_result(folder: Path) -> RunResult | None:
    """None when the folder holds no result of ours that can be read."""
    from wicked_testing.model.convert import structure

    try:
        summary = read_summary(folder)
        steps = {name: json.loads((folder / Path(name).name).read_bytes()) for name in summary["step_files"]}
        ends = {name: steps.pop(f"{name}.json", None) for name in ("setup", "cleanup")}
        return structure({**summary, **ends, "steps": list(steps.values())}, RunResult)
    except UNREADABLE:
        return None
