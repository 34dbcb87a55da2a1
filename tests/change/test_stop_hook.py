"""What the stop hook tells the agent and the person, and when it keeps quiet."""

import json
import subprocess

import pytest

from shop import BUG, TAX, edit


def stop(project, **event):
    done = project.cli("gate", "--hook", stdin=json.dumps(event))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout or "{}")


def claude(project, active=False, **event):
    return stop(project, session_id="one", hook_event_name="Stop", stop_hook_active=active, **event)


def hide_a_bug(shop):
    shop.write("src/shop.py", BUG)
    edit(shop, "tests/test_shop.py", "def test_tax", "@pytest.mark.skip\ndef test_tax")


def test_the_agent_is_blocked_once_and_the_person_is_told_at_the_last_stop(shop):
    hide_a_bug(shop)
    reason = claude(shop)["reason"]
    assert "test_tax" in reason
    assert "wicked-testing prove" in reason
    shop.cli("prove")
    last = claude(shop, active=True)
    assert list(last) == ["systemMessage"]
    assert f"old-tests-fail: unit: {TAX}" in last["systemMessage"]
    assert claude(shop) == {}
    shop.write("src/more.py", "")
    assert claude(shop)["decision"] == "block"


def test_the_person_hears_of_a_waiver_once(shop):
    hide_a_bug(shop)
    (blocker,) = shop.json("prove")["blockers"]
    shop.json("waive", blocker["id"], "--reason", "The tax is 40% now.", exit_code=0)
    assert "The tax is 40% now." in claude(shop)["systemMessage"]
    assert claude(shop) == {}


def test_it_does_not_block_a_plan_or_a_pause_and_blocks_afterwards(shop):
    assert claude(shop, permission_mode="plan") == {}
    assert claude(shop, background_tasks=[{"type": "subagent", "status": "running"}]) == {}
    assert list(claude(shop, background_tasks=[{"type": "shell", "status": "running"}])) == ["systemMessage"]
    assert claude(shop, background_tasks=[{"type": "shell", "status": "completed"}])["decision"] == "block"


@pytest.mark.parametrize("installed", [1, 2])
def test_an_agent_that_edits_at_every_turn_is_let_go(shop, installed):
    blocked = []
    for turn in range(5):
        shop.write("src/more.py", f"turn = {turn}\n")
        blocked.append(sum(bool(stop(shop, hook_event_name="stop")) for _ in range(installed)))
    assert blocked == [1, 1, 1, 0, 1]


def test_each_task_that_was_proved_starts_the_count_again(shop):
    for task in range(4):
        shop.write("src/more.py", f"task = {task}\n")
        assert stop(shop, hook_event_name="Stop", session_id="a")["decision"] == "block"
        assert shop.json("prove")["passed"]


def test_ticking_a_kiro_task_is_no_new_work(shop):
    shop.write(".kiro/specs/tax/tasks.md", "- [ ] 1. Tax\n")
    shop.json("prove", exit_code=0)
    shop.write(".kiro/specs/tax/tasks.md", "- [x] 1. Tax\n")
    assert stop(shop, hook_event_name="Stop") == {}


def test_every_folder_of_a_workspace_is_looked_at(shop):
    roots = [shop.env["HOME"], str(shop.root)]
    assert "never-run: unit" in stop(shop, loop_count=0, workspace_roots=roots)["followup_message"]


@pytest.mark.parametrize("written", [b"", b'{"stop_hook_active": false}', b'{"cut": '])
def test_it_answers_though_stdin_stays_open(shop, written):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["wicked-testing", "gate", "--hook"], cwd=shop.root, env=shop.env, **pipes) as hook:
        hook.stdin.write(written)
        hook.stdin.flush()
        assert hook.wait(120) == 0
        assert json.loads(hook.stdout.read())["decision"] == "block"
