"""The project that a command works on."""

from pathlib import Path

from wicked_testing.cli.output import note
from wicked_testing.ledger.config import FOLDER, find_root, set_up
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.opening import open_ledger


def open_project(init: bool = False) -> Ledger:
    if init and not find_root(Path.cwd()):
        note(f"set up the project {set_up(Path.cwd())['project']} in {FOLDER}/")
    return open_ledger()
