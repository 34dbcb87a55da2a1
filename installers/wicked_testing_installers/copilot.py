"""GitHub Copilot CLI."""

from wicked_testing.api import Host, Launch, Role, Scope, StopEvent, StopHook, StopPhase, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import Event, dig, events, fail, last, reply
from wicked_testing_installers.places import folder
from wicked_testing_installers.stops import folders

_READING = (
    *("--available-tools=view,grep,glob", "--deny-tool=write", "--deny-tool=shell"),
    *("--disallow-temp-dir", "--no-custom-instructions", "--disable-builtin-mcps"),
)


@hookimpl
def wicked_host() -> Host:
    return Host(program="copilot", home=folder("COPILOT_HOME", ".copilot"), project=".github", isolation="enforced")


@hookimpl
def wicked_stop_hook(command: str, scope: Scope) -> StopHook:
    advice = "Copilot runs a project's own hooks only once you trust the project, or with --trust-folder."
    return StopHook(
        file="hooks/wicked-testing.json",
        keys=("hooks", "agentStop"),
        entry={"type": "command", "bash": command},
        required={"version": 1},
        advice=advice if scope == "project" else "",
        switches=dict.fromkeys(("config.json", "settings.json"), r'"disableAllHooks"\s*:\s*true'),
    )


@hookimpl
def wicked_read_stop(event: Event) -> StopEvent | None:
    if not event.keys() & {"stopHookActive", "sessionId"}:
        return None
    phase: StopPhase = "continued" if event.get("stopHookActive") or event.get("stop_hook_active") else "finished"
    return StopEvent(folders=folders(event.get("cwd")), session=str(event.get("sessionId")), phase=phase)


@hookimpl
def wicked_stop_reply(reason: str) -> dict[str, str]:
    return {"decision": "block", "reason": reason} if reason else {}


@hookimpl
def wicked_launch(role: Role) -> Launch:
    rights = ("--allow-all-tools",) if role == "executor" else _READING
    command = ("copilot", "--output-format", "json", "--no-ask-user", *rights)
    return Launch(
        command,
        "none" if role == "executor" else "enforced",
        env={} if role == "executor" else {"COPILOT_ALLOW_ALL": "false"},
        help_command=("copilot", "--help"),
        needed_flags=long_flags(command),
    )


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    found = events(stdout)
    if last(found, "result").get("exitCode") != 0:
        fail(dig(last(found, "session.error"), "data", "message"), stderr)
    return reply(dig(last(found, "assistant.message"), "data", "content"), stderr)
