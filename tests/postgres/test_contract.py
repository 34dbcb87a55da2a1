"""The backend alone."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest

from wicked_testing.api import SCHEMA_VERSION, IndexEntry
from wicked_testing.builtin.stores.postgres import wicked_open_index
from wicked_testing.testing import StoreContract
from wicked_testing.testing.history import HISTORY, at


@pytest.fixture(autouse=True)
def address(url, monkeypatch):
    monkeypatch.setenv("WICKED_TESTING_POSTGRES_URL", url)


class TestPostgres(StoreContract):
    def open_index(self, folder):
        return wicked_open_index(folder)


def send(folder, table, *records):
    folder.mkdir(exist_ok=True)
    with closing(wicked_open_index(folder)) as index:
        index.put(table, [IndexEntry(record["id"], "signature", record) for record in records], (), "stamp")


def test_machines_that_all_come_first_make_one_schema_and_lose_no_row(tmp_path, server, url):
    together, shop = Barrier(8), HISTORY["projects"][0]

    def first_use(number):
        together.wait()
        send(tmp_path / str(number), "projects", shop | {"id": f"own-{number}"}, shop)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(first_use, range(8)))
    assert server.sql(url, "SELECT version FROM wicked_testing.schema_migrations") == [(SCHEMA_VERSION,)]
    assert server.sql(url, "SELECT COUNT(*) FROM wicked_testing.projects") == [(9,)]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("loser", "winner"), [("running", "errored"), ("running", "failed"), ("errored", "failed")])
def test_a_runs_outcome_wins_whatever_the_clocks_say(tmp_path, server, url, step, loser, winner):
    run = HISTORY["runs"][1]
    for status, minute in [(loser, 50), (winner, 5)][::step]:
        send(tmp_path / status, "runs", run | {"status": status, "updated_at": at(minute)})
    assert server.sql(url, "SELECT status FROM wicked_testing.runs") == [(winner,)]


def test_a_machine_that_is_long_gone_loses_its_bookmarks_and_keeps_its_rows(tmp_path, server, url):
    shop, twin, blog, _ = HISTORY["projects"]
    send(tmp_path / "gone", "projects", shop)
    server.sql(url, "UPDATE wicked_testing.stamps SET sent_at = now() - interval '8 days'")
    send(tmp_path / "recent", "projects", twin)
    send(tmp_path / "new", "projects", blog)
    assert server.sql(url, "SELECT id FROM wicked_testing.files ORDER BY id") == [("blog",), ("shop-twin",)]
    assert server.sql(url, "SELECT COUNT(*) FROM wicked_testing.projects") == [(3,)]


def test_an_applications_tables_of_the_same_names_are_left_alone(tmp_path, server, url):
    server.sql(url, "CREATE TABLE projects AS SELECT 'shop' AS id; CREATE TABLE schema_migrations AS SELECT 9 version")
    send(tmp_path, "projects", HISTORY["projects"][0])
    with closing(wicked_open_index(tmp_path)) as index:
        index.reset()
    assert server.sql(url, "SELECT * FROM public.projects") == [("shop",)]
