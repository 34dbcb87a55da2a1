"""What the gate covers: scenario files and named captures, each with its latest run."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wicked_testing.ledger.ledger import Ledger
from wicked_testing.model.index import Record
from wicked_testing.model.scenario import Scenario
from wicked_testing.plugins.operators import Operators
from wicked_testing.scenario.files import DEFAULT_FOLDER
from wicked_testing.scenario.selection import select


class Item(NamedTuple):
    name: str
    path: str
    run: Record | None = None
    scenario: Scenario | None = None
    capture: Sequence[str] = ()  # the arguments that repeat it
    problem: str = ""


class Scope:
    def __init__(self, ledger: Ledger, paths: Sequence[str]) -> None:
        self._ledger, self._paths = ledger, paths
        rows = ledger.query("latest_runs", {"project": ledger.config["project"]})
        self._latest = {(row["scenario_name"], row["source_path"] or ""): row for row in rows}
        selection = select(paths or self._everywhere(), ledger.root, Operators(ledger.registry).problem)
        self.items = [
            *(Item(each.name, each.path, self._run(each.name, each.path), each) for each in selection.scenarios),
            *(Item(Path(path).stem, path, problem=error.message) for path, error in selection.malformed.items()),
            *(() if paths else self._captures()),
        ]

    def gone(self) -> Iterator[Record]:
        """Scenarios that were not passing when they were last run, and are no longer there."""
        root, names = self._ledger.root, {item.name for item in self.items}
        read = {item.path for item in self.items if item.scenario}
        for (name, path), row in self._latest.items():
            covered = not self._paths or any((root / path).is_relative_to(Path(p).resolve()) for p in self._paths)
            absent = name not in names and (path in read or not (root / path).exists())
            if path and not path.startswith("..") and covered and absent and row["status"] != "passed":
                yield row

    def one_offs(self) -> Iterator[tuple[str, Record]]:
        """The latest run of each unnamed capture and assessment."""
        names = {item.name for item in self.items}
        for (name, path), row in () if self._paths else self._latest.items():
            if not path and name not in names and (run := self._ledger.get("runs", row["id"])):
                yield name, run

    def _everywhere(self) -> list[str]:
        """scenarios/, and any other file of the project that has been run."""
        others = sorted(
            {path for _, path in self._latest if path and not path.startswith(("..", f"{DEFAULT_FOLDER}/"))}
        )
        return [str(path) for name in (DEFAULT_FOLDER, *others) if (path := self._ledger.root / name).exists()]

    def _run(self, name: str, path: str) -> Record | None:
        moved = (
            row
            for (other, old), row in reversed(self._latest.items())
            if other == name and old and not (self._ledger.root / old).exists()
        )
        row = self._latest.get((name, path)) or next(moved, None)
        return self._ledger.get("runs", row["id"]) if row else None

    def _captures(self) -> Iterator[Item]:
        for (name, path), row in self._latest.items():
            record = None if path else self._ledger.get("scenarios", row["scenario_id"])
            if record and record.get("capture"):
                yield Item(name, "", self._ledger.get("runs", row["id"]), capture=record["capture"])
