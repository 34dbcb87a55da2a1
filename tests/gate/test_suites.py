import json
import os
import pty
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import steps
from wicked_testing.source.globs import Globs


def ran_and_reused(project, *flags, **options):
    proof = project.json("prove", *flags, **options)
    return proof["ran"], proof["reused"]


def test_prove_runs_only_what_is_not_proven(shop):
    web = {"run": "test -f page.txt", "dir": "web", "inputs": "web/**"}
    shop.configure(suites={**shop.config["suites"], "web": web})
    shop.write("web/page.txt", "hello")
    shop.write("scenarios/rate.md", steps("cat src/rate.txt", frontmatter="inputs: [src/]"))
    assert ran_and_reused(shop, exit_code=0) == (["rate", "unit", "web"], [])
    assert ran_and_reused(shop, exit_code=0) == ([], ["rate", "unit", "web"])
    shop.write("web/new.txt", "")
    assert ran_and_reused(shop, "-j", "2", exit_code=0) == (["unit", "web"], ["rate"])
    shop.write("src/rate.txt", "4")
    assert ran_and_reused(shop, "RATE", exit_code=0) == (["rate"], [])
    assert shop.objections(command="prove", exit_code=1) == [("unit", "failed")]
    assert ran_and_reused(shop, "--fresh", exit_code=1) == (["rate", "unit", "web"], [])
    assert "unit" in shop.json("prove", "unti", exit_code=3)["hint"]


def test_shards_cover_everything_once_and_may_be_empty(shop):
    shop.write("scenarios/rate.md", steps("true"))
    assert [ran_and_reused(shop, f"--shard={n}/3", exit_code=0)[0] for n in (1, 2, 3)] == [["unit"], ["rate"], []]
    assert "Gate open" not in shop.cli("prove", "--shard=3/3").stdout
    assert shop.json("run", "--shard=2/2", exit_code=0)["runs"] == []
    assert shop.objections(exit_code=0) == []


def test_a_green_result_is_short(shop):
    for number in range(20):
        shop.write(f"scenarios/case-{number}.md", steps("true"))
    done = shop.cli("prove")
    assert (done.returncode, len(done.stdout.splitlines()) < 15) == (0, True)


def test_a_terminal_shows_what_a_suite_prints_while_it_runs(shop):
    script = 'echo "half way $API_TOKEN"; until test -e "$HOME/seen"; do sleep 0.05; done'
    shop.configure(suites={"slow": {"run": script, "timeout": 60}})
    ours, theirs = pty.openpty()
    env = shop.env | {"TERM": "xterm", "API_TOKEN": "made-up-0123456789"}
    with subprocess.Popen(["wicked-testing", "prove"], cwd=shop.root, env=env, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"half way [masked]" not in shown:
            shown += os.read(ours, 4096)
        shop.write("../home/seen", "")
        while b"Gate open" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert process.returncode == 0


def test_capture_declares_a_suite_and_keeps_the_rest_of_the_config(shop):
    other = {"// why": "slow", "run": "true", "inputs": ["src"], "timeout": 5}
    shop.configure(suites={**shop.config["suites"], "other": other}, ours={"é": [1.5, None]})
    before = shop.config
    shop.cli("capture", "--name", "other", "--assert", "stdout EQUALS 5", "--", "cat", "rate.txt", cwd="src")
    before["suites"]["other"] |= {"run": "cat rate.txt", "dir": "src", "asserts": ["stdout EQUALS 5"]}
    assert shop.config == before
    assert ran_and_reused(shop, exit_code=0) == (["unit"], ["other"])


def test_a_command_with_a_secret_stays_out_of_the_config_and_in_the_gate(shop):
    shop.env["API_TOKEN"] = token = "made-up-0123456789"
    assert "secret" in shop.cli("capture", "--name", "api", "--", "test", token, "=", "x").stderr
    assert list(shop.config["suites"]) == ["unit"]
    assert shop.objections(command="prove") == [("api", "failed")]
    shop.cli("capture", "--name", "api", "--", 'test -n "$API_TOKEN"')
    assert (list(shop.config["suites"]), shop.objections()) == (["unit", "api"], [])


@pytest.mark.parametrize(
    ("suite", "key"),
    [
        ("true", "suites.unit "),
        ({}, "suites.unit.run"),
        ({"run": ["true"]}, "suites.unit.run"),
        ({"run": " "}, "suites.unit.run"),
        ({"run": "true", "input": ["src"]}, "suites.unit.input"),
        ({"run": "true", "inputs": [1]}, "suites.unit.inputs"),
        ({"run": "true", "timeout": "soon"}, "suites.unit.timeout"),
        ({"run": "true", "dir": "/srv"}, "suites.unit.dir"),
        ({"run": "true", "asserts": ["nonsense"]}, "suites.unit.asserts"),
        ({"run": "true", "allow": ["all"]}, "suites.unit.allow"),
    ],
)
def test_a_bad_definition_names_its_key(shop, suite, key):
    shop.configure(suites={"unit": suite})
    error = shop.json("prove", exit_code=3)
    assert (error["code"], key in error["error"]) == ("ERR_CONFIG_INVALID", True)


def test_a_key_that_a_merge_left_twice_loses_no_suite(shop):
    shop.write(".wicked-testing/config.json", json.dumps(shop.config)[:-1] + ', "suites": {"b": {"run": "true"}}}')
    assert '"suites" twice' in shop.json("prove", exit_code=3)["error"]


def test_inputs_that_match_nothing_prove_nothing(shop):
    shop.configure(suites={"unit": {"run": "true", "inputs": ["scr/**"]}})
    assert shop.objections(command="prove") == [("unit", "stale")]
    shop.configure(suites={"unit": {"run": "true", "inputs": ["src/**", "test/**"]}})
    assert shop.objections(command="prove", key="notes", exit_code=0) == [("unit", "inputs")]


def test_retiring_a_suite_keeps_its_history(shop):
    shop.cli("capture", "--name", "old", "--", "false")
    shop.cli("gate", "--forget", "old")
    (blocker,) = shop.json("prove")["blockers"]
    shop.json("waive", blocker["id"], "--reason", "That part is gone.", exit_code=0)
    assert list(shop.config["suites"]) == ["unit"]
    assert shop.objections("--strict", command="prove", exit_code=0) == []

    def names(query):
        return [row["scenario_name"] for row in shop.json("insight", "--query", query)["rows"]]

    assert (names("failed_runs_since"), names("suite_health")) == (["old"], ["unit"])
    assert shop.json("report")["count"] == 1


PATHS = ["a", "ab", "b/a", "b/ab/c.py", "b/c.py", "c.py", "d/b/a", "d/e/f/c.py"]
SEGMENTS = st.sampled_from(["a", "b", "d", "*", "**", "a?", "*.py", "[a-b]", "[!a]*", "c.py"])


@pytest.fixture(scope="module")
def repository(module_project):
    module_project.git("init", "-q")
    for path in PATHS:
        module_project.write(path, "")
    return module_project


@given(st.sampled_from(["", "/"]), st.lists(SEGMENTS, min_size=1, max_size=3), st.sampled_from(["", "/"]))
def test_inputs_match_what_git_matches(repository, start, segments, end):
    pattern = start + "/".join(segments) + end
    by_git = repository.git("ls-files", "--others", "--ignored", f"--exclude={pattern}").split()
    assert [path for path in PATHS if Globs([pattern]).match(path)] == by_git
    assert [path for path in PATHS if not Globs(["**", f"!{pattern}"]).match(path)] == by_git
