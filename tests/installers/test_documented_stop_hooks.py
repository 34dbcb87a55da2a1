"""The stop hooks of the hosts that cannot be run, against the files and events in their documentation."""

import json
from pathlib import Path

import pytest

from support import steps

# The file in HOME, the way to the command in it, and the reply's fields that send the agent on.
HOOKS = {
    "cursor": (".cursor/hooks.json", ("hooks", "stop", 0, "command"), {}, "followup_message"),
    "kiro": (".kiro/hooks/wicked-testing.json", ("hooks", 0, "action", "command"), {"decision": "block"}, "reason"),
    "antigravity": (
        ".gemini/config/hooks.json",
        ("wicked-testing", "Stop", 0, "command"),
        {"decision": "continue"},
        "reason",
    ),
}


def event(host, project, stop=0):
    root = str(project.root)
    return {
        "cursor": {"conversation_id": "a", "workspace_roots": [root], "status": "completed", "loop_count": stop},
        "kiro": {"session_id": "a", "hook_event_name": "Stop", "cwd": root},
        "antigravity": {
            "conversationId": "a",
            "workspacePaths": [root],
            "terminationReason": "model_stop",
            "error": "",
        },
    }[host]


def reply(project, event, command="wicked-testing gate --hook"):
    done = project.call("sh", "-c", command, stdin=json.dumps(event), cwd="../home")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout or "{}")


@pytest.mark.parametrize("host", HOOKS)
def test_the_installed_command_blocks_once_and_uninstall_takes_it_out(project, host):
    name, keys, fixed, text = HOOKS[host]
    project.json("install", f"--cli={host}", "--hooks", exit_code=0)
    path = Path(project.env["HOME"], name)
    command = json.loads(path.read_text())
    for key in keys:
        command = command[key]
    project.run(steps("false"))
    first = reply(project, event(host, project), command)
    assert "failed: case" in first.pop(text)
    assert first == fixed
    assert [reply(project, event(host, project, stop), command) for stop in (1, 2)] == [{}, {}]
    project.json("uninstall", f"--cli={host}", exit_code=0)
    assert not path.exists()


def test_with_no_flag_each_session_is_told_once_until_the_gate_opens(project):
    stop = event("antigravity", project)
    project.run(steps("false"))
    assert not reply(project, stop | {"fullyIdle": False})
    assert not reply(project, stop | {"terminationReason": "error", "error": "HTTP 400"})
    assert [bool(reply(project, stop | {"conversationId": each})) for each in "aab"] == [True, False, True]
    project.run(steps("true"))
    assert not reply(project, stop)
    project.run(steps("false"))
    assert reply(project, stop)
