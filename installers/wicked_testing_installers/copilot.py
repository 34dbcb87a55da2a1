"""GitHub Copilot CLI."""

from wicked_testing.api import Launch, Role, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import dig, events, fail, last, reply

_READING = (
    *("--available-tools=view,grep,glob", "--deny-tool=write", "--deny-tool=shell"),
    *("--disallow-temp-dir", "--no-custom-instructions", "--disable-builtin-mcps"),
)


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
