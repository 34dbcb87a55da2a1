"""What a kill, a race, a merge or a corrupt file does to the ledger."""

import json
import random
import shutil
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from ledgers import TABLES, add_run, edit, on_disk, seed
from support import steps, wait_until
from wicked_testing.api import WickedError, ask, open_ledger
from wicked_testing.cli.main import main
from wicked_testing.ledger import catch_up
from wicked_testing.ledger.config import set_up
from wicked_testing.ledger.git_rules import choose_history
from wicked_testing.oracle.catalogue import QUERIES, Filters

PASSING = steps(("echo hello", "**Expect**: `hello`"))
FAILING = steps(("echo goodbye", "**Expect**: `hello`"))
CONFLICT = "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> other\n"
# The real command, killed just before or just after its verdict's file is put in place.
KILLED_AT_THE_VERDICT = """
import os, pathlib, sys
from wicked_testing.cli.main import main
moment, replace = sys.argv.pop(1), pathlib.Path.replace
def dying(source, target):
    at_verdict = pathlib.Path(target).parent.name == "verdicts"
    if not at_verdict or moment == "after":
        replace(source, target)
    if at_verdict:
        os.kill(os.getpid(), 9)
pathlib.Path.replace = dying
main()
"""


@pytest.fixture(autouse=True)
def scratch_environment(project, monkeypatch):
    monkeypatch.delenv("WICKED_BRAIN_PATH", raising=False)
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def seeded(project):
    return seed(project.root)


@pytest.fixture
def index(project):
    return project.store / "wicked-testing.db"


def last_verdict(root, scenario="login"):
    with open_ledger(root) as ledger:
        return ask(ledger, "last_verdict_for_scenario", Filters(scenario=scenario)).rows[0]["verdict"]


def fail_later(project, seeded):
    with open_ledger(project.root) as ledger:
        return add_run(ledger, seeded["scenarios"], "FAIL", day=2)[1]


def commit(project):
    project.git("add", "-A")
    project.git("commit", "-qm", "Keep the records")


@pytest.mark.parametrize(("moment", "verdict_files"), [("before", 1), ("after", 2)])
def test_a_fail_survives_a_kill_at_its_verdict(project, moment, verdict_files):
    project.run(PASSING, name="login")
    project.write("scenarios/login.md", FAILING)
    assert project.call(sys.executable, "-c", KILLED_AT_THE_VERDICT, moment, "run").returncode == -signal.SIGKILL
    assert sorted(run["status"] for run in on_disk(project, "runs").values()) == ["failed", "passed"]
    assert len(on_disk(project, "verdicts")) == verdict_files

    assert project.json("insight", "did login pass?")["rows"][0]["verdict"] == "FAIL"
    assert len(on_disk(project, "verdicts")) == 2
    project.json("verify", "--all", exit_code=0)


def test_a_clone_and_a_pull_are_seen(project, seeded):
    project.cli("setup", "--commit-history")
    project.git("init", "-q")
    commit(project)
    clone = project.root.parent / "clone"
    project.git("clone", "-q", ".", str(clone))
    assert not list(clone.rglob("*.db"))
    assert last_verdict(clone) == "PASS"
    fail_later(project, seeded)
    commit(project)
    project.git("-C", str(clone), "pull", "-q")
    assert last_verdict(clone) == "FAIL"


def test_two_branches_that_register_one_name_have_one_history(project):
    set_up(project.root)
    choose_history(project.store, commit=True)
    project.git("init", "-qb", "main")
    commit(project)
    for branch, text in (("first", PASSING), ("second", FAILING)):
        project.git("switch", "-qc", branch, "main")
        project.run(text, name="login")
        project.git("add", ".wicked-testing")
        project.git("commit", "-qm", "Run login")
    project.git("merge", "-q", "--no-edit", "first")
    assert len(on_disk(project, "projects")) == len(on_disk(project, "scenarios")) == 2
    assert last_verdict(project.root) == "FAIL"

    with open_ledger(project.root) as ledger:
        assert [row["name"] for row in ask(ledger, "scenarios_for_project").rows] == ["login"]
        assert [row["scenario_name"] for row in ask(ledger, "regressions").rows] == ["login"]
    project.run(PASSING, name="login")
    assert len(on_disk(project, "projects")) == len(on_disk(project, "scenarios")) == 2
    assert last_verdict(project.root) == "PASS"


