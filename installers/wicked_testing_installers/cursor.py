"""Cursor's CLI. Unverified: written from its documentation, so its review is advisory."""

from pathlib import Path

from wicked_testing.api import Host, Launch, Role, StopEvent, StopHook, StopPhase, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import Event, dig, events, fail, last, reply
from wicked_testing_installers.stops import folders


@hookimpl
def wicked_host() -> Host:
    return Host(program="cursor-agent", home=Path.home() / ".cursor", project=".cursor")


@hookimpl
def wicked_stop_hook(command: str) -> StopHook:
    return StopHook(file="hooks.json", keys=("hooks", "stop"), entry={"command": command}, required={"version": 1})


@hookimpl
def wicked_read_stop(event: Event) -> StopEvent | None:
    if "loop_count" not in event:
        return None
    phase: StopPhase = "continued" if event["loop_count"] else "finished"
    if event.get("status") in ("aborted", "error"):
        phase = "unfinished"
    roots = folders(event.get("workspace_roots") or event.get("cwd"))
    return StopEvent(folders=roots, session=str(event.get("conversation_id")), phase=phase)


@hookimpl
def wicked_stop_reply(reason: str) -> dict[str, str]:
    return {"followup_message": reason} if reason else {}


@hookimpl
def wicked_launch(role: Role) -> Launch:
    rights = ("--force",) if role == "executor" else ("--mode", "ask")  # plain --print edits files
    command = ("cursor-agent", "--print", "--output-format", "stream-json", "--trust", *rights)
    return Launch(
        command, prompt_as_argument=True, help_command=("cursor-agent", "--help"), needed_flags=long_flags(command)
    )


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    found = events(stdout)
    result = last(found, "result")
    if result.get("is_error") is not False:
        fail(result.get("result"), stderr)
    # The result joins all of the turn's text, with what was said before a tool call.
    final = last(found, "assistant", "tool_call")
    parts = dig(final, "message", "content")
    text = "".join(str(dig(part, "text") or "") for part in parts) if isinstance(parts, list) else None
    return reply(text if final else result.get("result"), stderr)
