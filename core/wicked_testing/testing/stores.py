"""The contract of a store backend, as tests. It uses only the `Index` protocol."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import pytest

from wicked_testing.api import SCHEMA_VERSION, Filters, Index, IndexEntry, Record
from wicked_testing.testing.history import HISTORY
from wicked_testing.testing.named_queries import CASES, Case

_TASK = HISTORY["tasks"][0]


def _entries(records: Iterable[Record], signature: str = "first") -> Iterator[IndexEntry]:
    return (IndexEntry(record["id"], signature, record) for record in records)


def _fill(index: Index) -> None:
    # Backwards: after a pull, a record can arrive before the one that it refers to.
    for table, records in reversed(HISTORY.items()):
        index.put(table, _entries(reversed(records)), (), f"{table} filled")


def _titles(index: Index) -> list[str]:
    return [row["title"] for row in index.query("tasks_for_project", {"project": "shop"})]


def _check(index: Index, case: Case, params: Record) -> None:
    columns = list(case.rows[0]) if case.rows else []
    rows = [{column: row[column] for column in columns} for row in index.query(case.query, params)]
    if case.ordered:
        assert rows == case.rows, case.query
    else:
        assert len(rows) == len(case.rows) and all(row in rows for row in case.rows), (case.query, rows)


class StoreContract:
    """Subclass it under a name that starts with Test, and write `open_index`."""

    def open_index(self, folder: Path) -> Index:
        """As the hook `wicked_open_index`. A new folder must give an empty index, and the same folder the same one."""
        raise NotImplementedError("A subclass of StoreContract must write open_index.")

    @pytest.fixture
    def index(self, tmp_path: Path) -> Iterator[Index]:
        with closing(self.open_index(tmp_path)) as index:
            _fill(index)
            yield index

    def test_a_new_index_is_empty(self, tmp_path: Path) -> None:
        with closing(self.open_index(tmp_path)) as index:
            assert index.schema_version == SCHEMA_VERSION
            assert not index.stamps() and not index.signatures("runs")
            assert index.query("recent_runs", {}) == []

    @pytest.mark.parametrize("case", CASES, ids=[case.query for case in CASES])
    def test_a_named_query(self, index: Index, case: Case) -> None:
        _check(index, case, case.params)
        # The oracle passes every filter, with None for those not given.
        _check(index, case, Filters()._asdict() | case.params)

    def test_put_keeps_stamps_and_signatures(self, index: Index) -> None:
        index.put("runs", (), (), "later")
        assert dict(index.stamps()) == {table: f"{table} filled" for table in HISTORY} | {"runs": "later"}
        for table, records in HISTORY.items():
            assert dict(index.signatures(table)) == {record["id"]: "first" for record in records}

    def test_put_replaces_an_entry(self, index: Index) -> None:
        index.put("tasks", _entries([_TASK | {"title": "Renamed", "unknown": [1]}], "second"), (), "later")
        assert _titles(index) == ["Cover the till", "Renamed"]
        assert index.signatures("tasks")["refunds"] == "second"

    def test_put_removes_an_entry(self, index: Index) -> None:
        index.put("tasks", (), ["refunds", "never-there"], "later")
        assert _titles(index) == ["Cover the till"]
        assert "refunds" not in index.signatures("tasks")

    def test_put_is_all_or_nothing(self, index: Index) -> None:
        def cut_short() -> Iterator[IndexEntry]:
            yield from _entries(_TASK | {"id": f"new-{number}"} for number in range(2500))
            raise InterruptedError

        with pytest.raises(InterruptedError):
            index.put("tasks", cut_short(), ["till"], "later")
        assert _titles(index) == ["Cover the till", "Cover refunds"]
        assert index.stamps()["tasks"] == "tasks filled"
        assert len(index.signatures("tasks")) == len(HISTORY["tasks"])

    def test_a_soft_delete_hides_a_record_until_it_is_undone(self, index: Index) -> None:
        index.put("tasks", _entries([_TASK | {"deleted": 1}], "second"), (), "later")
        assert _titles(index) == ["Cover the till"]
        assert index.signatures("tasks")["refunds"] == "second"
        index.put("tasks", _entries([_TASK], "third"), (), "still later")
        assert _titles(index) == ["Cover the till", "Cover refunds"]

    def test_an_unreadable_record_is_named_until_it_is_mended(self, index: Index) -> None:
        index.put("tasks", [IndexEntry("refunds", "second", None, "is not JSON")], (), "later")
        assert index.query("unreadable_records", {"table": "tasks"}) == [{"id": "refunds", "problem": "is not JSON"}]
        assert index.query("unreadable_records", {"table": "runs"}) == []
        assert _titles(index) == ["Cover the till"]
        index.put("tasks", _entries([_TASK], "third"), (), "still later")
        assert index.query("unreadable_records", {"table": "tasks"}) == []

    @pytest.mark.parametrize("name", ["%", "sho_", "SHOP", "' OR '1'='1", ".*", "магазин"])
    def test_a_filter_is_a_value_and_never_a_pattern(self, index: Index, name: str) -> None:
        assert index.query("tasks_for_project", {"project": name}) == []
        index.put("projects", _entries([HISTORY["projects"][0] | {"name": name}], "second"), (), "later")
        assert [row["id"] for row in index.query("tasks_for_project", {"project": name})] == ["refunds"]

    def test_names_sort_by_their_bytes(self, index: Index) -> None:
        names = ["a b", "Zoo", "é", "ab", "_x"]
        projects = (HISTORY["projects"][0] | {"id": f"p{number}", "name": name} for number, name in enumerate(names))
        index.put("projects", _entries(projects), (), "later")
        assert [row["name"] for row in index.query("project_names", {})] == sorted([*names, "blog", "shop"])

    def test_a_record_with_no_time_is_the_oldest(self, index: Index) -> None:
        index.put("tasks", _entries([_TASK | {"id": "undated", "title": "Undated", "updated_at": None}]), (), "later")
        assert _titles(index) == ["Cover the till", "Cover refunds", "Undated"]

    def test_no_text_is_refused(self, index: Index) -> None:
        odd, long = "nul \0, half a pair \ud800", "".join(chr(0x10000 + n * 7919 % 60000) for n in range(4000))
        index.put("projects", _entries([HISTORY["projects"][0] | {"name": odd}], "second"), (), "later")
        index.put("tasks", [*_entries([_TASK | {"title": odd}]), IndexEntry("bad", "first", None, odd)], (), "later")
        (task,) = index.query("tasks_for_project", {"project": odd})
        assert task["title"] == "nul \ufffd, half a pair ?"
        for table in ("scenarios", "runs", "verdicts"):
            record = dict.fromkeys(HISTORY[table][0], long) | {"id": "long", "deleted": 0, "duration_ms": 1 << 70}
            index.put(table, _entries([record]), (), "later")
            assert "long" in index.signatures(table)

    def test_reset_forgets_everything_and_a_rebuild_gives_the_same_answers(self, index: Index) -> None:
        index.reset()
        assert not index.stamps() and not any(index.signatures(table) for table in HISTORY)
        (counts,) = index.query("row_counts", {})
        assert not any(counts[table] for table in HISTORY)
        _fill(index)
        for case in CASES:
            _check(index, case, case.params)

    def test_a_put_is_seen_by_an_index_that_is_already_open(self, index: Index, tmp_path: Path) -> None:
        assert "Cover refunds" in _titles(index)
        with closing(self.open_index(tmp_path)) as other:
            other.put("tasks", (), ["refunds"], "later")
        assert (_titles(index), index.stamps()["tasks"]) == (["Cover the till"], "later")

    def test_it_outlives_a_close(self, tmp_path: Path) -> None:
        with closing(self.open_index(tmp_path)) as index:
            _fill(index)
        with closing(self.open_index(tmp_path)) as index:
            assert _titles(index) == ["Cover the till", "Cover refunds"]
            assert index.stamps()["tasks"] == "tasks filled"