def test_a_merge_conflict_is_skipped_kept_and_named(project, seeded):
    project.cli("setup", "--commit-history")
    task = seeded["tasks"]
    project.git("init", "-qb", "main")
    commit(project)
    for branch in ("done", "blocked"):
        project.git("switch", "-qc", branch, "main")
        with open_ledger(project.root) as ledger:
            ledger.update("tasks", task["id"], status=branch)
        commit(project)
    merge = project.call("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "merge", "done")
    name = f".wicked-testing/tasks/{task['id']}.json"
    conflicted = project.read(name)
    assert merge.returncode == 1 and "<<<<<<<" in conflicted

    listed = project.cli("tasks", "--json")
    assert json.loads(listed.stdout)["count"] == 0
    assert f"{name} has merge-conflict markers" in listed.stderr
    assert project.json("reindex")["unreadable"] == [{"path": name, "problem": "has merge-conflict markers"}]
    assert f"Unreadable: {name}" in project.cli("stats").stdout
    assert project.read(name) == conflicted
    edit(project, "tasks", task, status="done")
    assert [each["status"] for each in project.json("tasks")["tasks"]] == ["done"]


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[: len(data) // 2]])
def test_a_corrupt_index_is_rebuilt_with_a_warning(project, seeded, index, damage):
    fail_later(project, seeded)
    index.write_bytes(damage(index.read_bytes()))
    done = project.cli("insight", "did login pass?", "--json")
    assert json.loads(done.stdout)["rows"][0]["verdict"] == "FAIL"
    assert "is being rebuilt" in done.stderr
    assert project.cli("stats").stderr == ""


def test_no_corrupt_page_changes_an_answer(project, seeded, index, capsys):
    fail_later(project, seeded)
    whole, noise = index.read_bytes(), random.Random(1)
    for start in range(0, len(whole), 4096):
        index.write_bytes(whole[:start] + noise.randbytes(4096) + whole[start + 4096 :])
        assert last_verdict(project.root) == "FAIL", start
    assert capsys.readouterr().err.count("is being rebuilt") > 5


@pytest.mark.parametrize("text", [b"login", b"CREATE TABLE verdicts"])
def test_bytes_that_are_not_text_in_the_index_count_as_damage(project, seeded, index, text, capsys):
    index.write_bytes(index.read_bytes().replace(text, text[:3] + b"\xff" + text[4:]))
    assert last_verdict(project.root) == "PASS"
    assert "is being rebuilt" in capsys.readouterr().err


def test_an_open_ledger_outlives_a_reindex(project, seeded):
    with open_ledger(project.root) as ledger:
        assert ledger.list("tasks", status="open")
        project.json("reindex", exit_code=0)
        project.json("tasks", "add", "Another", exit_code=0)
        add_run(ledger, seeded["scenarios"], "FAIL", day=2)
        assert len(ledger.list("tasks", status="open")) == 2
    assert last_verdict(project.root) == "FAIL"


def test_without_sqlite_writes_go_on_as_json(project, seeded, index):
    index.unlink()
    index.mkdir()
    project.write("scenarios/login.md", FAILING)
    project.write(".wicked-testing/tasks/broken.json", CONFLICT)
    done = project.cli("run")
    assert done.returncode == 1 and "JSON only" in done.stderr
    assert project.json("insight", "did login pass?", exit_code=3)["code"] == "ERR_SQLITE_UNAVAILABLE"
    stats = project.json("stats")
    assert (stats["mode"], stats["counts"]["verdicts"]) == ("json-only", 2)
    assert [each["path"] for each in stats["unreadable"]] == [".wicked-testing/tasks/broken.json"]
    task = project.json("tasks", "add", "Fix the index", exit_code=0)["task"]
    assert json.loads(project.read(f".wicked-testing/tasks/{task['id']}.json")) == task
    index.rmdir()
    assert last_verdict(project.root) == "FAIL"


def test_a_newer_index_refuses_writes_and_is_left_alone(project, seeded, index):
    with closing(sqlite3.connect(index)) as database, database:
        database.execute("INSERT INTO schema_migrations VALUES (99, '2020-01-01', 'later')")
    project.write("scenarios/login.md", PASSING)

    def files():
        return {path: path.read_bytes() for path in project.store.rglob("*") if path.is_file()}

    before = files()
    for command in (["run"], ["reindex"], ["tasks", "add", "More"], ["strategy", "save"]):
        assert project.json(*command, stdin="text", exit_code=3)["code"] == "ERR_SCHEMA_NEWER", command
    assert last_verdict(project.root) == "PASS"
    assert files() == before


def test_the_old_packages_index_is_kept(project, seeded, index):
    index.unlink()
    with closing(sqlite3.connect(index)) as database:
        database.executescript("""
            CREATE TABLE schema_migrations (version INTEGER PRIMARY KEY, applied_at TEXT, description TEXT);
            INSERT INTO schema_migrations VALUES (3, '2020-01-01', 'old');
            CREATE TABLE projects (id TEXT); INSERT INTO projects VALUES ('only-here');""")
    assert last_verdict(project.root) == "PASS"
    with closing(sqlite3.connect(f"{index}.schema-3")) as kept:
        assert kept.execute("SELECT id FROM projects").fetchall() == [("only-here",)]


def test_a_first_use_race_makes_one_project(project):
    project.write("scenarios/login.md", PASSING)
    racers = [project.start("run", "--init") for _ in range(4)]
    assert [("locked" in racer.communicate()[1], racer.returncode) for racer in racers] == [(False, 0)] * 4
    assert [len(on_disk(project, table)) for table in ("projects", "scenarios", "verdicts")] == [1, 1, 4]


@pytest.fixture
def large(project, seeded):
    for number in range(catch_up.ALWAYS_COMPARED):
        edit(project, "verdicts", seeded["verdicts"] | {"id": f"copy-{number}"})
    assert last_verdict(project.root) == "PASS"
    return seeded["verdicts"] | {"id": "later", "verdict": "FAIL", "created_at": "2020-02-01T00:00:00.000Z"}


def test_a_large_table_is_caught_up_by_reading_only_what_changed(project, large, monkeypatch):
    read, real = [], catch_up.read_record
    monkeypatch.setattr(catch_up, "read_record", lambda path: read.append(path.stem) or real(path))
    path = edit(project, "verdicts", large)
    assert last_verdict(project.root) == "FAIL"
    path.unlink()
    assert last_verdict(project.root) == "PASS"
    assert read == ["later"]


def test_in_a_large_table_a_mended_record_is_seen_and_stats_finds_any_edit(project, large):
    project.write(".wicked-testing/verdicts/later.json", CONFLICT)
    assert last_verdict(project.root) == "PASS"
    edit(project, "verdicts", large)
    assert last_verdict(project.root) == "FAIL"
    edit(project, "verdicts", large, verdict="PARTIAL")
    project.json("stats", exit_code=0)
    assert last_verdict(project.root) == "PARTIAL"


def test_an_id_cannot_leave_the_store_and_a_verdict_is_one_of_the_known(project, seeded):
    fields = {"run_id": seeded["runs"]["id"], "reviewer": "test", "verdict": "FAIL"}
    with open_ledger(project.root) as ledger:
        for wrong in ({"id": "../../out"}, {"run_id": "../config"}, {"verdict": "looks fine"}, {"verdict": "pass"}):
            with pytest.raises(WickedError) as refusal:
                ledger.create("verdicts", **fields | wrong)
            assert refusal.value.code == "ERR_RECORD_INVALID"
    assert [path.name for path in project.root.iterdir()] == [".wicked-testing"]
    assert len(on_disk(project, "verdicts")) == 1


def test_a_run_is_errored_only_when_its_process_is_gone(project):
    project.write("scenarios/slow.md", steps(f"touch started; until test -e {project.root}/stop; do sleep 0.1; done"))
    running = project.start("run", "--init")
    try:
        wait_until((project.root / "started").exists)
        (run,) = on_disk(project, "runs").values()
        edit(project, "runs", run, started_at="2020-01-01T00:00:00.000Z")
        assert project.json("show")["status"] == "running"
    finally:
        running.kill()
        project.write("stop", "")
        running.communicate()
    shown = project.json("show")
    assert (shown["status"], shown["verdict"]) == ("errored", None)


def test_another_projects_pass_does_not_hide_a_fail(project, seeded):
    fail_later(project, seeded)
    with open_ledger(project.root) as ledger:
        other = ledger.create("projects", name="blog")
        add_run(ledger, ledger.create("scenarios", project_id=other["id"], name="login"), "PASS", day=3)
    assert last_verdict(project.root) == "FAIL"


@pytest.mark.parametrize("slip", [{"deleted": "0"}, {"deleted": [0]}, {"reason": {"a": 1}}, {"evidence_path": 7}])
def test_a_wrong_type_in_a_lesser_field_does_not_hide_a_fail(project, seeded, slip):
    edit(project, "verdicts", fail_later(project, seeded), **slip)
    assert last_verdict(project.root) == "FAIL"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse the name")
def test_a_file_name_that_is_not_text_does_not_stop_the_index(project, seeded):
    project.write(".wicked-testing/runs/\udcff.json", "{}")
    assert last_verdict(project.root) == "PASS"


@pytest.mark.parametrize("wrong", [None, 10**30, ["x"], {"a": 1}, "../\ud800\0"], ids=lambda v: type(v).__name__)
def test_wrong_types_never_crash_a_command(project, wrong, monkeypatch, capsys):
    project.run(PASSING, name="login")
    project.run(FAILING, name="login")
    project.json("tasks", "add", "Fix login", "--body", "Soon", "--assignee", "me")
    project.json("strategy", "save", stdin="Test the till.")
    kept = shutil.copytree(project.store, project.root.parent / "kept")
    originals = {table: list(on_disk(project, table).values()) for table in TABLES}
    needed = {"id", "name", "title", "status", "verdict", "reviewer", "project_id", "scenario_id", "run_id", "deleted"}
    questions = [["insight", query.example] for query in QUERIES.values()]
    commands = [*questions, ["show"], ["verify", "--all"], ["stats"], ["tasks"], ["strategy"]]
    monkeypatch.chdir(project.root)
    # First the fields that a record can do without; then the time of a run; then what runs and verdicts refer to.
    for spared in (needed | {"started_at"}, needed, needed - {"scenario_id", "run_id"}):
        shutil.copytree(kept / "evidence", project.store / "evidence", dirs_exist_ok=True)
        for table, records in originals.items():
            for record in records:
                edit(project, table, record, **dict.fromkeys(record.keys() - spared, wrong))
        for command in [*commands, ["prune", "--older-than", "0d", "--apply"]]:
            main(command)
            printed = "".join(capsys.readouterr())
            assert "ERR_INTERNAL" not in printed and "UNAVAILABLE" not in printed, (command, printed)
    assert project.run(PASSING, name="login")["verdict"] == "PASS"
