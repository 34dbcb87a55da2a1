"""Brings an index level with the JSON records, reading only those that changed.

A table's folder is its own change log: any new, replaced or removed file moves the folder's time. After looking,
we set that time back, so that even a change within the same tick of the clock gives a different one.
"""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from wicked_testing.ledger.records import read_record
from wicked_testing.model.index import Index, IndexEntry

# An edit in place does not move the folder's time. Up to this size it is cheap to look at every file.
ALWAYS_COMPARED = 1000
ABSENT = "absent"
_SECOND = 10**9


def read_stamp(folder: Path) -> str:
    try:
        status = folder.stat()
    except FileNotFoundError:
        return ABSENT
    return f"{status.st_ino}:{status.st_mtime_ns}"


def settle(folder: Path) -> str:
    """A stamp that the next change of the folder is sure to alter."""
    now = time.time_ns()
    with suppress(OSError):
        if folder.stat().st_mtime_ns > now - 3 * _SECOND:
            past = now - 4 * _SECOND - int.from_bytes(os.urandom(5))
            os.utime(folder, ns=(past, past))
    return read_stamp(folder)


def make_signature(status: os.stat_result) -> str:
    return f"{status.st_ino}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


def record_files(folder: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            # A name that is not text is no id, and no index could hold it.
            if entry.name.endswith(".json") and not entry.name.startswith(".") and entry.name.isprintable():
                yield entry


def is_small(folder: Path) -> bool:
    return next(islice(record_files(folder), ALWAYS_COMPARED, None), None) is None


def catch_up(index: Index, folder: Path, known_stamp: str | None) -> int:
    """Returns how many records the index had wrong."""
    stamp = settle(folder)
    known = index.signatures(folder.name)
    present = _signatures(folder)
    # In order, since an index takes ids fastest that way.
    changed = sorted(name for name, signature in present.items() if known.get(name) != signature)
    removed = known.keys() - present.keys()
    if changed or removed or stamp != known_stamp:
        index.put(folder.name, (read_entry(folder, name, present[name]) for name in changed), removed, stamp)
    return len(changed) + len(removed)


def _signatures(folder: Path) -> Mapping[str, str]:
    found = {}
    for entry in record_files(folder):
        with suppress(FileNotFoundError):
            found[entry.name.removesuffix(".json")] = make_signature(entry.stat())
    return found


def read_entry(folder: Path, name: str, signature: str) -> IndexEntry:
    try:
        return IndexEntry(name, signature, read_record(folder / f"{name}.json"))
    except OSError as error:
        return IndexEntry(name, signature, None, f"cannot be read ({error.strerror})")
    except ValueError as problem:
        return IndexEntry(name, signature, None, str(problem))
