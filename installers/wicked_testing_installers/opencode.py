"""opencode."""

import json
import os
from pathlib import Path

from wicked_testing.api import Host, Launch, Role, StopEvent, StopScript, WickedError, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import Event, dig, events, fail, last, reply
from wicked_testing_installers.places import folder
from wicked_testing_installers.stops import ASK_IN_JAVASCRIPT, usual_event, usual_reply

_CONFIG = "OPENCODE_CONFIG_CONTENT"
# On an agent, because OPENCODE_PERMISSION is merged with the user's rules and theirs can win.
_READING = {"*": "deny", "read": "allow", "grep": "allow", "glob": "allow", "external_directory": "deny"}
_LEFT_OUT = ("OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_EXTERNAL_SKILLS")
_STOP = """
export const WickedTesting = async ({ client, directory }) => {
  const continued = new Set();
  return {
    event: async ({ event }) => {
      if (event.type !== "session.idle") return;
      const path = { id: event.properties.sessionID };
      const stop_hook_active = continued.delete(path.id);
      if ((await client.session.get({ path })).data?.parentID) return; // a subagent
      const last = (await client.session.messages({ path })).data?.at(-1)?.info;
      if (last?.role !== "assistant" || last.error) return;
      const agent = last.agent ?? last.mode;
      const stop = { cwd: directory, session_id: path.id, stop_hook_active, permission_mode: agent };
      const reply = await ask({ hook_event_name: "opencode", ...stop });
      const message = reply.systemMessage;
      if (message) await client.tui.showToast({ body: { message, variant: "warning" } });
      if (!reply.reason) return;
      continued.add(path.id);
      const model = { providerID: last.providerID, modelID: last.modelID };
      await client.session.promptAsync({ path, body: { agent, model, parts: [{ type: "text", text: reply.reason }] } });
    },
  };
};
"""


@hookimpl
def wicked_host() -> Host:
    usual = folder("XDG_CONFIG_HOME", ".config") / "opencode"
    home = folder("OPENCODE_CONFIG_DIR", str(usual))
    return Host(program="opencode", home=home, project=".opencode", hints=(home, usual), isolation="enforced")


@hookimpl
def wicked_stop_hook(command: str) -> StopScript:
    return StopScript(
        file="plugins/wicked-testing.js",
        text=ASK_IN_JAVASCRIPT % json.dumps(command) + _STOP,
        advice="`opencode run` ends before a plugin can add a turn, so follow it with `wicked-testing prove`.",
    )


@hookimpl
def wicked_read_stop(event: Event) -> StopEvent | None:
    return usual_event(event) if event.get("hook_event_name") == "opencode" else None


@hookimpl
def wicked_stop_reply(reason: str, message: str) -> dict[str, str]:
    return usual_reply(reason, message)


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
