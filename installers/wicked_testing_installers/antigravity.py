"""Antigravity's CLI. Unverified: written from its documentation, so its review is advisory."""

from pathlib import Path

from wicked_testing.api import Host, Launch, StopEvent, StopHook, StopPhase, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import Event, dig, events, fail, reply
from wicked_testing_installers.stops import folders


@hookimpl
def wicked_host() -> Host:
    home, former = Path.home() / ".gemini/config", Path.home() / ".gemini/antigravity-cli"
    return Host(program="agy", home=home, project=".agents", hints=(former, home), former_home=former)


@hookimpl
def wicked_stop_hook(command: str) -> StopHook:
    # The top of the file holds the hooks' names, and their events lie below.
    return StopHook(file="hooks.json", keys=("wicked-testing", "Stop"), entry={"type": "command", "command": command})


@hookimpl
def wicked_read_stop(event: Event) -> StopEvent | None:
    if "terminationReason" not in event:
        return None
    phase: StopPhase = "unfinished" if event.get("error") or event.get("fullyIdle") is False else "finished"
    return StopEvent(
        folders=folders(event.get("workspacePaths")), session=str(event.get("conversationId")), phase=phase
    )


@hookimpl
def wicked_stop_reply(reason: str) -> dict[str, str]:
    return {"decision": "continue", "reason": reason} if reason else {}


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
    if not result.get("response"):
        fail("it reported success and gave no reply, as it does when it denies a command for want of a person to ask")
    return reply(result.get("response"), stderr)
