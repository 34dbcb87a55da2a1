"""Antigravity's CLI. Unverified: written from its documentation, so its review is advisory."""

from pathlib import Path

from wicked_testing.api import Host, Launch, StopHook, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import dig, events, fail, reply


@hookimpl
def wicked_host() -> Host:
    home, former = Path.home() / ".gemini/config", Path.home() / ".gemini/antigravity-cli"
    return Host(program="agy", home=home, project=".agents", hints=(former, home), former_home=former)


@hookimpl
def wicked_stop_hook(command: str) -> StopHook:
    # The top of the file holds the hooks' names, and their events lie below.
    return StopHook(file="hooks.json", keys=("wicked-testing", "Stop"), entry={"type": "command", "command": command})


@hookimpl
def wicked_launch() -> Launch:
    # It has no read-only flag, so each role has the user's own permissions. -p takes the next word, so it comes last.
    command = ("agy", "--output-format", "json", "-p")
    return Launch(command, prompt_as_argument=True, help_command=("agy", "--help"), needed_flags=long_flags(command))


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    result = (events(stdout) or [{}])[-1]
    if result.get("status") != "SUCCESS" or result.get("error"):
        fail(dig(result, "error", "message"), result.get("error"), result.get("status"), stderr)
    return reply(result.get("response"), stderr)
