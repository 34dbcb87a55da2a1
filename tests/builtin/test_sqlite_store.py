from wicked_testing.builtin.stores import queries
from wicked_testing.builtin.stores.sqlite import wicked_open_index
from wicked_testing.testing import StoreContract
from wicked_testing.testing.named_queries import CASES


class TestSqlite(StoreContract):
    def open_index(self, folder):
        return wicked_open_index(folder)


def test_the_contract_covers_every_named_query():
    assert {case.query for case in CASES} == {*queries._QUERIES, "ids_where"}
