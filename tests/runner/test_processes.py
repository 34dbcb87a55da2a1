import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import is_running, steps, wait_until

needs_setsid = pytest.mark.skipif(not shutil.which("setsid"), reason="setsid is not installed")


def sleeper(name, launcher="", first=""):
    """Starts a process in the background and waits until it has written its id."""
    start = f"{launcher} /bin/sh -c '{first}echo $$ >{name}.pid; exec {shutil.which('sleep')} 120' &"
    return f"{start}\nuntil [ -s {name}.pid ]; do sleep 0.02; done\n"


def alive(project):
    return {path.stem: is_running(path.read_text()) for path in project.root.glob("*.pid")}


@needs_setsid
def test_a_timeout_ends_the_steps_tree_but_not_an_earlier_server(project):
    hang = sleeper("child") + f"( {sleeper('daemon', 'env -i ' + shutil.which('setsid'))} )\n"
    hang += sleeper("stubborn", first='trap "" TERM; ') + "sleep 120; touch went-on"
    look = 'for f in *.pid; do if kill -0 "$(cat $f)" 2>/dev/null; then echo $f; fi; done >living'
    run = project.run(steps(sleeper("server"), hang, look, frontmatter="timeout: 2"))
    assert [step["status"] for step in run["steps"]] == ["PASS", "FAIL", "PASS"], run
    assert "timed out" in run["steps"][1]["details"]
    assert project.read("living") == "server.pid\n"
    assert not (project.root / "went-on").exists()
    assert alive(project) == dict.fromkeys(["server", "child", "daemon", "stubborn"], False)


@needs_setsid
def test_nothing_outlives_the_run_and_nothing_else_is_touched(project):
    launchers = {"plain": "", "session": "setsid", "nohup": "nohup", "bare": f"env -i {shutil.which('setsid')}"}
    blocks = [f"( {sleeper(name, launcher)} )" for name, launcher in launchers.items()]
    blocks += [sleeper("stubborn", "setsid", 'trap "" TERM HUP; ') + "exit 0"]
    blocks += ["kill -0 $(cat *.pid); touch ready; until [ -e go ]; do sleep 0.02; done"]
    project.write("scenarios/case.md", steps(*blocks, cleanup=sleeper("late")))
    tool = project.start("run", "--init", "--json")
    wait_until((project.root / "ready").exists)
    # Begun in mid-run, in the same folder, so that only its ancestry tells it apart.
    with subprocess.Popen(["sleep", "120"], cwd=project.root, env=project.env, start_new_session=True) as unrelated:
        try:
            assert all(alive(project).values())
            project.write("go", "")
            assert json.loads(tool.communicate(timeout=60)[0])["verdict"] == "PASS"
            assert unrelated.poll() is None
        finally:
            unrelated.kill()
    assert alive(project) == dict.fromkeys([*launchers, "stubborn", "late"], False)


def test_a_chatty_server_never_blocks_or_speaks_for_another_step(project):
    server = "(until [ -e go ]; do sleep 0.02; done; seq 300000; seq 300000 >&2; touch said) &"
    listen = "touch go; until [ -e said ]; do sleep 0.02; done; echo mine"
    run = project.run(steps(server, (listen, '**Assert**: output EQUALS "mine"'), "yes >&2 &", "exit 0", "true"))
    assert run["verdict"] == "PASS", run
    log = project.root / run["evidence_path"] / "artifacts/background.log"
    assert log.stat().st_size > 3_000_000
    log.unlink()


def start_hanging(project):
    hang = "MADE=step; echo $$ >shell.pid\n" + sleeper("child") + sleeper("grouped", "set -m;") + "touch ready; wait"
    cleanup = 'echo "$FROM $MADE" >cleaned'
    project.write("scenarios/case.md", steps(hang, "touch went-on", setup="FROM=setup", cleanup=cleanup))
    tool = project.start("run", "--init", "--json")
    wait_until((project.root / "ready").exists)
    return tool


def recorded_statuses(project):
    return [json.loads(path.read_text())["status"] for path in project.store.glob("runs/*.json")]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_cleanup_runs_after_an_interrupt(project, number):
    tool = start_hanging(project)
    tool.send_signal(number)
    output, _ = tool.communicate(timeout=60)
    assert tool.returncode == 130
    assert json.loads(output)["runs"][0]["status"] == "errored"
    assert recorded_statuses(project) == ["errored"]
    assert project.read("cleaned") == "setup step\n"
    assert not (project.root / "went-on").exists()
    assert not any(alive(project).values())


def test_a_killed_tool_leaves_nothing_and_its_run_is_errored(project):
    tool = start_hanging(project)
    scratch = Path(project.env["TMPDIR"])
    assert any(scratch.iterdir())
    tool.kill()
    tool.communicate(timeout=60)
    wait_until(lambda: not any(alive(project).values()) and not any(scratch.iterdir()), 10)
    assert recorded_statuses(project) == ["running"]
    project.cli("verify", "--all")
    assert recorded_statuses(project) == ["errored"]
