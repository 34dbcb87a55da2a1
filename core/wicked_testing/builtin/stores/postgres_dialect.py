"""The named queries and their rows, as PostgreSQL needs them in order to answer as SQLite does."""

import re
from collections.abc import Mapping
from typing import Any

from wicked_testing.api import Record
from wicked_testing.builtin.stores.queries import COLUMNS, FIRST_TWIN, build_row, statement

# Each CI job registers its scenarios anew, so one has thousands of twins, and a search for each would be quadratic.
_FIRST_TWINS = """s.id = ANY (ARRAY(SELECT DISTINCT ON (t.name, tp.name) t.id FROM scenarios t
    JOIN projects tp ON tp.id = t.project_id ORDER BY t.name, tp.name, t.created_at NULLS FIRST, t.id))"""
_NUMBERS = ("limit", "window", "duration_ms")
# A B-tree refuses a long key. No sound value of these is cut, and an unsound one must not stop a machine's sending.
_KEYS = ("scenario_id", "run_id", "started_at", "created_at", "status", "source_fingerprint", "scenario_sha256")
_LONGEST_KEY = 128


def get_column_type(name: str) -> str:
    return "bigint" if name in _NUMBERS else "text"


def translate(name: str, params: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    sql, bound = statement(name, params)
    sql = re.sub(r" INDEXED BY \w+", "", sql.replace(FIRST_TWIN, _FIRST_TWINS))
    sql = re.sub(r"(?:created|updated)_at DESC", r"\g<0> NULLS LAST", sql)
    used = {key: bound[key] for key in re.findall(r":(\w+)", sql)}
    return re.sub(r":(\w+)", lambda found: f"%({found[1]})s::{get_column_type(found[1])}", sql), used


def fitted_row(table: str, record: Record) -> list[object]:
    return [_fitted(column, value) for column, value in zip(COLUMNS[table], build_row(table, record), strict=True)]


def _fitted(column: str, value: object) -> object:
    if column in _NUMBERS:
        return value if isinstance(value, int) else None
    return None if value is None else str(value)[: _LONGEST_KEY if column in _KEYS else None]


def without_booleans(row: Record) -> Record:
    return {column: int(value) if isinstance(value, bool) else value for column, value in row.items()}
