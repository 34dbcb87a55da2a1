"""Kiro's CLI. Unverified: written from its documentation, so its review is advisory."""

import os

from wicked_testing.api import Host, Launch, Role, StopEvent, StopHook, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import Event, dig, events, fail, last, reply
from wicked_testing_installers.places import folder
from wicked_testing_installers.stops import usual_event

_ENGINE = ("--agent-engine", "v2")  # Headless runs otherwise start on v1, which refuses stream-json.


@hookimpl
def wicked_host() -> Host:
    advice = "A custom Kiro agent loads skills only when it has a skill:// resource for them."
    if os.environ.get("KIRO_HOME"):
        advice += " Some versions ignore KIRO_HOME for skills; if none is listed, install with --path ~/.kiro."
    return Host(program="kiro-cli", home=folder("KIRO_HOME", ".kiro"), project=".kiro", advice=advice)


@hookimpl
def wicked_stop_hook(command: str) -> StopHook:
    return StopHook(
        file="hooks/wicked-testing.json",
        keys=("hooks",),
        entry={"name": "wicked-testing", "trigger": "Stop", "action": {"type": "command", "command": command}},
        required={"version": "v1"},
        advice=f"The hook needs Kiro CLI 3. On 2.x, add `{command}` to hooks.stop in your agent's own file. "
        "Kiro's IDE discards what a stop hook says, so there, run `wicked-testing prove` yourself.",
    )


@hookimpl
def wicked_read_stop(event: Event) -> StopEvent | None:
    """It does not say whether a hook added the turn, and headless it has no session's id."""
    is_ours = event.get("hook_event_name") in ("Stop", "stop") and "stop_hook_active" not in event
    return usual_event(event) if is_ours else None


@hookimpl
def wicked_stop_reply(reason: str) -> dict[str, str]:
    return {"decision": "block", "reason": reason} if reason else {}


@hookimpl
def wicked_launch(role: Role) -> Launch:
    rights = "--trust-all-tools" if role == "executor" else "--trust-tools=read,grep"
    command = ("kiro-cli", "chat", "--no-interactive", "--output-format", "stream-json", *_ENGINE, rights)
    return Launch(command, help_command=("kiro-cli", "chat", "--help"), needed_flags=long_flags(command))


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    found = events(stdout)
    if error := last(found, "runError"):
        fail(dig(error, "data", "message"), error)
    end = last(found, "runFinished")
    if dig(end, "data", "status") != "success":
        fail(end and f"its run ended as {dig(end, 'data', 'status')}", stderr)
    # finalText joins all of the turn's messages, and may be cut. The reply is what came after the last tool call.
    chunks: list[str] = []
    for update in (dig(event, "data", "update") for event in found):
        if dig(update, "sessionUpdate") == "tool_call":
            chunks.clear()
        elif dig(update, "sessionUpdate") == "agent_message_chunk":
            chunks.append(str(dig(update, "content", "text") or ""))
    whole = None if dig(end, "data", "finalTextTruncated") else dig(end, "data", "finalText")
    return reply("".join(chunks) or whole, stderr)
