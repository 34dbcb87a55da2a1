"""A server that is down, frozen, newer or unwilling."""

import time
from contextlib import ExitStack

import pytest

from support import steps

PASSING = steps(("echo good", "**Assert**: stdout CONTAINS `good`"))


@pytest.fixture
def stored(server, url):
    """What the server holds, without a command that would catch it up."""
    sql = "SELECT status, verdict FROM wicked_testing.runs r LEFT JOIN wicked_testing.verdicts v ON v.run_id = r.id"
    return lambda: server.sql(url, sql)


def test_a_server_stopped_in_mid_run_is_caught_up_by_the_next_command(machine, server, held_run, stored):
    one = machine("one")
    with held_run(one) as process:
        server.stop()
    assert process.returncode == 0
    assert process.warnings.count("The postgres index cannot be used") == 1
    assert one.cli("gate").returncode == 0
    refused = one.cli("insight", "is my suite healthy?")
    assert (refused.stdout, "ERR_STORE_UNAVAILABLE" in refused.stderr) == ("", True)
    server.start()
    assert stored() == [("running", None)]
    assert one.cli("show").stderr == ""
    assert stored() == [("passed", "PASS")]


def test_a_server_restarted_in_mid_run_gets_the_verdict_from_that_run(machine, server, held_run, stored):
    with held_run(machine("one")) as process:
        server.stop()
        server.start()
    assert (process.returncode, "warning" in process.warnings, stored()) == (0, False, [("passed", "PASS")])


def test_a_server_that_comes_up_in_mid_run_gets_all_of_it(machine, server, held_run, stored):
    server.stop()
    with held_run(machine("one")) as process:
        server.start()
    assert (process.returncode, "warning" in process.warnings, stored()) == (0, False, [("passed", "PASS")])


def test_a_frozen_server_holds_up_neither_an_open_connection_nor_a_new_one(machine, server, held_run, stored):
    one = machine("one")
    one.env["WICKED_TESTING_POSTGRES_TIMEOUT"] = "2"
    with ExitStack() as thaw:
        with held_run(one) as process:
            thaw.enter_context(server.frozen())
            started = time.monotonic()
        again = one.cli("run")
        assert time.monotonic() - started < 20
    assert (process.returncode, again.returncode) == (0, 0)
    assert "cannot be used" in process.warnings and "timeout" in again.stderr
    one.cli("gate")
    assert stored() == [("passed", "PASS")] * 2


def test_a_dropped_schema_is_made_and_filled_again(machine, server, url, stored):
    one = machine("one")
    one.run(PASSING)
    server.sql(url, "DROP TABLE wicked_testing.files")
    assert "DROP SCHEMA wicked_testing CASCADE" in one.cli("reindex").stderr
    server.sql(url, "DROP SCHEMA wicked_testing CASCADE")
    one.cli("gate")
    assert stored() == [("passed", "PASS")]


def test_a_newer_schema_is_neither_read_nor_written(machine, server, url, stored):
    one = machine("one")
    one.run(PASSING)
    server.sql(url, "INSERT INTO wicked_testing.schema_migrations VALUES (99, '2999', 'later')")
    ran = one.cli("run")
    assert (ran.returncode, "Upgrade wicked-testing" in ran.stderr) == (0, True)
    for command in (["reindex"], ["insight", "recent runs"]):
        assert "ERR_SCHEMA_NEWER" in one.cli(*command).stderr
    assert stored() == [("passed", "PASS")]


def test_a_database_that_cannot_hold_all_text_is_refused(machine, server):
    one = machine("one")
    latin = "ENCODING 'LATIN1' LOCALE_PROVIDER libc LOCALE 'C' TEMPLATE template0"
    one.env["WICKED_TESTING_POSTGRES_URL"] = server.new_database(latin)
    assert "ENCODING 'UTF8'" in one.cli("reindex").stderr


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("", "", ""),
        ("the-team", "the-rival", "password authentication failed"),
        ("/team", "/team?unknown=", "is not a PostgreSQL URL"),
        ("the-team", "the-%zz", "is not a PostgreSQL URL"),
    ],
)
def test_the_password_is_in_no_output_file_or_row(machine, server, url, old, new, said):
    one = machine("one")
    address = new.join(url.rsplit(old, 1)) if old else url
    one.env |= {"WICKED_TESTING_POSTGRES_URL": address, "WICKED_TESTING_DEBUG": "1"}
    one.write("scenarios/leak.md", steps(("env", "**Assert**: stdout CONTAINS `never there`")))
    commands = [["run"], ["show"], ["doctor"], ["stats", "--json"], ["insight", "why did leak fail?"]]
    printed = "".join(done.stdout + done.stderr for done in (one.cli(*command) for command in commands))
    assert said in printed and "s3cret" not in printed
    files = [path.read_bytes() for path in one.root.parent.rglob("*") if path.is_file()]
    assert any(b"LANG=C.UTF-8" in data for data in files) and not any(b"s3cret" in data for data in files)
    if not said:
        records = str(server.sql(url, "SELECT * FROM wicked_testing.records"))
        assert "FAIL" in records and "s3cret" not in records
