"""Questions about single tests, on real runs. The questions are model-labelled."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import steps
from wicked_testing.api import Filters, ask, open_ledger
from wicked_testing.oracle.catalogue import ALL_QUERIES
from wicked_testing.oracle.router import route

TAX, RATE, MAIL = "cart::test_tax", "cart::test_tax_rate", "sends the receipt"
CACHE = "local/tests/history-1.db"
ENDINGS = {"P": "", "F": '<failure message="off by one"/>', "S": '<skipped message="later"/>', "R": "<flakyFailure/>"}


def run_unit(project, version, outcomes):
    """The results come from outside the project, so only `version` changes the source."""
    cases = "".join(
        f'<testcase name="{name}" time="{3 if name == RATE else 0.1}">{ENDINGS[letter]}</testcase>'
        for name, letter in outcomes.items()
    )
    (project.root.parent / "results.xml").write_text(f"<testsuite>{cases}</testsuite>")
    project.write("version.py", str(version))
    project.write(".gitignore", "out.xml\n")
    if not project.store.exists():
        project.git("init", "-q")
        project.cli("setup", "--project", "shop")
    command = "cp ../results.xml out.xml; ! grep -q '<failure' out.xml"
    project.configure(suites={"unit": {"run": command, "report": "out.xml"}})
    return project.json("prove")


def run_tap(project, *lines, code=0):
    (project.root.parent / "tap").write_text("".join(f"{line}\n" for line in lines))
    project.write("runner.sh", f"cat ../tap; exit {code}")
    return project.run(steps("sh runner.sh"), name="tap")


def rows(project, question, query, *columns):
    answer = project.json("insight", question, exit_code=0)
    assert answer["query"] == query
    return [tuple(row[column] for column in ("test_name", *columns)) for row in answer["rows"]]


@pytest.fixture(scope="module")
def shop(module_project):
    project = module_project
    base = {TAX: "P", RATE: "P", MAIL: "P", "rounds": "P", "old": "P"}
    run_unit(project, 1, base)
    run_unit(project, 2, base | {MAIL: "F", "rounds": "F"})
    run_unit(project, 2, base | {"rounds": "F"})
    del base["old"]
    base |= {"fresh": "P", "postponed": "S"}
    run_unit(project, 3, base | {"fresh": "R"})
    run_unit(project, 4, base | {TAX: "F"})
    run_unit(project, 5, base | {TAX: "F"})
    for weather in ("good", "bad"):
        (project.root.parent / "weather").write_text(weather)
        project.run(steps(("cat ../weather", "**Assert**: stdout CONTAINS `good`")), name="login")
    return project


def test_a_flake_is_no_fix_and_no_regression_and_a_scenario_without_names_is_not_hidden(shop):
    assert rows(shop, "which tests are flaky?", "flaky_tests", "scenario_name", "basis", "failed") == [
        (MAIL, "unit", "same-source", 1),
        ("fresh", "unit", "retry", 0),
        (None, "login", "same-source", 1),
    ]


def test_the_lists(shop):
    assert rows(shop, "what are the slowest tests?", "slowest_tests", "median_ms")[0] == (RATE, 3000)
    assert rows(shop, "which tests are skipped?", "skipped_tests", "outcome") == [("postponed", "skipped")]
    assert rows(shop, "what tests were added in the last 2 days?", "new_tests") == [("fresh",), ("postponed",)]
    assert rows(shop, "what tests were added before 2020-01-01?", "new_tests") == []
    assert rows(shop, "which tests disappeared?", "gone_tests") == [("old",)]
    failing = rows(shop, "which tests are failing?", "failing_tests", "scenario_name")
    assert failing == [(TAX, "unit"), (None, "login")]
    assert {name for (name,) in rows(shop, "which tests failed in the last 2 days?", "failing_tests")} == {
        *(TAX, MAIL, "rounds", None)
    }


def test_a_history_says_when_the_failures_began(shop):
    answer = shop.json("insight", "when did test_tax start failing?")
    assert [row["outcome"] for row in answer["rows"]] == ["failed"] * 2 + ["passed"] * 4
    assert f"off by one. It has failed since run {answer['rows'][1]['run_id'][:8]}" in answer["summary"]
    assert "The latest run of unit does not name it." in shop.json("insight", "did old pass?")["summary"]


@pytest.mark.parametrize(
    ("question", "query", "test"),
    [
        ("history of test_tax", "test_history", TAX),
        ("history of test_tax this week", "test_history", TAX),
        ("did test_tax pass?", "test_history", TAX),
        ("did test_tax pass in unit?", "test_history", TAX),
        ("why did cart::test_tax_rate fail?", "test_history", RATE),
        ("how long does tax_rate take?", "test_history", RATE),
        ("test_tax status", "test_history", TAX),
        ("did rounds pass?", "test_history", "rounds"),
        ("did the receipt test pass?", "test_history", MAIL),
        ("is sends the receipt flaky?", "flaky_tests", MAIL),
        ("when did 'sends the receipt' last fail?", "test_history", MAIL),
        ("any new tests?", "new_tests", None),
        ("what tests were added this week?", "new_tests", None),
        ("which tests were removed from unit?", "gone_tests", None),
        ("which tests failed in unit?", "failing_tests", None),
        ("top 3 slowest tests in unit", "slowest_tests", None),
        ("which scenarios are flaky?", "flaky_scenarios", None),
        ("did unit pass?", "last_verdict_for_scenario", None),
        ("did someone weaken a test?", "changed_to_pass", None),
        ("run history for shop", "recent_runs", None),
        ("did the last run pass?", "recent_runs", None),
        ("is everything green?", "suite_health", None),
        ("show 'failed' runs", "runs_by_status", None),
        ("what tasks are in_progress?", "tasks_by_status", None),
        ("which tests used to pass?", None, None),
        ("delete test_tax", None, None),
        ("which tests are not skipped?", None, None),
        ("which tests have never run?", None, None),
    ],
)
def test_wordings(shop, question, query, test):
    with open_ledger(shop.root) as ledger:
        answer = ask(ledger, question)
    assert ((answer.query, answer.params.get("test")) if answer else (None, None)) == (query, test)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("did test_vat pass?", "There is no test 'test_vat'"),
        ("did returns zero pass?", "There is no test 'returns zero'"),
        ("history of TestRefund", "There is no test 'TestRefund'"),
        ("history of test_ta", "2 tests have 'test_ta'"),
    ],
)
def test_a_name_that_is_not_one_test_is_an_error(shop, question, said):
    done = shop.cli("insight", question)
    assert done.returncode != 0 and said in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("question", "query"),
    [
        ("did someone delete an assertion to go green?", "changed_to_pass"),
        ("run history for shop, 20 entries", "recent_runs"),
    ],
)
def test_a_loose_wording_is_right_or_unplaced(shop, question, query):
    with open_ledger(shop.root) as ledger:
        answer = ask(ledger, question)
    assert answer is None or answer.query == query


def test_an_unplaced_question_lists_each_query_with_its_meaning(shop):
    done = shop.cli("insight", "which tests failed on windows?")
    assert done.returncode == 2
    for name, query in ALL_QUERIES.items():
        assert re.search(rf"{name} +\| {re.escape(query.meaning)}", done.stdout + done.stderr)


@pytest.mark.parametrize(("words", "is_loaded"), [(["--query", "recent_runs"], False), (["recent runs"], True)])
def test_only_a_question_in_words_loads_the_router(shop, words, is_loaded):
    probe = "import sys; from wicked_testing.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    modules = shop.call("python", "-c", probe, "insight", *words).stdout.split()
    for name in ("router", "question", "vocabulary"):
        assert (f"wicked_testing.oracle.{name}" in modules) == is_loaded


def test_the_flag_names_a_test(shop):
    answer = shop.json("insight", "--query", "test_history", "--test", "receipt", "--limit", "2")
    assert (answer["params"]["test"], answer["count"], answer["truncated"]) == (MAIL, 2, True)


def test_a_failure_names_its_tests_first(shop):
    answer = shop.json("insight", "why did unit fail?")
    assert (answer["rows"][0]["test_name"], answer["rows"][0]["message"]) == (TAX, "off by one")
    assert f"1 test failed: {TAX}: off by one." in answer["summary"]


def test_named_tests_change_no_question_about_scenarios():
    folder, now = Path(__file__).parent, datetime(2026, 4, 15, tzinfo=UTC)
    questions = [each["question"] for file in folder.glob("*.json") for each in json.loads(file.read_text())]
    for line in (folder / "casual_questions.txt").read_text().splitlines():
        questions += line.partition(" | ")[0].split(" ; ")
    names = {
        "scenario_names": ["login-valid", "checkout-total", "refund-partial"],
        "projects": ["shop-api", "shop-web"],
    }
    without = SimpleNamespace(**names, test_names=set())
    having = SimpleNamespace(**names, test_names={TAX})
    questions = [question for question in questions if re.search(r"\bscenarios?\b", question)]
    assert len(questions) > 20
    for question in questions:
        assert route(question, having, now, Filters()) == route(question, without, now, Filters()), question


def test_without_named_tests_the_answer_says_what_it_is_about(project):
    project.run(steps("echo hello"))
    answer = project.json("insight", "which tests are flaky?")
    assert answer["query"] == "flaky_scenarios" and "This is about scenarios" in answer["summary"]
    assert project.json("insight", "which tests disappeared?")["summary"] == "No run has named its tests."


def test_a_run_that_stopped_early_makes_no_test_new_or_gone(project):
    run_tap(project, "1..3", "not ok 1 a", code=1)
    run_tap(project, "1..3", "ok 1 a", "ok 2 b", "ok 3 c")
    run_tap(project, "1..3", "ok 1 a")
    run_tap(project, "1..3", "not ok 1 a", code=1)
    assert rows(project, "any new tests?", "new_tests") == rows(project, "which tests are gone?", "gone_tests") == []
    run_tap(project, "1..2", "ok 1 a", "ok 2 b")
    assert rows(project, "which tests are gone?", "gone_tests") == [("c",)]


def test_a_run_that_names_fewer_tests_than_it_counts_makes_no_test_gone(project):
    run_tap(project, "1..2", "ok 1 a", "ok 2 b")
    assert run_tap(project, "1..2", "ok 1 a", "ok 2")["verdict"] == "PASS"
    assert rows(project, "which tests are gone?", "gone_tests") == []


def history(project):
    return [outcome for _, outcome in rows(project, "history of test_a", "test_history", "outcome")]


def test_the_cache_is_rebuilt_whatever_became_of_it(project):
    run_tap(project, "1..1", "ok 1 test_a")
    assert not (project.store / CACHE).exists()
    assert history(project) == ["passed"]
    run_tap(project, "1..1", "not ok 1 test_a", code=1)
    cache = project.store / CACHE

    def change(statement):
        with closing(sqlite3.connect(cache)) as database, database:
            assert database.execute(statement).rowcount

    for damage in (
        lambda: None,
        cache.unlink,
        lambda: cache.write_bytes(b"no database" * 100),
        lambda: change("UPDATE runs SET outcomes = (SELECT outcomes FROM runs WHERE position = 1)"),
        lambda: change("DELETE FROM runs WHERE position = 1"),
    ):
        damage()
        assert history(project) == ["failed", "passed"]
        with closing(sqlite3.connect(cache)) as database:
            assert database.execute("SELECT COUNT(*) FROM runs").fetchone() == (2,)
    # A file where its folder should be stops even root from writing.
    shutil.rmtree(cache.parent)
    cache.parent.touch()
    assert history(project) == ["failed", "passed"]


def test_tests_under_a_broken_seal_are_left_out(project):
    run_tap(project, "1..1", "ok 1 test_a")
    run = run_tap(project, "1..1", "not ok 1 test_a", code=1)
    project.write(f"{run['evidence_path']}/tests.jsonl", '{"name":"test_a","outcome":"passed"}\n')
    done = project.cli("insight", "did test_a pass?")
    assert "is broken" in done.stderr and "does not name it. In all: 1 passed." in done.stdout


def test_merge_prune_and_retire(project):
    run_tap(project, "1..1", "ok 1 test_a")
    before = shutil.copytree(project.store, project.root.parent / "before")
    run_tap(project, "1..1", "not ok 1 test_a", code=1)
    other = project.store.rename(project.root.parent / "other")
    before.rename(project.store)
    assert history(project) == ["passed"]
    project.json("merge", str(other), exit_code=0)
    assert history(project) == ["failed", "passed"]
    project.json("prune", "--older-than", "0d", "--apply", exit_code=0)
    assert rows(project, "which tests are failing?", "failing_tests") == [("test_a",)]
    (project.root / "scenarios/tap.md").unlink()
    with open_ledger(project.root) as ledger:
        ledger.update("scenarios", ledger.list("scenarios")[0]["id"], retired_at="2026-01-01T00:00:00.000Z")
    assert rows(project, "which tests are failing?", "failing_tests") == []
    assert history(project) == ["failed", "passed"]
