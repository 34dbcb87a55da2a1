"""The pi coding agent."""

import json
from pathlib import Path

from wicked_testing.api import Host, Launch, Role, StopEvent, StopScript, hookimpl
from wicked_testing_installers.flags import long_flags
from wicked_testing_installers.output import Event, dig, events, fail, last, reply
from wicked_testing_installers.places import folder
from wicked_testing_installers.stops import ASK_IN_JAVASCRIPT, usual_event, usual_reply

_READING = (
    *("--tools", "read,grep,find,ls", "--no-skills", "--no-context-files", "--no-extensions", "--no-mcp"),
    *("--no-prompt-templates", "--no-approve"),
)
# pi puts no limit on paths. It also rewrites some (~, @, file:), so the tool is handed the very path that was checked.
_CONFINE = """\
import { realpathSync } from "node:fs";
import { resolve, sep } from "node:path";

export default function (pi) {
  const root = realpathSync(process.cwd());
  pi.on("tool_call", ({ input }) => {
    try {
      const path = realpathSync(resolve(root, input.path || "."));
      if ((path + sep).startsWith(root + sep)) {
        input.path = path;
        return undefined;
      }
    } catch {}
    return { block: true, reason: "There is no such path inside the working directory." };
  });
}
"""
_STOP = """
export default function (pi) {
  let continued = false;
  pi.on("agent_settled", () => {
    continued = false;
  });
  pi.on("agent_before_settle", async (event, ctx) => {
    if (event.outcome !== "completed" || event.continue) return undefined;
    const session_id = ctx.sessionManager.getSessionId();
    const reply = await ask({ hook_event_name: "pi", cwd: ctx.cwd, session_id, stop_hook_active: continued });
    if (reply.systemMessage && ctx.hasUI) ctx.ui.notify(reply.systemMessage, "warning");
    else if (reply.systemMessage) console.error(reply.systemMessage);
    if (!reply.reason) return undefined;
    continued = true;
    const entry = { type: "custom_message", customType: "wicked-testing", content: reply.reason, display: true };
    return { entries: [...event.entries, entry], continue: true };
  });
}
"""


@hookimpl
def wicked_host() -> Host:
    home = folder("PI_CODING_AGENT_DIR", ".pi/agent")
    advice = "pi loads a project's own skills only once you trust the project, or with --approve."
    return Host(program="pi", home=home, project=".pi", isolation="enforced", advice=advice)


@hookimpl
def wicked_stop_hook(command: str) -> StopScript:
    return StopScript(file="extensions/wicked-testing.js", text=ASK_IN_JAVASCRIPT % json.dumps(command) + _STOP)


@hookimpl
def wicked_read_stop(event: Event) -> StopEvent | None:
    return usual_event(event) if event.get("hook_event_name") == "pi" else None


@hookimpl
def wicked_stop_reply(reason: str, message: str) -> dict[str, str]:
    return usual_reply(reason, message)


@hookimpl
def wicked_launch(role: Role, scratch: Path) -> Launch:
    rights = () if role == "executor" else (*_READING, "--extension", str(scratch / "confine.js"))
    command = ("pi", "--print", "--mode", "json", "--no-session", *rights)
    return Launch(
        command,
        "none" if role == "executor" else "enforced",
        files={"confine.js": _CONFINE},
        help_command=("pi", "--help"),
        needed_flags=long_flags(command),
    )


@hookimpl
def wicked_read_reply(stdout: str, stderr: str) -> str:
    messages = last(events(stdout), "agent_end").get("messages") or []
    final: Event = next((message for message in reversed(messages) if dig(message, "role") == "assistant"), {})
    # In JSON mode pi exits 0 after a model error.
    if final.get("stopReason") != "stop":
        fail(final.get("errorMessage"), final.get("stopReason"), stderr)
    return reply("".join(part["text"] for part in final.get("content", []) if dig(part, "type") == "text"), stderr)
