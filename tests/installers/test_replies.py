"""Each host's output, through `accept --host`, from a stand-in program. tests/hosts runs the real ones."""

import json

import pytest

from support import steps

QUOTE = {"file": "artifacts/step-1.stdout.txt", "text": "Thanks"}
GOOD = json.dumps({"answers": [{"id": "Q1", "verdict": "PASS", "reason": "ok\u2028", "quotes": [QUOTE]}]})
WHY = "quota used up"

# The program, and the flags in its help. The first is one that isolation or the reply rests on.
HELP = {
    "claude": "claude --restricted --output-format --no-session-persistence --tools --permission-mode --safe-mode "
    "--strict-mcp-config --disable-slash-commands --allowedTools",
    "codex": "codex --ignore-rules --json --skip-git-repo-check --ephemeral --sandbox",
    "gemini": "gemini --policy --output-format --extensions --approval-mode",
    "copilot": "copilot --disallow-temp-dir --output-format --no-ask-user --available-tools --deny-tool "
    "--no-custom-instructions --disable-builtin-mcps --allow-all-tools",
    "opencode": "opencode --agent --format --title --pure",
    "pi": "pi --extension --print --mode --no-session --tools --no-skills --no-context-files --no-extensions --no-mcp "
    "--no-prompt-templates --no-approve",
    "cursor": "cursor-agent --mode --print --output-format --trust --force",
    "kiro": "kiro-cli --trust-tools --no-interactive --output-format --trust-all-tools --agent-engine",
    "antigravity": "agy --output-format",
}
UNVERIFIED = ("cursor", "kiro", "antigravity")

STAND_IN = """\
#!/bin/sh
here=$(dirname "$0")
case " $* " in *" --help "*) exec cat "$here/help" ;; esac
{ echo "$@"; cat; } > "$here/given"
cat "$here/stdout"
cat "$here/stderr" >&2
exit "$(cat "$here/status")"
"""


def said(host, text):
    """The events of a model's message."""
    message = {"role": "assistant", "content": [{"type": "text", "text": text}], "stopReason": "stop"}
    chunks = ({"sessionUpdate": "agent_message_chunk", "content": {"text": part}} for part in (text[:5], text[5:]))
    updates = [{"sessionUpdate": "tool_call"}, *chunks]
    return {
        "claude": [{"type": "result", "subtype": "success", "is_error": False, "result": text}],
        "codex": [{"type": "item.completed", "item": {"type": "agent_message", "text": text}}],
        "gemini": [{"response": text}],
        "copilot": [{"type": "assistant.message", "data": {"content": text}}],
        "opencode": [{"type": "text", "part": {"text": text}}],
        "pi": [{"type": "agent_end", "messages": [{"role": "user"}, message]}],
        "cursor": [{"type": "tool_call"}, {"type": "assistant", "message": message}],
        "kiro": [{"type": "sessionUpdate", "data": {"update": each}} for each in updates],
        "antigravity": [{"status": "SUCCESS", "response": text}],
    }[host]


ENDING = {"codex": [{"type": "turn.completed"}], "copilot": [{"type": "result", "exitCode": 0}]}
# Their last event joins all that was said.
ENDING["cursor"] = [{"type": "result", "is_error": False, "result": f"Let me look.{GOOD}"}]
ENDING["kiro"] = [{"type": "runFinished", "data": {"status": "success", "finalText": f"Let me look.{GOOD}"}}]
ERROR = {
    "claude": [{"type": "result", "subtype": "success", "is_error": True, "result": WHY}],
    "codex": [{"type": "turn.failed", "error": {"message": WHY}}],
    "gemini": [{"response": GOOD, "error": {"message": WHY}}],
    "copilot": [{"type": "session.error", "data": {"message": WHY}}, {"type": "result", "exitCode": 1}],
    "opencode": [{"type": "error", "error": {"data": {"message": WHY}}}],
    "pi": [{"type": "agent_end", "messages": [{"role": "assistant", "stopReason": "error", "errorMessage": WHY}]}],
    "cursor": [{"type": "result", "is_error": True, "result": WHY}],
    "kiro": [{"type": "runError", "data": {"message": WHY}}],
    "antigravity": [{"status": "ERROR", "response": GOOD, "error": WHY}],
}


def success(host):
    return [*said(host, "Let me look."), *said(host, GOOD), *ENDING.get(host, [])]


def accept(project, host, events, stderr="", status=0, old=False):
    program, first, *flags = HELP[host].split()
    project.write(f"../bin/{program}", STAND_IN).chmod(0o755)
    project.write("../bin/help", " ".join([f"{first}-like" if old else first, *flags]))
    printed = [json.dumps(event, indent=2 if host == "gemini" else None) for event in events]
    project.write("../bin/stdout", "\n".join(["[notice] an update is ready", *printed, ""]))
    project.write("../bin/stderr", stderr)
    project.write("../bin/status", str(status))
    project.env["PATH"] = f"{project.root.parent / 'bin'}:{project.env['PATH']}"
    project.write("a.md", steps(("touch ran; echo Thanks", "**Expect**: It is friendly")))
    result = project.json("accept", "--init", "a.md", "--host", host, "--plan", "-", stdin="{}")
    return result["runs"][0] if "runs" in result else result


@pytest.mark.parametrize("host", HELP)
def test_the_last_message_is_the_reply(project, host):
    run = accept(project, host, success(host))
    assert (run["verdict"], run["isolation"]) == ("PASS", "advisory" if host in UNVERIFIED else "enforced")
    assert "Role: reviewer" in project.read("../bin/given")


@pytest.mark.parametrize("host", HELP)
def test_an_error_after_an_approval_is_inconclusive_despite_exit_0(project, host):
    run = accept(project, host, [*said(host, GOOD), *ERROR[host]])
    assert (run["verdict"], WHY in run["reason"]) == ("INCONCLUSIVE", True)


@pytest.mark.parametrize("host", HELP)
def test_with_no_output_stderr_is_the_reason(project, host):
    run = accept(project, host, [], stderr="Please log in.")
    assert (run["verdict"], "Please log in." in run["reason"]) == ("INCONCLUSIVE", True)


@pytest.mark.parametrize(
    ("host", "events", "options"),
    [
        ("claude", success("claude"), {"status": 1}),
        ("codex", said("codex", GOOD), {}),
        ("copilot", said("copilot", GOOD), {}),
        ("gemini", [], {"stderr": json.dumps({"response": GOOD})}),
        ("opencode", [*success("opencode"), {"type": "tool_use", "part": {"tool": "read"}}], {}),
        ("opencode", success("opencode"), {"stderr": 'agent "a" not found. Falling back to default agent'}),
    ],
)
def test_an_approval_from_a_run_that_did_not_end_well_does_not_count(project, host, events, options):
    assert accept(project, host, events, **options)["verdict"] == "INCONCLUSIVE"


@pytest.mark.parametrize("host", HELP)
def test_a_cli_that_lacks_a_flag_runs_nothing(project, host):
    result = accept(project, host, success(host), old=True)
    assert result["code"] == "ERR_HOST_TOO_OLD"
    assert f"does not list {HELP[host].split()[1]}." in json.dumps(result)
    assert not (project.root / "ran").exists()


def test_an_opencode_config_that_cannot_take_our_agent_is_an_error(project):
    project.env["OPENCODE_CONFIG_CONTENT"] = "{} // mine"
    assert accept(project, "opencode", success("opencode"))["code"] == "ERR_HOST_FAILED"
