"""Kiro's CLI. Unverified: written from its documentation, so its review is advisory."""

import os

from wicked_testing.api import Host, Launch, Role, StopHook, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import dig, events, fail, last, reply
from wicked_testing_installers.places import folder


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
        advice=f"The hook needs Kiro CLI 3. On 2.x, add `{command}` to hooks.stop in your agent's own file.",
    )


@hookimpl
def wicked_launch(role: Role) -> Launch:
    rights = "--trust-all-tools" if role == "executor" else "--trust-tools=read,grep"
    command = ("kiro-cli", "chat", "--no-interactive", "--output-format", "stream-json", rights)
    return Launch(command, help_command=("kiro-cli", "chat", "--help"), needed_flags=long_flags(command))


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    found = events(stdout)
    if error := last(found, "runError"):
        fail(dig(error, "data", "message"), error)
    return reply(dig(last(found, "runFinished"), "data", "finalText"), stderr)
