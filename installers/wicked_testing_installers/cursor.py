"""Cursor's CLI. Unverified: written from its documentation, so its review is advisory."""

from pathlib import Path

from wicked_testing.api import Host, Launch, Role, StopHook, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import events, fail, last, reply


@hookimpl
def wicked_host() -> Host:
    return Host(program="cursor-agent", home=Path.home() / ".cursor", project=".cursor")


@hookimpl
def wicked_stop_hook(command: str) -> StopHook:
    return StopHook(file="hooks.json", keys=("hooks", "stop"), entry={"command": command}, required={"version": 1})


@hookimpl
def wicked_launch(role: Role) -> Launch:
    rights = ("--force",) if role == "executor" else ("--mode", "ask")  # plain --print edits files
    command = ("cursor-agent", "--print", "--output-format", "json", "--trust", *rights)
    return Launch(
        command, prompt_as_argument=True, help_command=("cursor-agent", "--help"), needed_flags=long_flags(command)
    )


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    result = last(events(stdout), "result")
    if result.get("is_error") is not False:
        fail(result.get("result"), stderr)
    return reply(result.get("result"), stderr)
