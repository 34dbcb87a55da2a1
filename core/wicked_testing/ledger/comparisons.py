"""What `prove` found in copies of the project. Each result is kept by content, and sealed by its own hash."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from wicked_testing.evidence.files import explain_write_errors, json_bytes, write_atomically

COMPARISONS = "comparisons"

Fields = dict[str, Any]  # of one result, with its `key`


class Comparison(NamedTuple):
    """The base's tests on today's code. `failed` and `dropped` say, for each test's name, what happened to it."""

    key: str
    suite: str
    failed: dict[str, str]
    dropped: dict[str, str]
    notes: list[str]
    ran: int  # tests of the base
    obstacle: str = ""  # why nothing could be compared: today's tests do not run in a copy either


def comparison_key(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def write_comparison(store: Path, fields: Fields) -> None:
    with explain_write_errors(store / COMPARISONS):
        (store / COMPARISONS).mkdir(exist_ok=True)
    write_atomically(store / COMPARISONS / f"{fields['key']}.json", json_bytes({**fields, "sha256": _seal(fields)}))


def read_comparison(store: Path, key: str) -> Fields | None:
    """Raises ValueError for one that is damaged."""
    try:
        fields: Fields = json.loads((store / COMPARISONS / f"{key}.json").read_bytes())
        if fields.pop("sha256") != _seal(fields) or fields["key"] != key:
            raise ValueError("it was edited")
        return fields
    except FileNotFoundError:
        return None
    except (OSError, LookupError, TypeError, AttributeError) as error:
        raise ValueError(f"it cannot be read ({type(error).__name__})") from None


def stored_keys(store: Path) -> Iterator[str]:
    return (path.stem for path in sorted((store / COMPARISONS).glob("*.json")))


def damaged_comparisons(store: Path) -> Iterator[str]:
    for key in stored_keys(store):
        try:
            read_comparison(store, key)
        except ValueError as problem:
            yield f"{COMPARISONS}/{key}.json: {problem}"


def _seal(fields: Fields) -> str:
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()
