import json
import os
import pty
import subprocess

import pytest

from support import steps

WRONG = ("echo 'total: 41'", "**Expect**: output contains `total: 42`")


def names(result):
    return [run["scenario"] for run in result["runs"]]


@pytest.fixture
def suite(project):
    project.write("scenarios/login.md", steps("true", frontmatter="tags: [Smoke, auth]"))
    project.write("scenarios/shop/cart.md", steps("test -f fixed", frontmatter="tags: [shop]"))
    project.write("scenarios/README.md", steps("false"))
    project.write("scenarios/notes.md", "# Notes\n")
    project.cli("setup")
    return project


@pytest.mark.parametrize("arguments", [["version"], ["--version"], ["-v"]])
def test_version_is_bare(project, arguments):
    assert project.cli(*arguments).stdout.strip() == project.json("version")["version"]


def test_help_never_acts(project):
    assert "Usage:" in project.cli().stdout
    for command in project.json("help")["commands"]:
        done = project.cli(command["name"], "--init", "--help")
        assert (done.returncode, done.stdout.split()[:3]) == (0, ["usage:", "wicked-testing", command["name"]])
    assert not list(project.root.iterdir())


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["rnu"], "ERR_USAGE"),
        (["run", "--fail"], "ERR_USAGE"),
        (["run", "--tag"], "ERR_USAGE"),
        (["run"], "ERR_NO_CONFIG"),
        (["show", "last"], "ERR_NO_CONFIG"),
        (["run", "--init"], "ERR_NO_SCENARIOS"),
        (["run", "--init", "nowhere.md"], "ERR_SCENARIO_NOT_FOUND"),
        (["lint", "nowhere.md"], "ERR_SCENARIO_NOT_FOUND"),
    ],
)
def test_an_error_has_a_code_and_a_remedy(project, arguments, code):
    error = project.json(*arguments, exit_code=3)
    assert (error["ok"], error["code"], bool(error["error"] and error["hint"])) == (False, code, True)
    done = project.cli(*arguments)
    assert (done.returncode, done.stdout, code in done.stderr) == (3, "", True)


def test_setup_keeps_what_the_config_says(project):
    assert project.json("setup", "--project=shop")["project"] == "shop"
    config = json.loads(project.read(".wicked-testing/config.json"))
    project.write(".wicked-testing/config.json", json.dumps({**config, "mine": 1}))
    (project.root / "sub").mkdir()
    assert project.json("setup", cwd="sub")["project"] == "shop"
    assert json.loads(project.read(".wicked-testing/config.json")) == {**config, "mine": 1}
    assert len(list(project.store.glob("projects/*"))) == 1


def test_git_takes_the_records_and_not_the_index(suite):
    suite.git("init")
    suite.cli("setup", "--commit-history")
    suite.cli("run")
    added = suite.git("add", "--dry-run", ".")
    assert "verdicts/" in added
    assert ".db" not in added
    assert "local/" not in added


def test_selection(suite):
    assert names(suite.json("run", exit_code=1)) == ["login", "cart"]
    assert names(suite.json("run", "--tag", "smoke", exit_code=0)) == ["login"]
    assert names(suite.json("run", "-k", "CAR")) == ["cart"]
    assert names(suite.json("run", "cart.md", ".", cwd="scenarios/shop")) == ["cart"]
    assert suite.json("run", "--tag", "none", exit_code=3)["code"] == "ERR_NO_SCENARIOS"
    suite.write("fixed", "")
    assert names(suite.json("run", "--failed", exit_code=0, cwd="scenarios")) == ["cart"]
    assert suite.json("run", "--failed", exit_code=3)["code"] == "ERR_NO_SCENARIOS"


def test_one_name_in_two_files_hides_no_failure(suite):
    suite.write("scenarios/z/cart.md", steps("true"))
    assert "both named cart" in suite.cli("run").stderr
    assert [run["scenario_path"] for run in suite.json("run", "--failed")["runs"]] == ["scenarios/shop/cart.md"]


def test_a_malformed_scenario_is_reported_and_the_others_run(suite):
    suite.write("fixed", "")
    suite.write("scenarios/bad.md", "---\ntags: [a\n---\n")
    result = suite.json("run", exit_code=3)
    assert (result["code"], result["verdict"]) == ("ERR_SCENARIO_MALFORMED", "INCONCLUSIVE")
    assert "scenarios/bad.md:" in result["error"]
    assert names(result) == ["login", "cart"]


