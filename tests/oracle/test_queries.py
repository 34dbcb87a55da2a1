"""Our eight queries, through the command, on real runs in a git project."""

import pytest

from ledgers import add_run, seed
from support import steps
from wicked_testing.api import open_ledger


def says(file, word):
    return steps((f"cat {file}", f"**Assert**: stdout CONTAINS `{word}`"))


@pytest.fixture(scope="module")
def shop(module_project):
    project = module_project
    weather = project.root.parent / "weather"  # Outside the project, so it is no part of the source.
    scenarios = {
        "steady": says("steady.py", "good"),
        "flaky": says(weather, "good"),
        "fixed": says("fixed.py", "good"),
        "broken": says("broken.py", "good"),
        "hopeless": says("steady.py", "perfect"),
        "loosened": says("steady.py", "perfect"),
        "rewritten": says("fixed.py", "perfect"),
        "slow": steps(("sleep 1; echo good", "**Assert**: stdout CONTAINS `good`")),
        "idle": says("steady.py", "good"),
    }
    for name, text in scenarios.items():
        project.write(f"scenarios/{name}.md", text)
    for name, text in {"steady.py": "good", "fixed.py": "bad", "broken.py": "good"}.items():
        project.write(name, text)
    project.git("init", "-q")
    project.cli("setup", "--project", "shop")
    project.git("add", ".")
    project.git("commit", "-qm", "Start")

    def run(names):
        return [each["verdict"] for each in project.json("run", *(f"scenarios/{n}.md" for n in names.split()))["runs"]]

    weather.write_text("bad")
    assert run("flaky fixed hopeless loosened rewritten") == ["FAIL"] * 5
    weather.write_text("good")
    project.write("scenarios/loosened.md", says("steady.py", "good"))
    assert run("steady flaky broken loosened slow") == ["PASS"] * 5
    assert run("hopeless") == ["FAIL"]
    # Not committed: the commit is the same, and the code is not.
    project.write("fixed.py", "good")
    project.write("broken.py", "rotten")
    project.write("scenarios/rewritten.md", says("fixed.py", "good"))
    assert run("steady fixed rewritten") == ["PASS"] * 3
    assert run("broken") == ["FAIL"]
    return project


def rows(project, question, query, *columns):
    answer = project.json("insight", question, exit_code=0)
    assert answer["query"] == query
    return [tuple(row[column] for column in ("scenario_name", *columns)) for row in answer["rows"]]


def test_a_flake_is_neither_a_fix_nor_an_edit_nor_a_steady_failure(shop):
    found = rows(shop, "which tests are flaky?", "flaky_scenarios", "passed", "failed", "basis")
    assert found == [("flaky", 1, 1, "same-source")]


def test_changed_to_pass_needs_a_new_scenario_on_the_same_code(shop):
    found = rows(shop, "what went green only because the test changed?", "changed_to_pass", "was")
    assert found == [("loosened", "failed")]


def test_a_regression_names_the_files_that_changed(shop):
    found = rows(shop, "what was passing and now fails?", "regressions", "changed_files", "scenario_changed")
    assert found == [("broken", ["broken.py", "fixed.py"], False)]


def test_failure_reason_gives_the_step_the_check_and_the_output(shop):
    ((name, step, check, found),) = rows(shop, "why did the last run fail?", "failure_reason", "step", "check", "found")
    assert (name, step) == ("broken", 1)
    assert "CONTAINS `good`" in check and "rotten" in found
    ((name, check),) = rows(shop, "why did hopeless fail?", "failure_reason", "check")
    assert name == "hopeless" and "perfect" in check


def test_never_run_sees_a_file_that_the_ledger_has_not_met(shop):
    found = rows(shop, "which scenarios have never been run?", "never_run", "source_path")
    assert found == [("idle", "scenarios/idle.md")]


def test_health_lists_the_worst_first(shop):
    assert rows(shop, "is my suite healthy?", "suite_health", "state", "history") == [
        ("broken", "failing", "PF"),
        ("hopeless", "failing", "FF"),
        ("flaky", "flaky", "FP"),
        ("idle", "never-run", ""),
        ("fixed", "passing", "FP"),
        ("loosened", "passing", "FP"),
        ("rewritten", "passing", "FP"),
        ("slow", "passing", "P"),
        ("steady", "passing", "PP"),
    ]


def test_activity_counts_each_scenarios_runs(shop):
    found = rows(shop, "what happened in the last 2 days?", "activity_since", "passed", "failed", "last_status")
    assert found[0] == ("broken", 1, 1, "failed")
    assert ("hopeless", 0, 2, "failed") in found and len(found) == 8


def test_the_slowest_come_first(shop):
    times = dict(rows(shop, "what are the slowest scenarios?", "slowest_scenarios", "median_ms"))
    assert list(times.values()) == sorted(times.values(), reverse=True)
    assert times["slow"] >= 1000 and len(times) == 8


@pytest.mark.parametrize(
    ("query", "opening", "cell"),
    [
        (
            "suite_health",
            "Not healthy: 2 failing, 1 flaky, 1 never-run, 5 passing. 53% of 15 recent runs passed.",
            "PF",
        ),
        ("activity_since", "15 runs of 8 scenarios: 8 passed, 7 failed.", "hopeless"),
        ("flaky_scenarios", "1 scenario both passed and failed with no known change.", "same-source"),
        ("regressions", "1 scenario passed before and failed since.", "broken.py, fixed.py"),
        ("changed_to_pass", "1 scenario went green because the scenario changed while the code did not.", "loosened"),
        ("never_run", "1 scenario never ran.", "scenarios/idle.md"),
        ("failure_reason", "broken, run at ", "rotten"),
        ("slowest_scenarios", "The slowest is ", "slow"),
    ],
)
def test_an_answer_is_a_sentence_then_a_table_then_the_query(shop, query, opening, cell):
    sentence, table, *_, used = shop.cli("insight", "--query", query).stdout.strip().split("\n\n")
    assert sentence.startswith(opening) and used.startswith(f"Query: {query}")
    assert cell in table and "None" not in table
    assert len({len(line) for line in table.splitlines()}) == 1


def test_a_suite_with_no_runs_is_not_called_healthy(project):
    project.cli("setup")
    assert project.json("insight", "is my suite healthy?")["summary"].startswith("Nothing is proven")


def test_a_scenario_whose_only_run_has_not_ended_is_not_left_out_of_health(project):
    owner = {"project_id": seed(project.root)["projects"]["id"]}
    assert project.json("insight", "is my suite healthy?")["summary"].startswith("Healthy")
    with open_ledger(project.root) as ledger:
        scenario = ledger.create("scenarios", **owner, name="pay")
        ledger.create("runs", **owner, scenario_id=scenario["id"], started_at="2020-01-02", status="running")
    assert project.json("insight", "is my suite healthy?")["summary"].startswith("Not healthy: 1 no-result, 1 passing")


def test_a_period_does_not_hide_a_scenario_that_failed_before_it(project):
    records = seed(project.root)
    with open_ledger(project.root) as ledger:
        add_run(ledger, ledger.create("scenarios", project_id=records["projects"]["id"], name="pay"), "FAIL", day=2)
        add_run(ledger, records["scenarios"], "PASS", day=9)
    answer = project.json("insight", "--query", "suite_health", "--since", "2020-01-05")
    assert answer["summary"].startswith("Not healthy")
    assert [(row["scenario_name"], row["state"]) for row in answer["rows"]] == [
        ("pay", "no-result"),
        ("login", "passing"),
    ]
