"""Finds the scenarios that paths name."""

from collections.abc import Sequence
from pathlib import Path

from attrs import define, field

from wicked_testing.errors import WickedError
from wicked_testing.model.scenario import OperandValidator, Scenario
from wicked_testing.scenario.files import list_files
from wicked_testing.scenario.reader import NotAScenario, read_scenario
from wicked_testing.scenario.shards import take_shard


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


def select(paths: Sequence[str], root: Path, validate: OperandValidator) -> Selection:
    """With no paths, the project's scenarios/ folder. Each scenario's path is relative to `root`."""
    selection, names = Selection(), dict[str, str]()
    for path, shown, named in list_files(paths, root, selection.notes):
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
