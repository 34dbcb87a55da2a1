"""A run's evidence.json as plain data, for a question that needs no more. The result's classes are slow to import."""

import json
from pathlib import Path
from typing import Any

SUMMARY = "evidence.json"
FORMAT = "2.0"
UNREADABLE = (OSError, ValueError, LookupError, TypeError)


def read_summary(folder: Path) -> dict[str, Any]:
    """Raises one of UNREADABLE when the folder holds no result of ours."""
    summary: dict[str, Any] = json.loads((folder / SUMMARY).read_bytes())
    if summary["schema_version"] != FORMAT:
        raise ValueError(f"{SUMMARY} is not of format {FORMAT}")
    return summary


def was_rejected(folder: Path) -> bool:
    """True when a reviewer gave the run a FAIL."""
    try:
        return any(answer["verdict"] == "FAIL" for answer in read_summary(folder)["answers"])
    except UNREADABLE:
        return False
