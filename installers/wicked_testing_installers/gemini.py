"""Gemini CLI."""

from pathlib import Path

from wicked_testing.api import Host, Launch, Role, StopEvent, StopHook, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import Event, dig, events, fail, reply
from wicked_testing_installers.places import folder
from wicked_testing_installers.stops import command_group, usual_event, usual_reply

# Not plan mode, which the model can leave by itself.
_POLICY = """\
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = ["read_file", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999
"""


@hookimpl
def wicked_host() -> Host:
    home = folder("GEMINI_CLI_HOME") / ".gemini"
    # Antigravity makes this folder too.
    others = [path.name.startswith(("antigravity", "config")) for path in home.glob("*")]
    hints = () if others and all(others) else (home,)
    advice = "Gemini loads a project's own skills and hooks only in a folder that you trust."
    return Host(program="gemini", home=home, project=".gemini", hints=hints, isolation="enforced", advice=advice)


@hookimpl
def wicked_stop_hook(command: str) -> StopHook:
    switches = {"settings.json": r'"hooksConfig"\s*:\s*\{[^{}]*"enabled"\s*:\s*false'}
    return StopHook(file="settings.json", keys=("hooks", "AfterAgent"), entry=command_group(command), switches=switches)


@hookimpl
def wicked_read_stop(event: Event) -> StopEvent | None:
    return usual_event(event) if event.get("hook_event_name") == "AfterAgent" else None


@hookimpl
def wicked_stop_reply(reason: str, message: str) -> dict[str, str]:
    return usual_reply(reason, message)


@hookimpl
def wicked_launch(role: Role, scratch: Path) -> Launch:
    reading = ("--policy", str(scratch / "read-only.toml"), "--extensions", "none")
    command = ("gemini", "--output-format", "json", *(("--approval-mode", "yolo") if role == "executor" else reading))
    return Launch(
        command,
        "none" if role == "executor" else "enforced",
        env={"GEMINI_CLI_TRUST_WORKSPACE": "true"},  # it will not start headless in a folder that is new to it
        files={"read-only.toml": _POLICY},
        help_command=("gemini", "--help"),
        needed_flags=long_flags(command),
    )


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    result = (events(stdout) or events(stderr) or [{}])[-1]
    if result.get("error") or not events(stdout):
        fail(dig(result, "error", "message"), result.get("error"), stderr)
    return reply(result.get("response"), stderr)
