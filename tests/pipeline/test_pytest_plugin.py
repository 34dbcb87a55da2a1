"""`pytest --wicked`, in a pytest of its own."""

import pytest

from support import steps


def run_pytest(project, *arguments):
    return project.call("pytest", "-p", "no:locust", "-p", "no:hypothesispytest", "-q", "-rsf", *arguments)


@pytest.mark.parametrize("flags", [[], ["-n", "2"]])
def test_only_a_pass_passes_and_every_run_is_sealed(project, flags):
    project.cli("setup")
    project.write("scenarios/good.md", steps("echo fine"))
    project.write("scenarios/build/bad.md", steps(("echo one", "**Assert**: `stdout` CONTAINS `two`")))
    project.write("scenarios/unsure.md", steps("false | cat"))
    project.write("scenarios/partial.md", steps("true", "absent", frontmatter="tools:\n  optional: [absent]"))
    project.write("scenarios/broken.md", "---\nname: [\n---\n")
    done = run_pytest(project, "--wicked", "scenarios", *flags)
    assert done.returncode == 1 and "3 failed, 1 passed, 1 skipped" in done.stdout, done.stdout
    for said in ("hidden-failure", "ERR_SCENARIO_MALFORMED", "**Expected**", "scenarios/partial.md:1: PARTIAL: "):
        assert said in done.stdout
    assert [run["intact"] for run in project.json("verify", "--all")["runs"]] == [True] * 4


def test_runs_spread_over_workers_satisfy_the_gate(project):
    project.git("init", "-q")
    project.cli("setup")
    for number in range(6):
        project.write(f"scenarios/s{number}.md", steps(f"echo {number} | tee out-{number}.txt"))
    assert "6 passed" in run_pytest(project, "--wicked", "-n", "2", "--junitxml=junit.xml").stdout
    assert project.json("gate")["blockers"] == []


def test_with_no_path_it_adds_the_scenarios_folder_and_no_other_markdown(project):
    project.cli("setup")
    project.write("pytest.ini", "[pytest]\ntestpaths = tests\n")
    project.write("tests/test_one.py", "def test_one(): pass\n")
    project.write("tests/notes.md", steps("false"))
    project.write("scenarios/good.md", steps("true", frontmatter="tags: [smoke]"))
    assert "2 passed" in run_pytest(project, "--wicked").stdout
    assert "1 passed, 1 deselected" in run_pytest(project, "--wicked", "-k", "smoke").stdout
    assert "1 passed" in run_pytest(project, "--wicked", "scenarios/good.md::good").stdout


def test_no_project_or_no_scenario_is_an_error(project):
    project.write("test_one.py", "def test_one(): pass\n")
    done = run_pytest(project, "--wicked")
    assert done.returncode == 4 and "ERR_NO_CONFIG" in done.stderr
    project.cli("setup")
    assert "ERR_NO_SCENARIOS" in run_pytest(project, "--wicked").stderr
    project.write("scenarios/good.md", steps("true"))
    assert "ERR_NO_SCENARIOS" in run_pytest(project, "--wicked", "test_one.py").stderr


def test_it_is_idle_without_the_flag(project):
    project.write("scenarios/bad.md", steps("false"))
    project.write("test_one.py", "import sys\ndef test_one(): print([m for m in sys.modules if 'wicked' in m])\n")
    done = run_pytest(project, "-s")
    assert "['wicked_testing', 'wicked_testing.pytest_plugin', 'wicked_testing.pytest_plugin.switch']" in done.stdout
    assert "1 passed" in done.stdout and not project.store.exists()