def test_lint_runs_nothing_and_names_lines(project):
    project.write("a.md", steps(("touch ran", "**Expect**: Created `order {id}`"), "touch ran\nif then"))
    (linted,) = project.json("lint", "a.md", exit_code=1)["scenarios"]
    assert linted["steps"] == [{"number": n, "name": "check", "type": "bash"} for n in (1, 2)]
    assert [(p["severity"], p["line"]) for p in linted["problems"]] == [("warning", 9), ("error", 15)]
    assert "**Assert**" in linted["problems"][0]["message"]
    assert [path.name for path in project.root.iterdir()] == ["a.md"]


def test_piped_output_is_markdown_with_the_place_of_the_failure(project):
    project.write("a.md", steps(WRONG, r"printf '<b>|\033]0;title\a\033[2J\b\n'; false"))
    out = project.cli("run", "--init", "a.md").stdout
    assert out.startswith("## Results: a\n\n**Status**: FAIL\n")
    assert "### FAIL at a.md:9 (check)\n\n**Expected**: output to contain `total: 42`\n**Found**: total: 41" in out
    assert not {"\x1b", "\b"} & set(out)


def test_a_terminal_gets_colour(project):
    project.write("a.md", steps(WRONG).replace(": check", ": [bold]check"))
    ours, theirs = pty.openpty()
    env = {**project.env, "TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(["wicked-testing", "run", "--init", "a.md"], cwd=project.root, env=env, stdout=theirs):
        shown = b""
        while b" run " not in shown:
            shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert all(part in shown for part in (b"\x1b[31m", b"a.md:9", b"[bold]check", b"total: 41"))


def test_show_finds_a_run_by_prefix_or_last(project):
    first, second = project.run(steps(WRONG)), project.run(steps("true"))
    shown = project.json("show", first["run_id"][:8])
    assert (shown["verdict"], shown["intact"]) == ("FAIL", True)
    assert [check["status"] for check in shown["steps"][0]["checks"]] == ["PASS", "FAIL"]
    assert project.json("show", "last")["run_id"] == second["run_id"]
    assert project.json("show", "../x", exit_code=3)["code"] == "ERR_RUN_NOT_FOUND"


def test_a_run_is_written_as_json_records(project):
    run = project.run(steps(WRONG))
    (owner,), (scenario,), (record,), (verdict,) = (
        [json.loads(path.read_text()) for path in (project.store / table).iterdir()]
        for table in ("projects", "scenarios", "runs", "verdicts")
    )
    assert (record["project_id"], record["scenario_id"], record["status"]) == (owner["id"], scenario["id"], "failed")
    assert (verdict["run_id"], verdict["verdict"]) == (run["run_id"], "FAIL")
    assert project.json("insight", "what was the last verdict for case?")["rows"][0]["verdict"] == "FAIL"


def test_a_scenario_past_the_size_limit_is_refused(project):
    project.write("big.md", steps("touch ran") + "x" * (6 << 20))
    assert project.json("run", "--init", "big.md", exit_code=3)["code"] == "ERR_LIMIT"
    assert not (project.root / "ran").exists()


def test_show_gives_the_end_of_what_each_step_printed(project):
    run = project.run(steps("echo $((6 * 7))", "seq 5000"))
    text = project.cli("show").stdout
    assert "\n    42\n" in text and "\n    5000\n" in text and "\n    1000\n" not in text
    assert f"**Run ID**: {run['run_id']}" in text


def test_a_capture_cites_no_line_and_points_to_the_output_that_was_cut(project):
    text = project.cli("capture", "--init", "--", "seq 5000 && false").stdout
    assert "line " not in text and "seq 5000 && false" in text
    assert "**Whole output**: artifacts/step-1.stdout.txt" in text


def test_a_new_project_name_says_where_the_history_stays(project):
    assert project.cli("setup", "--project", "old").stderr == ""
    assert "stays with the project old" in project.cli("setup", "--project", "new").stderr


def test_only_listing_the_tests_proves_nothing(project):
    project.write("test_one.py", "def test_one(): assert False\n")
    listing = "pytest -p no:locust --collect-only -q"
    (run,) = project.json("capture", "--init", "--", listing)["runs"]
    assert run["verdict"] == "INCONCLUSIVE" and "`--allow nothing-tested`" in run["reason"]
    assert project.run(steps(listing, "echo next"))["verdict"] == "PASS"


def test_why_it_failed_says_that_it_has_passed_since(project):
    project.run(steps("test -e flag"))
    assert "passed since" not in project.json("insight", "why did case fail?")["summary"]
    project.write("flag", "")
    project.run(steps("test -e flag"))
    assert "It has passed since" in project.json("insight", "why did case fail?")["summary"]
