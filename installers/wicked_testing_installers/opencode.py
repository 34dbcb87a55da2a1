"""opencode."""

import json
import os
from pathlib import Path

from wicked_testing.api import Host, Launch, Role, WickedError, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import dig, events, fail, last, reply
from wicked_testing_installers.places import folder

_CONFIG = "OPENCODE_CONFIG_CONTENT"
# On an agent, because OPENCODE_PERMISSION is merged with the user's rules and theirs can win.
_READING = {"*": "deny", "read": "allow", "grep": "allow", "glob": "allow", "external_directory": "deny"}
_LEFT_OUT = ("OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_EXTERNAL_SKILLS")


@hookimpl
def wicked_host() -> Host:
    usual = folder("XDG_CONFIG_HOME", ".config") / "opencode"
    home = folder("OPENCODE_CONFIG_DIR", str(usual))
    return Host(program="opencode", home=home, project=".opencode", hints=(home, usual), isolation="enforced")


@hookimpl
def wicked_launch(role: Role, scratch: Path) -> Launch:
    agent = scratch.name  # a new name, so that no agent of the user's is merged with it
    rights = () if role == "executor" else ("--pure", "--agent", agent)
    command = ("opencode", "run", "--format", "json", "--title", f"wicked-testing {role}", *rights)
    return Launch(
        command,
        "none" if role == "executor" else "enforced",
        env={} if role == "executor" else {_CONFIG: _config_with(agent), **dict.fromkeys(_LEFT_OUT, "1")},
        help_command=("opencode", "run", "--help"),
        needed_flags=long_flags(command),
    )


def _config_with(agent: str) -> str:
    """The variable may already hold the user's provider."""
    try:
        config = json.loads(os.environ.get(_CONFIG) or "{}")
        config.setdefault("agent", {})[agent] = {"mode": "primary", "permission": _READING}
    except (ValueError, AttributeError, TypeError):
        message = f"{_CONFIG} is not a plain JSON object, so the read-only agent cannot be added to it."
        raise WickedError("ERR_HOST_FAILED", message, "Remove its comments, or move it to opencode.json.") from None
    return json.dumps(config)


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    if "falling back to default agent" in stderr.lower():
        fail("it did not load the read-only agent, and ran with every tool")
    found = events(stdout)
    if error := last(found, "error"):
        fail(dig(error, "error", "data", "message"), error)
    # Text from before the last tool call is not the reply: a refused call can end the run, with exit 0.
    return reply(dig(last(found, "text", "tool_use"), "part", "text"), stderr)
