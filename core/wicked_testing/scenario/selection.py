"""Finds the scenarios that paths name."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from attrs import define, field

from wicked_testing.errors import WickedError
from wicked_testing.model.checks import OperandValidator
from wicked_testing.model.scenario import Scenario
from wicked_testing.scenario.files import DEFAULT_FOLDER, markdown_in
from wicked_testing.scenario.reader import NotAScenario, read_scenario

Place = TypeVar("Place", str, tuple[str, str])


@define
class Selection:
    scenarios: list[Scenario] = field(factory=list)
    malformed: dict[str, WickedError] = field(factory=dict)  # by path
    notes: list[str] = field(factory=list)

    def narrow(self, tags: Sequence[str], text: str | None) -> None:
        """Keep those with any of the tags, and with the text in their name or path."""
        wanted = {tag.strip().casefold() for typed in tags for tag in typed.split(",")}
        self.scenarios = [
            scenario
            for scenario in self.scenarios
            if (not wanted or wanted & {tag.casefold() for tag in scenario.tags})
            and (not text or text.casefold() in f"{scenario.name}\n{scenario.path}".casefold())
        ]

    def keep_shard(self, number: int, total: int) -> None:
        own = take_shard([*(scenario.path for scenario in self.scenarios), *self.malformed], number, total)
        self.scenarios = [scenario for scenario in self.scenarios if scenario.path in own]
        self.malformed = {path: error for path, error in self.malformed.items() if path in own}


def take_shard(places: Iterable[Place], number: int, total: int) -> set[Place]:
    """By their order alone, so that every machine makes the same split."""
    return set(sorted(places)[number - 1 :: total])


def select(paths: Sequence[str], root: Path, validate: OperandValidator) -> Selection:
    """With no paths, the project's scenarios/ folder. Each scenario's path is relative to `root`."""
    selection, seen, names = Selection(), set(), dict[str, str]()
    resolved = cache(Path.resolve)
    for path, named in _files(paths, root, selection.notes):
        shown = os.path.relpath(f"{resolved(path.parent)}/{path.name}", root)
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        try:
            scenario = read_scenario(path, validate, shown)
        except WickedError as error:
            if isinstance(error, NotAScenario) and not named:
                selection.notes.append(f"{shown} has neither frontmatter nor steps, and is passed over.")
            else:
                selection.malformed[shown] = error
            continue
        if names.setdefault(scenario.name, shown) != shown:
            selection.notes.append(f"{shown} and {names[scenario.name]} are both named {scenario.name}; rename one.")
        selection.scenarios.append(scenario)
    return selection


def holds_scenario(path: Path, validate: OperandValidator) -> bool:
    """True for a malformed one too."""
    try:
        read_scenario(path, validate)
    except WickedError as error:
        return not isinstance(error, NotAScenario)
    return True


def _files(paths: Sequence[str], root: Path, notes: list[str]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was named itself."""
    if not all(paths):
        raise WickedError("ERR_USAGE", "A path cannot be empty.", "Name a file or a folder.")
    for path in map(Path, paths):
        if not (path.is_file() or path.is_dir()):
            hint = "Give the path of a Markdown file or of a folder. `run -k TEXT` goes by name."
            raise WickedError("ERR_SCENARIO_NOT_FOUND", f"There is no scenario file or folder {path}.", hint)
    for path in list(map(Path, paths)) or [root / DEFAULT_FOLDER]:
        if not path.is_file():
            yield from ((found, False) for found in markdown_in(path))
        elif len(paths) == 1 or not _is_readme_of_scenarios(path, paths, root):
            yield path, True
        else:
            notes.append(f"{path} is passed over. To run it, name it alone.")


def _is_readme_of_scenarios(path: Path, paths: Sequence[str], root: Path) -> bool:
    """`scenarios/*.md` does not mean the README, but `README.md docs/*.md` does."""
    if path.stem.lower() != "readme":
        return False
    beside = sum(Path(other).parent == path.parent and Path(other).is_file() for other in paths) > 1
    return beside or path.resolve().is_relative_to((root / DEFAULT_FOLDER).resolve())
