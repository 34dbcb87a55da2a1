"""Scenario files that the ledger has not met, so that "never run" is true of the folder and not only of the records."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from wicked_testing.errors import WickedError
from wicked_testing.scenario.files import DEFAULT_FOLDER, find_markdown


def find_unregistered(root: Path, registered: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each one's path and name."""
    for file in find_markdown(root / DEFAULT_FOLDER):
        if (path := os.path.relpath(file, root)) in registered:
            continue
        from wicked_testing.scenario.reader import NotAScenario, read_scenario

        try:
            yield path, read_scenario(file, lambda *_: None, path).name
        except WickedError as error:
            if not isinstance(error, NotAScenario):
                yield path, file.stem
