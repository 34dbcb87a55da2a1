"""OpenAI Codex."""

import json
import shutil
import sys
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from wicked_testing.api import (
    Host,
    Launch,
    Role,
    Scope,
    StopEvent,
    StopHook,
    WickedError,
    hookimpl,
)
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import Event, dig, events, fail, last, reply
from wicked_testing_installers.places import folder
from wicked_testing_installers.stops import command_group, usual_event, usual_reply

# Each system has a sandbox of its own, and only Linux's was seen to hold.
_ISOLATION: Literal["enforced", "advisory"] = "enforced" if sys.platform == "linux" else "advisory"
# Without the setting, a step could not reach the scenario's own server.
_ACTING = ("--sandbox", "workspace-write", "-c", "sandbox_workspace_write.network_access=true")


@hookimpl
def wicked_host() -> Host:
    home, clashes = folder("CODEX_HOME", ".codex"), (".agents/skills", ".codex/skills")
    return Host(program="codex", home=home, project=".codex", isolation=_ISOLATION, clashes=clashes)


@hookimpl
def wicked_stop_hook(command: str, scope: Scope) -> StopHook:
    advice = "Codex skips a hook until you trust it: start codex and review it under /hooks."
    if scope == "project":
        advice += " You must trust the project too."
    switches = {"config.toml": r"(?m)^\s*(?:features\.)?(?:codex_)?hooks\s*=\s*false"}
    return StopHook(
        file="hooks.json", keys=("hooks", "Stop"), entry=command_group(command), advice=advice, switches=switches
    )


@hookimpl
def wicked_read_stop(event: Event) -> StopEvent | None:
    return usual_event(event) if {"stop_hook_active", "turn_id"} <= event.keys() else None


@hookimpl
def wicked_stop_reply(reason: str, message: str) -> dict[str, str]:
    return usual_reply(reason, message)


@hookimpl
def wicked_launch(role: Role, scratch: Path) -> Launch:
    # A profile of a new name, because one of the user's would be merged with ours.
    rights = _ACTING if role == "executor" else _reading(scratch.name)
    start = ("codex", "exec", "--json", "--skip-git-repo-check", "--ephemeral", "-c", 'approval_policy="never"')
    command = (*start, *rights, "-")
    return Launch(
        command,
        "none" if role == "executor" else _ISOLATION,
        help_command=("codex", "exec", "--help"),
        needed_flags=long_flags(command),
    )


def _reading(profile: str) -> tuple[str, ...]:
    """Never with `--sandbox read-only`: that replaces the profile, and every file can be read."""
    readable = _table(_readable(), '"read"')
    settings = (
        "project_doc_max_bytes=0",
        "skills.include_instructions=false",
        'web_search="disabled"',
        f'default_permissions="{profile}"',
        f"permissions.{profile}.filesystem={readable}",
        # These bring tools that run outside the sandbox.
        f"mcp_servers={_table(_mcp_servers(), '{enabled=false}')}",
        "features.apps=false",
        "features.plugins=false",
    )
    return ("--ignore-rules", *(word for setting in settings for word in ("-c", setting)))


def _table(keys: Iterable[str], value: str) -> str:
    return "{" + ",".join(f"{json.dumps(key, ensure_ascii=False)}={value}" for key in keys) + "}"


def _mcp_servers() -> list[str]:
    """Each is turned off by name: --ignore-user-config would lose the user's model and provider too."""
    names: set[str] = set()
    for home in (wicked_host().home, "/etc/codex"):
        config = Path(home, "config.toml")
        try:
            names.update(tomllib.loads(config.read_text(encoding="utf-8-sig")).get("mcp_servers", ()))
        except FileNotFoundError:
            continue
        except (OSError, ValueError) as error:
            message = f"{config} cannot be read, so its MCP servers cannot be turned off: {error}"
            raise WickedError("ERR_HOST_FAILED", message, "Fix the file, or choose another --host.") from None
    return sorted(names)


def _readable() -> list[str]:
    """Codex starts itself inside the sandbox, so its own files must be there."""
    places = [":minimal", ":workspace_roots"]
    if found := shutil.which("codex"):
        program = Path(found).resolve()
        # From npm, the program is a script and the binary is in a package beside it.
        places.append(str(next((above for above in program.parents if above.name == "@openai"), program)))
    return places


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    found = events(stdout)
    ending = last(found, "turn.completed", "turn.failed")
    if ending.get("type") != "turn.completed":
        fail(dig(ending, "error", "message"), last(found, "error").get("message"), stderr)
    items = [e["item"] for e in found if e.get("type") == "item.completed" and isinstance(e.get("item"), dict)]
    return reply(last(items, "agent_message").get("text"), stderr)
