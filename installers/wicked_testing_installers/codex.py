"""OpenAI Codex."""

import json
import shutil
import sys
from pathlib import Path

from wicked_testing.api import Launch, Role, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import dig, events, fail, last, reply

# Without the setting, a step could not reach the scenario's own server.
_ACTING = ("--sandbox", "workspace-write", "-c", "sandbox_workspace_write.network_access=true")


@hookimpl
def wicked_launch(role: Role, scratch: Path) -> Launch:
    # A profile of a new name, because one of the user's would be merged with ours.
    rights = _ACTING if role == "executor" else _reading(scratch.name)
    start = ("codex", "exec", "--json", "--skip-git-repo-check", "--ephemeral", "-c", 'approval_policy="never"')
    command = (*start, *rights, "-")
    return Launch(
        command,
        # Each system has a sandbox of its own, and only Linux's was seen to hold.
        "none" if role == "executor" else "enforced" if sys.platform == "linux" else "advisory",
        help_command=("codex", "exec", "--help"),
        needed_flags=long_flags(command),
    )


def _reading(profile: str) -> tuple[str, ...]:
    """Never with `--sandbox read-only`: that replaces the profile, and every file can be read."""
    readable = ",".join(f'{json.dumps(place, ensure_ascii=False)}="read"' for place in _readable())
    settings = (
        "project_doc_max_bytes=0",
        "skills.include_instructions=false",
        'web_search="disabled"',
        f'default_permissions="{profile}"',
        f"permissions.{profile}.filesystem={{{readable}}}",
    )
    return ("--ignore-rules", *(word for setting in settings for word in ("-c", setting)))


def _readable() -> list[str]:
    """Codex starts itself inside the sandbox, so its own files must be there."""
    places = [":minimal", ":workspace_roots"]
    if found := shutil.which("codex"):
        program = Path(found).resolve()
        # From npm, the program is a script and the binary is in a package beside it.
        places.append(str(next((folder for folder in program.parents if folder.name == "@openai"), program)))
    return places


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    found = events(stdout)
    ending = last(found, "turn.completed", "turn.failed")
    if ending.get("type") != "turn.completed":
        fail(dig(ending, "error", "message"), last(found, "error").get("message"), stderr)
    items = [e["item"] for e in found if e.get("type") == "item.completed" and isinstance(e.get("item"), dict)]
    return reply(last(items, "agent_message").get("text"), stderr)
