"""run -j, --shard and merge."""

import json
import shutil
import signal

import pytest

from support import is_running, steps, wait_until


def write_suite(project, count=7):
    for number in range(count):
        project.write(f"scenarios/s{number}.md", steps("x=1", f"test $x = 1 && test {number} != 3"))
    project.cli("setup", "--project", "shop")


def test_scenarios_run_side_by_side_and_are_reported_in_order(project):
    for own, other in ("ab", "ba"):
        meet = f"touch {own}; until [ -e {other} ]; do sleep 0.02; done"
        project.write(
            f"scenarios/{own}.md", steps(meet, f"echo 1 >> {own}", f"echo 2 >> {own}", frontmatter="timeout: 60")
        )
    project.write("scenarios/c.md", steps("false"))
    result = project.json("run", "--init", "-j", "2", "--repeat", "2", exit_code=1)
    assert [(run["scenario"], run["verdict"]) for run in result["runs"]][::2] == [
        ("a", "PASS"),
        ("b", "PASS"),
        ("c", "FAIL"),
    ]
    assert project.read("a").split() == ["1", "2", "1", "2"]
    assert len(project.json("verify", "--all", exit_code=0)["runs"]) == 6
    assert [blocker["scenario"] for blocker in project.json("gate")["blockers"]] == ["c"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_it_runs_every_cleanup_and_leaves_nothing(project, number):
    for name in "abc":
        body = steps(f"sleep 300 & echo $! > {name}.pid; wait", cleanup=f"sleep 0.2; touch {name}.cleaned")
        project.write(f"scenarios/{name}.md", body)
    process = project.start("run", "--init", "-j2")
    wait_until(lambda: sum(bool(path.read_text()) for path in project.root.glob("*.pid")) == 2)
    process.send_signal(number)
    process.communicate()
    assert process.returncode == (-9 if number == signal.SIGKILL else 130)
    assert sorted(path.name for path in project.root.glob("*.cleaned")) == ["a.cleaned", "b.cleaned"]
    assert not any(is_running(path.read_text()) for path in project.root.glob("*.pid"))
    assert [row["status"] for row in project.json("insight", "--query", "recent_runs")["rows"]] == ["errored"] * 2


def test_a_worker_that_is_killed_is_no_pass(project):
    project.write("scenarios/a.md", steps("kill -9 $PPID"))
    project.write("scenarios/b.md", steps("true"))
    result = project.json("run", "--init", "-j2", exit_code=3)
    assert (result["code"], result["verdict"], len(result["runs"])) == ("ERR_WORKER_DIED", "INCONCLUSIVE", 1)


@pytest.mark.parametrize("shard, code", [("0/3", "ERR_USAGE"), ("4/3", "ERR_USAGE"), ("2", "ERR_USAGE")])
def test_a_shard_that_is_none(project, shard, code):
    write_suite(project, 2)
    assert project.json("run", "--shard", shard, exit_code=3)["code"] == code


def sharded(project, total):
    folders = [shutil.copytree(project.root, project.root.parent / f"shard{n}") for n in range(1, total + 1)]
    for number, folder in enumerate(folders, 1):
        project.cli("run", "--shard", f"{number}/{total}", cwd=folder)
    return folders


def history(project, cwd):
    health = project.json("insight", "--query", "suite_health", cwd=cwd)["rows"]
    gate = project.json("gate", cwd=cwd)
    return (
        sorted((row["scenario_name"], row["state"], row["history"]) for row in health),
        sorted(row["name"] for row in project.json("insight", "--query", "scenarios_for_project", cwd=cwd)["rows"]),
        (gate["proven"], gate["blockers"], gate["warnings"]),
        project.json("stats", cwd=cwd)["counts"],
    )


def test_three_shards_merged_give_the_history_of_one_run(project):
    write_suite(project)
    whole = shutil.copytree(project.root, project.root.parent / "whole")
    project.cli("run", cwd=whole)
    first, second, third = sharded(project, 3)
    artifact = shutil.move(third / ".wicked-testing", project.root.parent / "artifact")
    stores = map(str, (first, second / ".wicked-testing", artifact))
    assert [row["runs"] for row in project.json("merge", *stores, exit_code=0)["stores"]] == [3, 2, 2]
    assert project.json("merge", str(first), ".", exit_code=0)["runs"] == 0
    assert history(project, ".") == history(project, whole)
    assert len(project.json("verify", "--all", exit_code=0)["runs"]) == 7


def forge(store, run):
    for path in (store / "verdicts").glob("*.json"):
        path.write_text(path.read_text().replace('"FAIL"', '"PASS"'))


DAMAGE = {
    "edited evidence": lambda store, run: (store / "evidence" / run / "scenario.md").write_text("other"),
    "lost evidence": lambda store, run: shutil.rmtree(store / "evidence" / run),
    "lost record": lambda store, run: (store / "runs" / f"{run}.json").unlink(),
    "unreadable record": lambda store, run: (store / "runs" / f"{run}.json").write_text("{"),
    "forged verdict": forge,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_nothing_of_a_damaged_store_is_taken_and_the_others_are(project, damage):
    write_suite(project, 4)
    good, bad = sharded(project, 2)
    runs = (json.loads(path.read_text()) for path in (bad / ".wicked-testing/runs").glob("*.json"))
    DAMAGE[damage](bad / ".wicked-testing", next(run["id"] for run in runs if run["status"] == "failed"))
    result = project.json("merge", str(bad), str(good), exit_code=1)
    assert [(row["merged"], bool(row["problems"])) for row in result["stores"]] == [(False, True), (True, False)]
    assert project.json("gate", exit_code=1)["proven"] == ["s0", "s2"]
    assert len(list((project.store / "evidence").iterdir())) == 2


def test_a_shard_that_died_shows_as_errored(project):
    project.write("scenarios/a.md", steps("kill -9 $PPID"))
    project.cli("setup")
    (shard,) = sharded(project, 1)
    for added in (1, 0):
        assert project.json("merge", str(shard), exit_code=0)["runs"] == added
    assert [row["status"] for row in project.json("insight", "--query", "recent_runs")["rows"]] == ["errored"]
    assert project.json("merge", "scenarios", exit_code=3)["code"] == "ERR_STORE_NOT_FOUND"
