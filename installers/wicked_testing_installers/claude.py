"""Claude Code."""

from collections.abc import Sequence
from pathlib import Path

from wicked_testing.api import Host, Launch, Role, Skill, StopEvent, StopHook, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import Event, events, fail, last, reply
from wicked_testing_installers.places import folder as chosen_folder
from wicked_testing_installers.stops import command_group, usual_event, usual_reply

_AGENT = "wicked-testing-read-only"
_AGENT_FILE = f"""---
name: {_AGENT}
description: Only for wicked-testing's writer and reviewer skills, which must not change anything.
tools: Read, Grep, Glob
---

Do what the skill says. You can only read, so give the result as your final message.
"""
_READING = (
    *("--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"),
    *("--restricted", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands"),
)
# Not --dangerously-skip-permissions, which root may not use.
_ACTING = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash")


@hookimpl
def wicked_host() -> Host:
    return Host(
        program="claude", home=chosen_folder("CLAUDE_CONFIG_DIR", ".claude"), project=".claude", isolation="enforced"
    )


@hookimpl
def wicked_frontmatter(skill: Skill) -> dict[str, str]:
    forked = {} if skill.tier == "workflow" else {"context": "fork"}
    # Both: an agent that is missing falls back to one with every tool, and older versions ignore the list.
    return forked | ({"agent": _AGENT, "disallowed-tools": "Write Edit NotebookEdit Bash"} if skill.read_only else {})


@hookimpl
def wicked_files(skills: Sequence[Skill], folder: Path) -> dict[str, str]:
    """A skill's name cannot hold a colon, so /wicked-testing:NAME is a command with the skill's text."""
    files = {f"agents/{_AGENT}.md": _AGENT_FILE}
    for skill in (skill for skill in skills if skill.tier != 2):
        fields = {"description": f"The same as wicked-testing-{skill.name}", **wicked_frontmatter(skill)}
        header = "".join(f"{key}: {value}\n" for key, value in fields.items())
        base = f"Links below start from {folder / f'wicked-testing-{skill.name}'}."
        files[f"commands/wicked-testing/{skill.name}.md"] = f"---\n{header}---\n\n{base}\n{skill.body}"
    return files


@hookimpl
def wicked_stop_hook(command: str) -> StopHook:
    switches = dict.fromkeys(("settings.json", "settings.local.json"), r'"disableAllHooks"\s*:\s*true')
    return StopHook(file="settings.json", keys=("hooks", "Stop"), entry=command_group(command), switches=switches)


@hookimpl
def wicked_read_stop(event: Event) -> StopEvent | None:
    # The other keys are Codex's, Cursor's and Copilot's.
    is_ours = "stop_hook_active" in event and not event.keys() & {"turn_id", "loop_count", "sessionId"}
    return usual_event(event) if is_ours and event.get("hook_event_name", "Stop") == "Stop" else None


@hookimpl
def wicked_stop_reply(reason: str, message: str) -> dict[str, str]:
    return usual_reply(reason, message)


@hookimpl
def wicked_launch(role: Role) -> Launch:
    rights = _ACTING if role == "executor" else _READING
    command = ("claude", "-p", "--output-format", "json", "--no-session-persistence", *rights)
    return Launch(
        command,
        "none" if role == "executor" else "enforced",
        help_command=("claude", "--help"),
        needed_flags=long_flags(command),
    )


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    result = last(events(stdout), "result")
    # An API error has the subtype "success".
    if result.get("is_error") is not False or result.get("subtype") != "success":
        fail(result.get("result"), result.get("errors"), result.get("subtype"), stderr)
    return reply(result.get("result"), stderr)
