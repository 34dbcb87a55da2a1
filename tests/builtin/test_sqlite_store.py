import sqlite3
from contextlib import closing

import pytest

from wicked_testing.api import IndexEntry
from wicked_testing.builtin.stores import queries
from wicked_testing.builtin.stores.sqlite import wicked_open_index
from wicked_testing.testing import StoreContract
from wicked_testing.testing.history import HISTORY
from wicked_testing.testing.named_queries import CASES


class TestSqlite(StoreContract):
    def open_index(self, folder):
        return wicked_open_index(folder)


def test_the_contract_covers_every_named_query():
    assert {case.query for case in CASES} == {*queries._QUERIES, "ids_where"}


def instructions(folder, runs, query):
    """The work of a query on one flaky scenario, in hundreds of SQLite's steps. Unlike a time, it is repeatable."""
    folder.mkdir()
    history = [
        HISTORY["runs"][1 + (n % 4 == 0)] | {"id": f"r{n}", "started_at": f"{n:05}", "source_fingerprint": f"s{n // 4}"}
        for n in range(runs)
    ]
    with closing(wicked_open_index(folder)) as index:
        for table, records in (HISTORY | {"runs": history}).items():
            index.put(table, [IndexEntry(record["id"], "", record) for record in records], (), "")
    ticks = []
    with closing(sqlite3.connect(folder / "wicked-testing.db")) as database:
        database.set_progress_handler(lambda: ticks.append(1), 100)
        database.execute(*queries.statement(query, {"scenario": "login", "window": 10, "limit": 10})).fetchall()
    return len(ticks) + 1


@pytest.mark.parametrize(
    ("query", "most"),
    [
        ("mixed_outcomes", 12),
        ("recent_runs", 2),
        ("last_outcomes", 2),
        ("last_outcomes_without_source", 2),
        ("latest_runs", 2),
    ],
)
def test_the_work_of_a_query_on_ten_times_the_runs(tmp_path, query, most):
    assert instructions(tmp_path / "large", 2000, query) <= most * instructions(tmp_path / "small", 200, query)
