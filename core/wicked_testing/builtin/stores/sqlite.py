"""The plugin for the default index."""

from pathlib import Path

from wicked_testing.api import Index, hookimpl
from wicked_testing.builtin.stores.sqlite_index import open_index


@hookimpl
def wicked_open_index(folder: Path) -> Index:
    return open_index(folder)
