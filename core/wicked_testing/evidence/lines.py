"""lines.json: which changed lines a run reached, sealed with the rest of its evidence."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wicked_testing.model.lines import LineReport

LINES = "lines.json"


class MeasuredLines(NamedTuple):
    """One run's measure of the lines that changed since `base`."""

    base: str
    files: Sequence[str]  # all that have changed lines, measured or not
    exempt: Sequence[tuple[str, int]]
    report: LineReport

    def stored(self) -> dict[str, Any]:
        hits = self.report.hits
        return {
            "base": self.base,
            "files": list(self.files),
            "exempt": [list(place) for place in self.exempt],
            "ran": {path: sorted(line for line in hits[path] if hits[path][line]) for path in hits},
            "missed": {path: sorted(line for line in hits[path] if not hits[path][line]) for path in hits},
            "unsure": sorted(self.report.unsure),
            "needs_own_run": self.report.needs_own_run,
        }

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> "MeasuredLines":
        hits = {
            path: dict.fromkeys(stored["missed"][path], False) | dict.fromkeys(ran, True)
            for path, ran in stored["ran"].items()
        }
        report = LineReport(hits, frozenset(stored["unsure"]), stored["needs_own_run"])
        return cls(stored["base"], stored["files"], [(path, line) for path, line in stored["exempt"]], report)


def read_lines(folder: Path) -> MeasuredLines | None:
    """None when the run measured nothing. `verify` tells of damage."""
    try:
        return MeasuredLines.read(json.loads((folder / LINES).read_bytes()))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
