"""Claude Code."""

from wicked_testing.api import Launch, Role, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import events, fail, last, reply

_READING = (
    *("--tools", "Read,Grep,Glob", "--permission-mode", "dontAsk"),
    *("--restricted", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands"),
)
# Not --dangerously-skip-permissions, which root may not use.
_ACTING = ("--permission-mode", "acceptEdits", "--allowedTools", "Bash")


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
